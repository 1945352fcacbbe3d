#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// As build_frame.
Frame build_solid_frame(const Problem& problem, dynamics::Observation observation);

/// The gradient of the displacement at the middle of an element.
Mat3 mean_gradient(const Problem& problem, const Frame& frame, ElementId element);

}  // namespace cleave
