#pragma once

#include "src/run/run.hpp"

namespace cleave {

/// Runs a case that has only [heat], on a resolved target. Its last frame is what the pictures draw: see heat_view.
RunResult run_heat_alone(const Model& model, const RunOptions& options, const Target& target);

}  // namespace cleave
