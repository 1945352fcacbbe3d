#pragma once

#include <optional>

#include "kernels/statics/static_body.hpp"

// Whether an equilibrium `u` that was found without contact would have needed it.
namespace cleave::statics {

/// The undeformed place of a node that has entered an obstacle or gone through it.
std::optional<Vec2> node_in_obstacle(const StaticBody& body, const NodeField& u);

/// Where two elements that would touch have come to lie deeper on each other than they started, or have passed.
std::optional<Vec2> new_overlap(const StaticBody& body, const NodeField& u);

}  // namespace cleave::statics
