#pragma once

#include "src/run/sweep/study.hpp"
#include "src/run/sweep/sweep.hpp"

namespace cleave::sweeps {

/// The warnings of the finished runs. Those that differ only in their numbers are given once, and one that only some
/// runs have names those. One that all have is left out if it is among those `told`.
std::vector<std::string> gather_warnings(const Study& study, const std::vector<SweepRun>& runs,
                                         const std::vector<std::string>& told = {});

}  // namespace cleave::sweeps
