#pragma once

#include "src/run/sweep/study.hpp"
#include "src/run/sweep/sweep.hpp"

namespace cleave::sweeps {

/// The warnings of the finished runs, each once. One that only some of them have names those.
std::vector<std::string> gather_warnings(const Study& study, const std::vector<SweepRun>& runs);

}  // namespace cleave::sweeps
