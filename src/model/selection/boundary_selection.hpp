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

/// The undeformed area that one of a face's points stands for.
inline double area_at(const Problem& problem, Face face, int point) {
  return point_weight(problem, point) * side_shape(problem, face.element, face.side).size * problem.thickness;
}

inline ElementNode node_on(const Problem& problem, Face face, int point) {
  return {face.element, side_node(problem, face.side, point)};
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

/// Reads a table's `on`, `where` and `at`. Refuses a selection that is empty.
BoundaryPart select_boundary(Draft& draft, const Entry& table);

}  // namespace cleave
