#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/csv.hpp"
#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"

// The history's columns that are named after boundaries, obstacles, probes and gauges.
namespace cleave {

std::vector<std::string> column_names(const Model& model);
/// With the others that depend on the case.
HistoryColumns history_columns(const Model& model);

std::vector<double> column_values(const Model& model, const dynamics::Measurement& measurement,
                                  const std::vector<double>& temperatures);
std::vector<ProbeReading> probe_readings(const Model& model, const dynamics::Measurement& measurement,
                                         const std::vector<double>& temperatures);
/// From the values of a row.
std::vector<GaugeReading> gauge_readings(const Model& model, const std::vector<double>& values);

}  // namespace cleave
