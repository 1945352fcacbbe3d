#pragma once

#include <string>

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// Adds what files show beside the motion: positions, stresses, fragments and the cracks' measures.
Frame build_frame(const Problem& problem, dynamics::Observation observation);

/// Finds where the nodes began, which is part of building a frame.
void add_points(const Mesh& mesh, Frame& frame);

/// The elastic elements that have under 58% of their area or volume left: past that, St Venant-Kirchhoff's resistance
/// falls to nothing.
std::int64_t count_crushed(const Problem& problem, const Frame& frame);

/// Over each element's nodal displacements and velocities and each facet's state, in input order.
std::string state_hash(const dynamics::State& state);

}  // namespace cleave
