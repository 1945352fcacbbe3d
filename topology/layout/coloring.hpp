#pragma once

#include "topology/connectivity.hpp"
#include "topology/core/buckets.hpp"

namespace cleave {

/// The elements at each corner point, in input order. This and the next take triangles or tetrahedra.
template <std::size_t kCorners>
Buckets<ElementId> elements_at_corners(const std::vector<std::array<SiteId, kCorners>>& elements, std::size_t points);

/// Gives each element, in input order, the lowest color that no element sharing a node with it has.
/// Every sum over a node's elements runs in color order, so the colors are part of a run's bits.
template <std::size_t kCorners>
Labels color_elements(const std::vector<std::array<SiteId, kCorners>>& elements,
                      const Buckets<ElementId>& corner_to_elements);

inline Buckets<ElementId> elements_at_corners(const Mesh& mesh) {
  return elements_at_corners(mesh.triangles, mesh.points.size());
}

inline Labels color_elements(const Mesh& mesh, const Buckets<ElementId>& corner_to_elements) {
  return color_elements(mesh.triangles, corner_to_elements);
}

}  // namespace cleave
