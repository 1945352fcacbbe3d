#pragma once

#include <functional>
#include <vector>

#include "topology/core/box.hpp"
#include "topology/mesh.hpp"

// How far the elements of a moved mesh lie on each other. It shares nothing with contact, so that it can judge it.
namespace cleave {

struct PlacedMesh {
  const Mesh& mesh;
  int order;
  std::function<Vec2(ElementId element, int node)> place;  // of each node now; several threads call it at once
};

struct Overlap {
  double depth = 0;  // of the worst two elements
  Vec2 place{};      // of that, as it is now
  double area = 0;   // that lies on other elements, as a share of the whole undeformed body
};

/// Turns the shortest move that would part two elements into their depth. They do not count unless that is positive.
using DepthScale = std::function<double(ElementId a, ElementId b, double move)>;

/// The move over the mean undeformed edge of the larger.
DepthScale in_mean_edges(const Mesh& mesh);

/// Among the elements that are `chosen`. A T6 counts as four straight triangles.
Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen, const DepthScale& scale);
inline Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen) {
  return measure_overlap(placed, chosen, in_mean_edges(placed.mesh));
}

/// The shortest move that would part two elements, or 0.
double parting_move(const PlacedMesh& placed, ElementId a, ElementId b);

/// The chosen elements, and those whose boxes meet theirs.
std::vector<bool> with_those_near(const PlacedMesh& placed, const std::vector<bool>& chosen);

/// For each box, whether it meets one of another owner.
std::vector<bool> meet_other_owners(const std::vector<Box>& boxes, const std::vector<std::int32_t>& owners);

}  // namespace cleave
