#pragma once

#include "kernels/statics/static_body.hpp"

namespace cleave::statics {

/// The body's problem with densities that give every element about the same stable step, however small or stiff it
/// is. Nothing cracks, and the true weight is a load on the nodes. It has no time step yet.
Problem with_fictitious_masses(const StaticBody& body);

/// Adds a force to each node, under a boundary of its own.
void add_node_loads(const StaticBody& body, const NodeField& forces, Problem& problem);

/// The steps in which the supports can move from the start to their values without crushing the elements beside them.
Step steps_to_move_supports(const StaticBody& body);

}  // namespace cleave::statics
