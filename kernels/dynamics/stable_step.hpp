#pragma once

#include "kernels/dynamics/problem.hpp"

namespace cleave {

struct StableStep {
  double step = 0;
  ElementId element = kNone;  // the one that sets it
};

/// The longest step at which every element is stable on its own, as cracks may leave it: 2 over the highest
/// frequency of any free element. Needs the mesh, order, plane and materials only.
StableStep stable_step(const Problem& problem);

}  // namespace cleave
