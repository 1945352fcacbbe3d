#pragma once

#include <functional>
#include <vector>

#include "topology/overlap.hpp"
#include "topology/solid/tet_mesh.hpp"

// How far the tetrahedra of a moved mesh lie in each other. It shares nothing with contact, so that it can judge it.
namespace cleave::solids {

struct PlacedTets {
  const TetMesh& mesh;
  int order;
  std::function<Vec3(ElementId element, int node)> place;  // as in PlacedCells
};

struct TetOverlap {
  double depth = 0;   // of the worst two elements
  Vec3 place{};       // of that, as it is now
  double volume = 0;  // that lies in other elements, as a share of the whole undeformed body
};

double mean_edge(const TetMesh& mesh, ElementId element);
/// The move over the mean undeformed edge of the larger.
DepthScale in_mean_edges(const TetMesh& mesh);

/// As the plane's two. A T10 counts as eight straight tetrahedra.
Overlapping find_overlap(const PlacedCells<Vec3>& placed, const std::vector<bool>& chosen,
                         const std::vector<bool>& is_counted, const DepthScale& scale);
TetOverlap measure_overlap(const PlacedTets& placed, const std::vector<bool>& chosen, const DepthScale& scale);

/// The chosen elements, and those whose boxes meet theirs.
std::vector<bool> with_those_near(const PlacedCells<Vec3>& placed, const std::vector<bool>& chosen);

}  // namespace cleave::solids
