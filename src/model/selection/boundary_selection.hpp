#pragma once

#include <vector>

#include "src/model/draft.hpp"

namespace cleave {

/// One side of one element. A notch has two for each facet.
struct Face {
  ElementId element;
  int side;

  auto operator<=>(const Face&) const = default;
  bool operator==(const Face&) const = default;
};

/// The undeformed area that a face's start (0), end (1) or middle (2) stands for.
inline double area_at(const Problem& problem, Face face, int point) {
  const Vec2 run =
      problem.mesh.corner(face.element, next_corner(face.side)) - problem.mesh.corner(face.element, face.side);
  return facet_point_weight(problem.order, point) * norm(run) * problem.thickness;
}

/// What a [[boundary]] acts on.
struct BoundaryPart {
  /// Those that take tractions and pressures.
  std::vector<Face> faces;
  /// A selected facet that has the body on both sides, if any: its nodes can be held, but it has no surface to load.
  FacetId buried_facet = kNone;
  /// For each selected node of the uncut mesh, the element nodes through which it is held or loaded.
  std::vector<std::vector<ElementNode>> sites;
};

/// Numbers the nodes of the uncut mesh: its corner points, then a middle for each facet.
SiteId site_of(const Problem& problem, ElementNode at);

/// Reads a table's `on`, `where` and `at`. Refuses a selection that is empty.
BoundaryPart select_boundary(Draft& draft, const Entry& table);

}  // namespace cleave
