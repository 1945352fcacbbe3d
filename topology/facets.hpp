#pragma once

#include <array>
#include <vector>

#include "topology/core/errors.hpp"
#include "topology/mesh.hpp"

namespace cleave {

/// An edge of the mesh, with the element on each side. It runs, and its normal points, as those of side[0] of
/// element[0] do: so the normal leaves element[0].
struct Facet {
  std::array<ElementId, 2> element;  // the lower one first; element[1] is kNone on the boundary
  std::array<std::int8_t, 2> side;
  std::int8_t twist = 0;  // in a solid, whose facets are triangles: see solids::facet_node

  [[nodiscard]] CLEAVE_HD bool interior() const { return element[1] != kNone; }
};

/// A facet has a point at its start (0), at its end (1) and, in T6, in its middle (2).
CLEAVE_HD constexpr int points_per_facet(int order) { return order + 1; }

/// Which of its element's nodes lies at a facet's point, on face 0 or 1 of the facet.
CLEAVE_HD constexpr int facet_node(int side, int face, int point) {
  if (point == 2) return 3 + side;
  return point == face ? side : next_corner(side);
}

/// The side for which facet_node gives this node.
CLEAVE_HD constexpr int facet_side(int node, int face, int point) { return (node + (point == 1 - face ? 2 : 0)) % 3; }

/// A point's share of its facet's length: the trapezoid rule for T3, Simpson's for T6.
CLEAVE_HD constexpr double facet_point_weight(int order, int point) {
  if (order == 1) return 0.5;
  return point == 2 ? 4.0 / 6.0 : 1.0 / 6.0;
}

/// Element adjacency. Facets are ordered by their lower element, then its side.
struct Facets {
  std::vector<Facet> list;
  std::vector<std::array<FacetId, 3>> element_to_facets;

  [[nodiscard]] FacetId count() const { return static_cast<FacetId>(list.size()); }
};

/// Throws InputError, naming `source`, if an edge has over two triangles or two that overlap.
Facets find_facets(const Mesh& mesh, const Location& source = {});

/// A facet's start and end.
inline Edge facet_corners(const Mesh& mesh, const Facet& facet) {
  const auto& triangle = mesh.triangles[facet.element[0]];
  return {triangle[facet.side[0]], triangle[next_corner(facet.side[0])]};
}

inline Vec2 facet_middle(const Mesh& mesh, const Facet& facet) {
  return mesh.node_position(facet.element[0], 3 + facet.side[0]);
}

/// From its start to its end.
inline Vec2 facet_vector(const Mesh& mesh, const Facet& facet) {
  const auto [start, end] = facet_corners(mesh, facet);
  return mesh.points[end] - mesh.points[start];
}

/// The facet on each edge, or kNone where the mesh has none.
std::vector<FacetId> facets_on_edges(const Mesh& mesh, const Facets& facets, const std::vector<Edge>& edges);

}  // namespace cleave
