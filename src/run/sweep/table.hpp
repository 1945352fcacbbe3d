#pragma once

#include "src/run/sweep/figures.hpp"
#include "src/run/sweep/study.hpp"

namespace cleave::sweeps {

/// What the sweep's files say of one run.
struct Row {
  std::string status = "waiting";
  std::string message;
  std::string state_hash;
  std::vector<Figure> figures;  // only of a run that has finished
  std::optional<Unconverged> unconverged;
};

/// A figure of every run; nothing for a run that lacks it.
struct Column {
  std::string name;
  std::vector<std::optional<double>> values;
};

std::vector<Column> columns_of(const std::vector<Row>& rows);
/// The shares of unconverged solves, which end each row of the table.
std::vector<Column> unconverged_columns(const std::vector<Row>& rows);

/// A varied value as a table shows it: text without its quotes, and all else as in a case file.
std::string shown_value(const Value& value);

/// The text of sweep.csv. Nothing in it depends on the machine or the clock.
std::string sweep_csv(const Study& study, const std::vector<Row>& rows);

}  // namespace cleave::sweeps
