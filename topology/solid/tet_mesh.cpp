#include "topology/solid/tet_mesh.hpp"

#include "topology/core/same_corners.hpp"
#include "topology/label_across.hpp"

namespace cleave::solids {
namespace {

std::vector<Facet> find_facets(TetMesh& mesh) {
  const auto corners_of = [&](std::int32_t side) {
    const auto& corners = mesh.tetrahedra[side / kSides];
    const auto corner = [&](int point) { return corners[side_node(side % kSides, point)]; };
    return std::array{corner(0), corner(1), corner(2)};
  };
  const std::int32_t sides = kSides * mesh.element_count();
  const std::vector<std::int32_t> first = first_with_same_corners(sides, mesh.points.size(), corners_of);

  FacetId count = 0;
  for (std::int32_t side = 0; side < sides; ++side) count += first[side] == side ? 1 : 0;
  std::vector<Facet> facets;
  facets.reserve(count);
  mesh.element_to_facets.resize(mesh.tetrahedra.size());
  for (std::int32_t side = 0; side < sides; ++side) {
    const auto own = static_cast<std::int8_t>(side % kSides);
    FacetId& id = mesh.element_to_facets[side / kSides][own];
    if (first[side] == side) {
      id = static_cast<FacetId>(facets.size());
      facets.push_back({{side / kSides, kNone}, {own, 0}});
      continue;
    }
    id = mesh.element_to_facets[first[side] / kSides][first[side] % kSides];
    const auto corners = corners_of(side);
    const auto twist = std::ranges::find(corners, corners_of(first[side])[0]) - corners.begin();
    facets[id] = {{facets[id].element[0], side / kSides}, {facets[id].side[0], own}, static_cast<std::int8_t>(twist)};
  }
  return facets;
}

void find_middles(TetMesh& mesh) {
  const std::int32_t edges = kEdges * mesh.element_count();
  const auto first = first_with_same_corners(edges, mesh.points.size(), [&](std::int32_t edge) {
    const auto end = [&](int k) { return mesh.tetrahedra[edge / kEdges][edge_end(kCorners + edge % kEdges, k)]; };
    return std::array{end(0), end(1)};
  });
  mesh.element_to_middles.resize(mesh.tetrahedra.size());
  const auto middle = [&](std::int32_t edge) -> SiteId& {
    return mesh.element_to_middles[edge / kEdges][edge % kEdges];
  };
  for (std::int32_t edge = 0; edge < edges; ++edge)
    middle(edge) = first[edge] == edge ? mesh.site_count++ : middle(first[edge]);
}

}  // namespace

std::vector<Facet> connect(TetMesh& mesh, int order) {
  mesh.site_count = static_cast<SiteId>(mesh.points.size());
  if (order == 2) find_middles(mesh);
  return find_facets(mesh);
}

Labels label_nodes(const TetMesh& mesh, const std::vector<Facet>& facets, int order, const std::vector<bool>& is_cut) {
  const int nodes = element_nodes(order);
  return label_across(facets, is_cut, nodes * mesh.tetrahedra.size(), [&](SharedSets& sets, Facet facet) {
    const auto node = [&](int face, int point) { return nodes * facet.element[face] + facet_node(facet, face, point); };
    for (int point = 0; point < facet_points(order); ++point) sets.join(node(0, point), node(1, point));
  });
}

Labels label_pieces(const TetMesh& mesh, const std::vector<Facet>& facets, const std::vector<bool>& is_cut) {
  return label_across(facets, is_cut, mesh.tetrahedra.size(), join_elements);
}

}  // namespace cleave::solids
