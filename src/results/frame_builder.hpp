#pragma once

#include <string>

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// Adds what files show beside the motion: positions, stresses, fragments and the cracks' measures. For a
/// rank's share of a state, `problem` is its part, and all ranks must call it.
Frame build_frame(const Problem& problem, dynamics::Observation observation);

/// Finds where the nodes began, which is part of building a frame.
void add_points(const Mesh& mesh, Frame& frame);

/// The elastic elements that have under 58% of their area or volume left: past that, St Venant-Kirchhoff's resistance
/// falls to nothing.
std::int64_t count_crushed(const Problem& problem, const Frame& frame);

}  // namespace cleave
