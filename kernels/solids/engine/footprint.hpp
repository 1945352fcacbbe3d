#pragma once

#include "kernels/dynamics/problem.hpp"
#include "topology/exec/target.hpp"

namespace cleave::solids {

/// About the bytes that a solid's engine takes of its device's memory.
std::int64_t solver_footprint(const Problem& problem, Schedule schedule);

}  // namespace cleave::solids
