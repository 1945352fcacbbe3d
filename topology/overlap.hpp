#pragma once

#include <functional>
#include <vector>

#include "topology/core/box.hpp"
#include "topology/core/vec3.hpp"
#include "topology/exec/exact_sum.hpp"
#include "topology/mesh.hpp"

// How far the elements of a moved mesh lie on each other. It shares nothing with contact, so that it can judge it.
namespace cleave {

/// Triangles or tetrahedra, which need not make a mesh.
template <class Vector>
struct PlacedCells {
  int order;
  std::function<Vector(ElementId element, int node)> place;  // of each node now; several threads call it at once
};

/// What some pairs of elements show. It does not depend on their order.
struct Overlapping {
  double depth = 0;   // of the worst
  Vec3 place{};       // of that, as it is now
  PartialSum size{};  // the area or volume that they share

  friend Overlapping operator+(const Overlapping& a, const Overlapping& b) {
    const auto rank = [](const Overlapping& own) {
      return std::array{-own.depth, own.place.x, own.place.y, own.place.z};
    };
    const Overlapping& worse = rank(b) < rank(a) ? b : a;
    return {worse.depth, worse.place, a.size + b.size};
  }
};

struct PlacedMesh {
  const Mesh& mesh;
  int order;
  std::function<Vec2(ElementId element, int node)> place;  // as in PlacedCells
};

struct Overlap {
  double depth = 0;  // of the worst two elements
  Vec2 place{};      // of that, as it is now
  double area = 0;   // that lies on other elements, as a share of the whole undeformed body
};

/// Turns the shortest move that would part two elements into their depth. They do not count unless that is positive.
using DepthScale = std::function<double(ElementId a, ElementId b, double move)>;

double mean_edge(const Mesh& mesh, ElementId element);
/// The move over the mean undeformed edge of the larger.
DepthScale in_mean_edges(const Mesh& mesh);

/// Among the elements that are `chosen`, in the pairs whose lower one `is_counted`. A T6 counts as four straight
/// triangles.
Overlapping find_overlap(const PlacedCells<Vec2>& placed, const std::vector<bool>& chosen,
                         const std::vector<bool>& is_counted, const DepthScale& scale);
/// The same in all pairs of a mesh.
Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen, const DepthScale& scale);
inline Overlap measure_overlap(const PlacedMesh& placed, const std::vector<bool>& chosen) {
  return measure_overlap(placed, chosen, in_mean_edges(placed.mesh));
}

/// The shortest move that would part two elements, or 0.
double parting_move(const PlacedMesh& placed, ElementId a, ElementId b);

/// The chosen elements, and those whose boxes meet theirs.
std::vector<bool> with_those_near(const PlacedCells<Vec2>& placed, const std::vector<bool>& chosen);

/// For each box, whether it meets one of another owner.
std::vector<bool> meet_other_owners(const std::vector<Box>& boxes, const std::vector<std::int32_t>& owners);

}  // namespace cleave
