#pragma once

#include <array>

#include "topology/facets.hpp"

// The numbering within a tetrahedron. Corners 0, 1 and 2 run counter-clockwise, seen from corner 3. Nodes 4 to 9 are
// the middles of the edges 01, 12, 02, 03, 13 and 23, as in VTK. Side k lies opposite corner k.
//
// Each table is a number with a hexadecimal digit for each entry, from the right, since a GPU keeps arrays in memory.

namespace cleave::solids {

inline constexpr int kCorners = 4, kSides = 4, kEdges = 6;

/// Order 1 is the four-node tetrahedron (T4), order 2 the composite ten-node one (T10).
CLEAVE_HD constexpr int element_nodes(int order) { return order == 1 ? 4 : 10; }

/// A facet has a point at each corner (0 to 2) and, in T10, one between each corner and the next (3 to 5).
CLEAVE_HD constexpr int facet_points(int order) { return 3 * order; }

/// End 0 or 1 of the edge whose middle is `node`. Both ends of a corner are that corner.
CLEAVE_HD constexpr int edge_end(int node, int end) {
  return static_cast<int>((end == 0 ? 0x2100103210ULL : 0x3332213210ULL) >> 4 * node & 15);
}

/// The node between two corners.
CLEAVE_HD constexpr int edge_node(int a, int b) {
  return static_cast<int>(0x3987925685147640ULL >> 4 * (4 * a + b) & 15);
}

/// The node at one of a side's points. They run counter-clockwise, seen from outside.
CLEAVE_HD constexpr int side_node(int side, int point) {
  const int nodes = side == 0 ? 0x895321 : side == 1 ? 0x697230 : side == 2 ? 0x784310 : 0x456120;
  return nodes >> 4 * point & 15;
}

/// Which of its element's nodes lies at a facet's point, on face 0 or 1. The points are numbered as face 0 has them.
/// Face 1 runs the other way round, and has the facet's first corner at its point `twist`.
CLEAVE_HD constexpr int facet_node(const Facet& facet, int face, int point) {
  if (face == 0) return side_node(facet.side[0], point);
  return side_node(facet.side[1], point < 3 ? (facet.twist + 3 - point) % 3 : 3 + (facet.twist + 5 - point) % 3);
}

/// A point's share of its facet's area: in T10, a third of each of the four small triangles that it touches.
CLEAVE_HD constexpr double point_weight(int order, int point) {
  if (order == 1) return 1.0 / 3;
  return point < 3 ? 1.0 / 12 : 1.0 / 4;
}

/// A node's share of its element's mass.
CLEAVE_HD constexpr double node_mass_share(int order, int node) {
  if (order == 1) return 1.0 / 4;
  return node < kCorners ? 1.0 / 32 : 7.0 / 48;
}

}  // namespace cleave::solids
