#include "meshes/reading/middle_nodes.hpp"

#include "topology/core/vec3.hpp"

namespace cleave {
namespace {

/// Formats list a tetrahedron's edges in different orders. A node's own edge is the one that it lengthens least.
Edge edge_through(const Listing& listing, std::int32_t node, std::span<const std::int32_t> corners) {
  const auto distance = [&](std::int32_t a, std::int32_t b) {
    const Point3& p = listing.nodes[a];
    const Point3& q = listing.nodes[b];
    return norm(Vec3{p[0] - q[0], p[1] - q[1], p[2] - q[2]});
  };
  constexpr std::array<Edge, 6> kEdges{{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};
  const Edge best = std::ranges::min(kEdges, {}, [&](Edge edge) {
    const std::int32_t a = corners[edge[0]];
    const std::int32_t b = corners[edge[1]];
    return (distance(a, node) + distance(node, b)) / distance(a, b);
  });
  return {corners[best[0]], corners[best[1]]};
}

}  // namespace

std::vector<Edge> edges_of_middle_nodes(const Listing& listing, const std::vector<SiteId>& node_to_site) {
  std::vector<Edge> node_to_edge(listing.nodes.size(), {kNone, kNone});
  for (const ListedCell& cell : listing.cells) {
    if (cell.kind.shape != CellShape::kTetrahedron || cell.kind.order != 2) continue;
    const auto nodes = listing.nodes_of(cell);
    for (const std::int32_t node : nodes.subspan(4)) {
      if (node_to_edge[node][0] != kNone) continue;
      const auto [a, b] = edge_through(listing, node, nodes.first(4));
      node_to_edge[node] = {std::min(node_to_site[a], node_to_site[b]), std::max(node_to_site[a], node_to_site[b])};
    }
  }
  return node_to_edge;
}

}  // namespace cleave
