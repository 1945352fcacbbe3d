#include "meshes/reading/cohesive_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

/// For the cell's length. A thicker one can be cut into triangles that have an area.
constexpr double kCohesiveThickness = 1e-10;

bool has_no_thickness(const Listing& listing, const ListedCell& cell) {
  const auto nodes = listing.nodes_of(cell);
  const auto gap = [&](int i, int j) {
    const Point3& a = listing.nodes[nodes[i]];
    const Point3& b = listing.nodes[nodes[j]];
    return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
  };
  const double limit = kCohesiveThickness * std::max(gap(0, 1), gap(0, 2));
  const auto meet = [&](int i, int j) { return gap(i, j) < limit; };
  if (cell.kind.shape == CellShape::kPrism) return meet(0, 3) && meet(1, 4) && meet(2, 5);
  // Programs differ in which corners face each other.
  return (meet(0, 3) && meet(1, 2)) || (meet(0, 1) && meet(2, 3)) || (meet(0, 2) && meet(1, 3));
}

}  // namespace

void refuse_cohesive_cells(const Listing& listing, CellShape shape) {
  for (const ListedCell& cell : listing.cells) {
    if (cell.kind.shape != shape || !has_no_thickness(listing, cell)) continue;
    throw InputError(listing.where(cell), "",
                     fmt::format("the mesh already has cohesive elements: element {} is a {} of zero thickness",
                                 cell.origin.tag, shape == CellShape::kPrism ? "prism" : "quadrilateral"),
                     "Export it without them and without their doubled nodes: cleave inserts cohesive elements "
                     "itself, where a [[cohesive]] law applies");
  }
}

}  // namespace cleave
