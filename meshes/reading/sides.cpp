#include "meshes/reading/sides.hpp"

#include <algorithm>
#include <utility>

#include "meshes/limits.hpp"
#include "meshes/spatial_mesh.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {

std::vector<CellSide> sides_of(const Listing& listing, const ListedCell& cell) {
  const auto nodes = listing.nodes_of(cell).first(cell.kind.corners());
  std::vector<CellSide> sides;
  if (cell.kind.is_volume()) {
    for (const auto& face : faces_of_cell(cell.kind.shape == CellShape::kPrism)) {
      std::ranges::transform(face, sides.emplace_back().begin(), [&](int k) { return k == kNone ? kNone : nodes[k]; });
    }
  } else if (cell.kind.is_face()) {
    for (std::size_t k = 0; k < nodes.size(); ++k)
      sides.push_back({nodes[k], nodes[(k + 1) % nodes.size()], kNone, kNone});
  }
  return sides;
}

void add_side_to_group(ListedCell cell, const CellSide& side, MeshKind kind, ListedGroup& group, Listing& listing) {
  const std::span corners(side.begin(), std::ranges::find(side, kNone));
  if (kind == MeshKind::kStructure) {
    group.nodes.insert(group.nodes.end(), corners.begin(), corners.end());
    return;
  }
  check_listed_count(listing.cell_count() + 1, kMaxListedCells, "elements and sides", listing.where(cell));
  group.cells.push_back(listing.cell_count());
  const auto count = static_cast<std::uint8_t>(corners.size());
  listing.add_cell({static_cast<CellShape>(count), 1, count}, cell.origin, corners);
}

SharedSides::SharedSides(const Listing& listing, std::int32_t cell_count) {
  // Each side with its element's highest corner off it, so that an element which is listed twice counts once.
  std::vector<std::pair<CellSide, std::int32_t>> uses;
  for (const ListedCell& cell : std::span(listing.cells).first(cell_count)) {
    for (CellSide side : sides_of(listing, cell)) {
      std::ranges::sort(side);
      std::int32_t apex = kNone;
      for (const std::int32_t node : listing.nodes_of(cell).first(cell.kind.corners())) {
        if (std::ranges::count(side, node) == 0) apex = std::max(apex, node);
      }
      uses.emplace_back(side, apex);
    }
  }
  make_distinct(uses);
  for (std::size_t i = 1; i < uses.size(); ++i) {
    if (uses[i].first == uses[i - 1].first) sides_.push_back(uses[i].first);
  }
}

bool SharedSides::contains(CellSide side) const {
  std::ranges::sort(side);
  return std::ranges::binary_search(sides_, side);
}

}  // namespace cleave
