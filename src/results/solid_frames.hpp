#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// The start of build_frame. It shows the cohesive elements that `cracks` has.
Frame build_solid_frame(const Problem& problem, dynamics::Observation observation, const Spread& cracks);

/// The gradient of the displacement at the middle of an element.
Mat3 mean_gradient(const Problem& problem, const Frame& frame, ElementId element);

}  // namespace cleave
