#pragma once

#include "kernels/dynamics/engine/state.hpp"
#include "src/solvers/statics/equilibrium.hpp"

namespace cleave::statics {

struct SolidEquilibrium {
  dynamics::State state;  // at rest, at step 0
  std::int64_t iterations = 0;
  Imbalance imbalance;
  Usage usage;
};

/// Of a frozen solid, by dynamic relaxation with kinetic damping, on a resolved target. Throws RunError, with the
/// cause, unless it finds one.
SolidEquilibrium relax_solid(const Problem& frozen, const EquilibriumOptions& options, const Target& target);

/// What is left on the free components of each node of a frozen solid, at those displacements.
std::vector<Vec3> unbalanced_forces(const Problem& frozen, std::vector<Vec3> displacement, const Target& target);

}  // namespace cleave::statics
