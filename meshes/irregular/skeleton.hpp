#pragma once

#include <array>
#include <vector>

#include "topology/mesh.hpp"

namespace cleave {

using Segment = std::array<Vec2, 2>;

/// The nodes and edges that a mesh must have.
struct Skeleton {
  std::vector<Vec2> points;
  std::vector<Edge> edges;
};

/// Points closer than this share of an edge are one, so that rounded coordinates leave no sliver.
inline constexpr double kJoiningGap = 0.005;

/// Cuts the sides of a rectangle at the origin, and the `lines` in it, into edges about `spacing` long. Lines may
/// cross, touch and overlap.
Skeleton rectangle_skeleton(Vec2 size, double spacing, const std::vector<Segment>& lines);

}  // namespace cleave
