#pragma once

#include "kernels/dynamics/problem.hpp"

namespace cleave {

struct StableStep {
  double step = 0;
  ElementId element = kNone;  // the one that sets it
};

/// What is left of the stable step. Viscosity damps from the last half step, and local damping may add to a force.
double share_left_by_damping(const Problem& problem);

/// The longest step at which every element is stable on its own, as cracks may leave it: 2 over the highest
/// frequency of any free element. Needs the mesh, order, plane materials and damping only.
StableStep stable_step(const Problem& problem);

/// For each element, its density, or a greater one if it needs that for a stable step of `step`.
std::vector<double> densities_for_step(const Problem& problem, double step);

}  // namespace cleave
