#pragma once

#include "kernels/dynamics/problem.hpp"
#include "topology/exec/target.hpp"

namespace cleave::dynamics {

/// The bytes that an engine reserves, to within a few percent, without building one.
std::int64_t solver_footprint(const Problem& problem, Schedule schedule);

}  // namespace cleave::dynamics
