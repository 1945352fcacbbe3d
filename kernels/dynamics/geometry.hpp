#pragma once

#include <span>
#include <string>

#include "kernels/dynamics/problem.hpp"
#include "topology/connectivity.hpp"

// The undeformed body of a problem, in words that serve triangles and tetrahedra alike. An element's *size* is its area
// or its volume, and a side's its length or its area. Times Problem::thickness, they are always a volume and an area.

namespace cleave {

inline int nodes_per_element(const Problem& problem) {
  return problem.is_solid() ? solids::element_nodes(problem.order) : nodes_per_element(problem.order);
}

/// It has as many sides.
inline int corners_per_element(const Problem& problem) { return problem.dimension() + 1; }

/// The first Problem::dimension of them are corners.
inline int points_per_facet(const Problem& problem) {
  return problem.is_solid() ? solids::facet_points(problem.order) : points_per_facet(problem.order);
}

/// The place of an element's node in Labels::of.
inline std::size_t place_of(const Problem& problem, ElementNode at) {
  return static_cast<std::size_t>(nodes_per_element(problem)) * at.element + at.node;
}

/// Which of an element's nodes lies at a point of its side.
inline int side_node(const Problem& problem, int side, int point) {
  return problem.is_solid() ? solids::side_node(side, point) : facet_node(side, 0, point);
}

/// A point's share of its facet.
inline double point_weight(const Problem& problem, int point) {
  return (problem.is_solid() ? solids::point_weight : facet_point_weight)(problem.order, point);
}

double mass_share(const Problem& problem, int node);

inline std::span<const FacetId> facets_of(const Problem& problem, ElementId element) {
  if (problem.is_solid()) return problem.solid.element_to_facets[element];
  return problem.facets.element_to_facets[element];
}

/// Numbers the nodes of the uncut mesh: its corner points, and then the middles.
SiteId site_of(const Problem& problem, ElementNode at);

inline SiteId count_corners(const Problem& problem) {
  return static_cast<SiteId>(problem.is_solid() ? problem.solid.points.size() : problem.mesh.points.size());
}

inline Vec3 corner_point(const Problem& problem, SiteId corner) {
  return problem.is_solid() ? problem.solid.points[corner] : in_space(problem.mesh.points[corner]);
}

inline Vec3 position_of(const Problem& problem, ElementNode at) {
  if (problem.is_solid()) return problem.solid.node_position(at.element, at.node);
  return in_space(problem.mesh.node_position(at.element, at.node));
}

inline Vec3 centroid_of(const Problem& problem, ElementId element) {
  return problem.is_solid() ? problem.solid.centroid(element) : in_space(problem.mesh.centroid(element));
}

inline double size_of(const Problem& problem, ElementId element) {
  return problem.is_solid() ? problem.solid.volume(element) : problem.mesh.area(element);
}

/// A length that is a little under that of its edges. It may differ in its last bit from one machine to the next.
double width_of(const Problem& problem, ElementId element);

/// Between the corners of an undeformed element.
double shortest_edge(const Problem& problem, ElementId element);

struct SideShape {
  Vec3 middle;
  Vec3 normal;  // outward, of unit length
  double size;
  double longest_edge;
};

SideShape side_shape(const Problem& problem, ElementId element, int side);

/// As its first element has it.
inline SideShape facet_shape(const Problem& problem, FacetId id) {
  const Facet& facet = problem.facets.list[id];
  return side_shape(problem, facet.element[0], facet.side[0]);
}

/// The lowest and the highest corner of the box around the body.
std::array<Vec3, 2> box_of(const Problem& problem);

Labels label_nodes(const Problem& problem, const std::vector<bool>& is_cut);
Labels label_pieces(const Problem& problem, const std::vector<bool>& is_cut);

/// "(1, 2)", or with its z in a solid.
std::string place_text(const Problem& problem, Vec3 place, int digits = 6);

}  // namespace cleave
