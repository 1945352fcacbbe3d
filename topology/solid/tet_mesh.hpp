#pragma once

#include <array>
#include <vector>

#include "topology/connectivity.hpp"
#include "topology/core/vec3.hpp"
#include "topology/solid/tetrahedron.hpp"

namespace cleave::solids {

/// Twelve ids to an element must fit 32 bits, with room to tag them.
inline constexpr std::int64_t kMaxTetrahedra = 120'000'000;
/// The elements at one point. Their facets there are counted in 16 bits.
inline constexpr int kMaxValence = 40'000;

/// Straight-sided tetrahedra by their corners. Its sites are those points and then, in T10, the middle of each edge.
struct TetMesh {
  std::vector<Vec3> points;
  std::vector<std::array<SiteId, kCorners>> tetrahedra;

  // `connect` fills these.
  std::vector<std::array<FacetId, kSides>> element_to_facets;
  std::vector<std::array<SiteId, kEdges>> element_to_middles;
  SiteId site_count = 0;

  [[nodiscard]] ElementId element_count() const { return static_cast<ElementId>(tetrahedra.size()); }
  [[nodiscard]] SiteId site(ElementId element, int node) const {
    return node < kCorners ? tetrahedra[element][node] : element_to_middles[element][node - kCorners];
  }
  [[nodiscard]] Vec3 corner(ElementId element, int k) const { return points[tetrahedra[element][k]]; }
  [[nodiscard]] std::array<Vec3, kCorners> corners(ElementId element) const {
    return {corner(element, 0), corner(element, 1), corner(element, 2), corner(element, 3)};
  }
  [[nodiscard]] Vec3 node_position(ElementId element, int node) const {
    return 0.5 * (corner(element, edge_end(node, 0)) + corner(element, edge_end(node, 1)));
  }
  [[nodiscard]] Vec3 centroid(ElementId element) const {
    const auto [a, b, c, d] = corners(element);
    return 0.25 * ((a + b) + (c + d));
  }
  [[nodiscard]] double volume(ElementId element) const {
    const auto [a, b, c, d] = corners(element);
    return 1.0 / 6 * dot(b - a, cross(c - a, d - a));
  }
  [[nodiscard]] std::array<Vec3, 3> side_corners(ElementId element, int side) const {
    return {corner(element, side_node(side, 0)), corner(element, side_node(side, 1)),
            corner(element, side_node(side, 2))};
  }
};

/// Along the normal of a triangle whose corners run counter-clockwise, and as long as its area.
CLEAVE_HD Vec3 area_vector(const std::array<Vec3, 3>& corners) {
  return 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// Finds the facets, ordered by their lower element and then its side, and the sites. No face may have over two
/// elements, or two on one side of it.
std::vector<Facet> connect(TetMesh& mesh, int order);

// As the plane's two, in topology/connectivity.hpp.
Labels label_nodes(const TetMesh& mesh, const std::vector<Facet>& facets, int order, const std::vector<bool>& is_cut);
Labels label_pieces(const TetMesh& mesh, const std::vector<Facet>& facets, const std::vector<bool>& is_cut);

}  // namespace cleave::solids
