#include "meshes/reading/side_nodes.hpp"

#include <algorithm>

namespace cleave {
namespace {

/// How far a node may lie from its even place along a side, in side lengths. Allows for coordinates of few digits.
constexpr double kStraightness = 1e-4;

struct ListedSide {
  std::span<const std::int32_t> nodes;  // between the corners; none in a linear cell, or on a quad's diagonal
  std::int32_t start = kNone;
  std::int32_t end = kNone;
};

ListedSide listed_side(const Listing& listing, const Triangulation& triangulation, ElementId element, Edge edge) {
  const ListedCell& cell = listing.cells[triangulation.element_to_cell[element]];
  const auto nodes = listing.nodes_of(cell);
  const std::size_t corners = cell.kind.corners();
  const std::size_t per_side = cell.kind.order - 1;
  for (std::size_t k = 0; k < corners; ++k) {
    const std::int32_t start = nodes[k];
    const std::int32_t end = nodes[(k + 1) % corners];
    if (std::minmax(triangulation.node_to_site[start], triangulation.node_to_site[end]) ==
        std::minmax(edge[0], edge[1])) {
      return {nodes.subspan(corners + k * per_side, per_side), start, end};
    }
  }
  return {};
}

bool is_curved(const Listing& listing, const ListedSide& side) {
  for (std::size_t i = 0; i < side.nodes.size(); ++i) {
    const double along = static_cast<double>(i + 1) / static_cast<double>(side.nodes.size() + 1);
    double squared_length = 0.0;
    double squared_offset = 0.0;
    for (int axis = 0; axis < 3; ++axis) {
      const double start = listing.nodes[side.start][axis];
      const double run = listing.nodes[side.end][axis] - start;
      const double offset = listing.nodes[side.nodes[i]][axis] - start - along * run;
      squared_length += run * run;
      squared_offset += offset * offset;
    }
    if (squared_offset > kStraightness * kStraightness * squared_length) return true;
  }
  return false;
}

bool is_seam(const ListedSide& a, const ListedSide& b) {
  return !a.nodes.empty() && a.nodes.size() == b.nodes.size() && std::ranges::min(a.nodes) != std::ranges::min(b.nodes);
}

}  // namespace

SideNodes find_side_nodes(const Listing& listing, const Triangulation& triangulation, const Facets& facets) {
  SideNodes found{.node_to_facet = std::vector<FacetId>(listing.nodes.size(), kNone)};
  if (triangulation.order == 1) return found;
  for (const ListedCell& cell : listing.cells) {
    if (!cell.kind.is_face()) continue;
    for (const std::int32_t node : listing.nodes_of(cell)) found.node_to_facet[node] = kInsideElement;
  }
  for (FacetId id = 0; id < facets.count(); ++id) {
    const Facet& facet = facets.list[id];
    const Edge edge = facet_corners(triangulation.mesh, facet);
    std::array<ListedSide, 2> sides{};
    for (int face = 0; face < (facet.interior() ? 2 : 1); ++face) {
      sides[face] = listed_side(listing, triangulation, facet.element[face], edge);
      for (const std::int32_t node : sides[face].nodes) found.node_to_facet[node] = id;
    }
    if (is_curved(listing, sides[0]) || is_curved(listing, sides[1])) ++found.curved_facets;
    if (is_seam(sides[0], sides[1])) found.seams.push_back(edge);
  }
  return found;
}

}  // namespace cleave
