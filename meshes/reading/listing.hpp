#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "meshes/mesh_kind.hpp"
#include "meshes/mesh_pattern.hpp"
#include "topology/core/distinct.hpp"
#include "topology/core/errors.hpp"
#include "topology/mesh.hpp"

namespace cleave {

using Point3 = std::array<double, 3>;

/// Each value is the shape's number of corners, but for the tetrahedron.
enum class CellShape : std::uint8_t { kPoint = 1, kLine = 2, kTriangle = 3, kQuad = 4, kTetrahedron = 5, kPrism = 6 };

/// A cell's nodes are its corners, then `order - 1` for each side in turn, then any inside it.
struct CellKind {
  CellShape shape = CellShape::kPoint;
  std::uint8_t order = 1;
  std::uint8_t nodes = 1;

  [[nodiscard]] int corners() const { return shape == CellShape::kTetrahedron ? 4 : static_cast<int>(shape); }
  [[nodiscard]] bool is_face() const { return shape == CellShape::kTriangle || shape == CellShape::kQuad; }
  [[nodiscard]] bool is_volume() const { return shape >= CellShape::kTetrahedron; }
  [[nodiscard]] int dimension() const { return is_volume() ? 3 : is_face() ? 2 : corners() - 1; }
};

/// Where a file defines a cell, for messages.
struct CellOrigin {
  std::int64_t tag = 0;
  std::int32_t line = 0;
  std::int32_t file = 0;  // in Listing::files
};

struct ListedCell {
  CellKind kind;
  CellOrigin origin;
  std::size_t first_node = 0;  // in Listing::cell_nodes
};

/// Members may repeat, and be of several dimensions: each dimension becomes a Group of its own.
struct ListedGroup {
  std::string name;
  int number = kNone;
  std::vector<std::int32_t> nodes;
  std::vector<std::int32_t> cells;
  std::vector<std::int32_t> boundary_of_cells;  // their sides on the mesh's boundary are the members
  std::array<int, 4> undefined_members{};       // by dimension: those that the file names but never defines
};

/// What a file lists, whatever its format, before any check of the geometry. Every index is in range.
struct Listing {
  std::vector<std::string> files;  // the first is the one that the user named
  std::vector<Point3> nodes;
  std::vector<std::int64_t> node_tags;  // empty if the file counts them from 0
  std::vector<ListedCell> cells;
  std::vector<std::int32_t> cell_nodes;
  std::vector<ListedGroup> groups;
  std::vector<CellArray> cell_arrays;        // a value for each cell
  std::vector<std::string> arrays_of_reals;  // those that the file stores so
  std::vector<std::string> notes;
  MeshPattern pattern = MeshPattern::kGmsh;  // that a geometry was given
  std::vector<char> node_is_free;            // to be moved a little; empty if none is

  [[nodiscard]] std::int32_t cell_count() const { return static_cast<std::int32_t>(cells.size()); }
  [[nodiscard]] std::span<const std::int32_t> nodes_of(const ListedCell& cell) const {
    return {cell_nodes.data() + cell.first_node, cell.kind.nodes};
  }
  [[nodiscard]] bool has_volumes() const { return std::ranges::any_of(cells, &CellKind::is_volume, &ListedCell::kind); }
  [[nodiscard]] Location where(const ListedCell& cell) const { return {files[cell.origin.file], cell.origin.line}; }

  /// A group's nodes and those of its point cells, each once.
  [[nodiscard]] std::vector<std::int32_t> nodes_in(const ListedGroup& group) const {
    std::vector<std::int32_t> members = group.nodes;
    for (const std::int32_t id : group.cells) {
      if (cells[id].kind.shape == CellShape::kPoint) members.push_back(nodes_of(cells[id])[0]);
    }
    make_distinct(members);
    return members;
  }

  void add_cell(CellKind kind, CellOrigin origin, std::span<const std::int32_t> its_nodes) {
    CLEAVE_EXPECT(its_nodes.size() == kind.nodes);
    cells.push_back({kind, origin, cell_nodes.size()});
    cell_nodes.insert(cell_nodes.end(), its_nodes.begin(), its_nodes.end());
  }
};

/// `solids` says which kind, such as "tetrahedra".
[[noreturn]] inline void refuse_solids(const Location& where, const std::string& solids, MeshKind kind) {
  throw InputError(where, "", "this is a three-dimensional mesh: it has " + solids,
                   kind == MeshKind::kSolid
                       ? "Mesh a solid with tetrahedra of order 1 or 2. Prisms serve for [heat] alone"
                   : kind == MeshKind::kStructure
                       ? "Mesh a structure with lines and triangles only"
                       : "A plane mesh has triangles only. `cleave mesh --kind solid` shows a solid of tetrahedra");
}

[[noreturn]] inline void refuse_missing_node(const Location& where, std::int64_t element, std::int64_t node) {
  throw InputError(
      where, "",
      "element " + std::to_string(element) + " uses node " + std::to_string(node) + ", which is never defined",
      "Define the node, or export the whole mesh again");
}

}  // namespace cleave
