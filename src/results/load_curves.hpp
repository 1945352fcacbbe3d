#pragma once

#include <span>

#include "outputs/load_curve.hpp"
#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"

namespace cleave {

/// For the report: each actuator's load against its own displacement, and against the opening of each gauge.
std::vector<LoadCurve> load_curves(const Model& model, std::span<const HistoryRow> history);

}  // namespace cleave
