#pragma once

#include "src/run/sweep/table.hpp"

namespace cleave::sweeps {

/// One page that plots the runs' figures against the varied keys, and needs no other file.
std::string sweep_report(const Study& study, const std::vector<Row>& rows, const std::string& title,
                         const std::vector<std::string>& warnings);

}  // namespace cleave::sweeps
