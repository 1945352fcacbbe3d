#pragma once

#include "outputs/snapshot.hpp"
#include "topology/solid/tetrahedron.hpp"

namespace cleave {

/// The node at a facet's point, on face 0 or 1, in the frame of a solid.
inline std::int32_t node_on_facet(const Frame& frame, const Facet& facet, int face, int point) {
  const std::size_t first = static_cast<std::size_t>(frame.nodes_per_element) * facet.element[face];
  return frame.element_to_nodes[first + solids::facet_node(facet, face, point)];
}

/// Undeformed.
inline std::array<Vec3, 3> corners_of_facet(const Frame& frame, const Facet& facet) {
  const auto corner = [&](int point) { return frame.solid->points[node_on_facet(frame, facet, 0, point)]; };
  return {corner(0), corner(1), corner(2)};
}

/// The mean of the two faces'.
inline Vec3 crack_displacement(const Frame& frame, const Facet& facet, int point) {
  const auto of_face = [&](int face) { return frame.solid->displacement[node_on_facet(frame, facet, face, point)]; };
  return 0.5 * (of_face(0) + of_face(1));
}

}  // namespace cleave
