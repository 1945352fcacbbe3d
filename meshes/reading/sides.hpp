#pragma once

#include <array>
#include <vector>

#include "meshes/reading/listing.hpp"

namespace cleave {

/// The corner nodes of an edge of a face, or of a face of a volume, padded with kNone.
using CellSide = std::array<std::int32_t, 4>;

/// In Abaqus's order. A line has none.
std::vector<CellSide> sides_of(const Listing& listing, const ListedCell& cell);

/// Lists the side as a cell of the group. In a structure, where a line would be taken for a member, its corners join
/// the group instead.
void add_side_to_group(ListedCell cell, const CellSide& side, MeshKind kind, ListedGroup& group, Listing& listing);

/// Tells the sides that two elements share from those on the boundary.
class SharedSides {
 public:
  /// Of the listing's first `cell_count` cells.
  SharedSides(const Listing& listing, std::int32_t cell_count);

  [[nodiscard]] bool contains(CellSide side) const;

 private:
  std::vector<CellSide> sides_;  // sorted, as are the corners of each
};

}  // namespace cleave
