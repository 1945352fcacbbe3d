#pragma once

#include <span>

#include "kernels/dynamics/step/views.hpp"
#include "topology/exec/cpu.hpp"

namespace cleave::dynamics {

/// Moves the split and driven sites of one of a CPU's tiles, in rising order, once their forces are stored. In the
/// damped step most go four at a time, with one in each lane of a vector.
void advance_in_packs(const StepView<CpuExec>& s, std::span<const SiteId> sites);

}  // namespace cleave::dynamics
