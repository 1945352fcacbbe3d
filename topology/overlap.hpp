#pragma once

#include <functional>
#include <vector>

#include "topology/mesh.hpp"

// How far the elements of a moved mesh lie on each other. It shares nothing with contact, so that it can judge it.
namespace cleave {

struct PlacedMesh {
  const Mesh& mesh;
  int order;
  std::function<Vec2(ElementId element, int node)> place;  // of each node now; several threads call it at once
};

struct Overlap {
  /// The shortest move that would part the worst two elements, over the mean undeformed edge of the larger.
  double depth = 0;
  Vec2 place{};  // of that, as it is now
  std::array<ElementId, 2> elements{kNone, kNone};
  double area = 0;  // that lies on other elements, as a share of the whole undeformed body
};

/// Among the elements that are `chosen`. A T6 counts as four straight triangles.
Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen);

}  // namespace cleave
