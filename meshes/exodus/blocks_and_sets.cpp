#include "meshes/exodus/blocks_and_sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "meshes/reading/sides.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::exodus {
namespace {

/// Only the first three letters of a type count.
CellKind kind_of_block(const ElementBlock& block, MeshKind mesh_kind, const Location& file) {
  using enum CellShape;
  const std::string family = lowercased(block.type.substr(0, 3));
  const CellShape shell = block.nodes_each == 2                            ? kLine
                          : block.nodes_each == 3 || block.nodes_each == 6 ? kTriangle
                                                                           : kQuad;
  const std::map<std::string, CellShape> shapes{
      {"tri", kTriangle}, {"qua", kQuad}, {"she", shell}, {"tet", kTetrahedron}, {"wed", kPrism}, {"bar", kLine},
      {"bea", kLine},     {"tru", kLine}, {"rod", kLine}, {"edg", kLine},        {"sph", kPoint}, {"cir", kPoint}};
  if (family == "hex" || family == "pyr") refuse_solids(file, family == "hex" ? "hexahedra" : "pyramids", mesh_kind);
  const auto found = shapes.find(family);
  CellKind kind{found == shapes.end() ? kPoint : found->second};
  if (kind.is_volume() && mesh_kind != MeshKind::kSolid)
    refuse_solids(file, kind.shape == kPrism ? "prisms" : "tetrahedra", mesh_kind);
  const int most_nodes = kind.is_volume() ? 21 : kind.is_face() ? 2 * kind.corners() + 1 : kind.corners() + 1;
  if (found == shapes.end() || block.nodes_each < kind.corners() || block.nodes_each > most_nodes) {
    throw InputError(file, "",
                     fmt::format("block {} has elements of type {} with {}, which are not supported", block.id,
                                 excerpt(block.type), count_of(block.nodes_each, "node")),
                     "Mesh with triangles of order 1 or 2");
  }
  kind.nodes = static_cast<std::uint8_t>(block.nodes_each);
  if (kind.nodes >= (kind.shape == kLine ? 3 : 2 * kind.corners())) kind.order = 2;
  return kind;
}

class DatabaseLister {
 public:
  DatabaseLister(const Database& data, MeshKind kind, const std::string& file)
      : data_(data),
        kind_(kind),
        listing_{.files = {file}, .nodes = data.nodes, .node_tags = {data.node_ids.begin(), data.node_ids.end()}} {}

  Listing list() && {
    for (const ElementBlock& block : data_.blocks) {
      if (!block.nodes.empty()) add_block(block);
    }
    for (const MemberSet& set : data_.node_sets) {
      ListedGroup& group = add_group(set);
      for (const int node : set.members) group.nodes.push_back(index_of(node, data_.nodes.size(), "node"));
    }
    if (data_.dimension == 3 && triangles_are_shells()) {
      for (std::size_t id = 0; id < is_shell_.size(); ++id) is_shell_[id] = is_shell_[id] || is_triangle(id);
    }
    for (const MemberSet& set : data_.side_sets) {
      ListedGroup& group = add_group(set);
      for (std::size_t i = 0; i < set.members.size(); ++i) add_side(group, element_of(set, i), set.sides[i]);
    }
    return std::move(listing_);
  }

 private:
  [[nodiscard]] std::int32_t index_of(int number, std::size_t count, const char* item) const {
    if (number >= 1 && static_cast<std::size_t>(number) <= count) return number - 1;
    throw InputError({listing_.files[0]}, "", fmt::format("the file refers to {} {} of {}", item, number, count),
                     "It is truncated or damaged: copy or export it again");
  }

  [[nodiscard]] std::int32_t element_of(const MemberSet& set, std::size_t i) const {
    return index_of(set.members[i], is_shell_.size(), "element");
  }

  [[nodiscard]] bool is_triangle(std::size_t id) const { return listing_.cells[id].kind.shape == CellShape::kTriangle; }

  ListedGroup& add_group(const NumberedPart& part) {
    return listing_.groups.emplace_back(ListedGroup{.name = part.name, .number = part.id});
  }

  void add_block(const ElementBlock& block) {
    const CellKind kind = kind_of_block(block, kind_, {listing_.files[0]});
    ListedGroup& group = add_group(block);
    std::vector<std::int32_t> nodes(kind.nodes);
    for (std::size_t first = 0; first < block.nodes.size(); first += nodes.size()) {
      for (std::size_t k = 0; k < nodes.size(); ++k)
        nodes[k] = index_of(block.nodes[first + k], data_.nodes.size(), "node");
      const std::int32_t id = index_of(listing_.cell_count() + 1, data_.element_ids.size(), "element");
      group.cells.push_back(id);
      listing_.add_cell(kind, {data_.element_ids[id]}, nodes);
    }
    is_shell_.resize(listing_.cells.size(),
                     kind.is_face() && lowercased(block.type).find("shell") != std::string::npos);
  }

  /// By the specification a triangle in space is a shell, whose edges are sides 3 to 5. But some programs give a plane
  /// mesh three coordinates, and still count its edges from 1.
  [[nodiscard]] bool triangles_are_shells() const {
    if (kind_ == MeshKind::kStructure || std::ranges::any_of(listing_.cells, &CellKind::is_volume, &ListedCell::kind))
      return true;
    std::vector<int> sides;
    for (const MemberSet& set : data_.side_sets) {
      for (std::size_t i = 0; i < set.members.size(); ++i) {
        const std::int32_t id = element_of(set, i);
        if (is_triangle(id) && !is_shell_[id]) sides.push_back(set.sides[i]);
      }
    }
    make_distinct(sides);
    if (sides != std::vector{3}) return sides.empty() || sides.back() > 3;
    throw InputError({listing_.files[0]}, "",
                     "the side sets name only side 3 of triangles in space, which may be the first edge or the last",
                     "Export the mesh with two coordinates, or with elements of type TRISHELL");
  }

  void add_side(ListedGroup& group, std::int32_t id, int number) {
    // Exodus's sides, in the order of sides_of.
    constexpr std::array kTetrahedronSides{1, 2, 3, 0};
    constexpr std::array kPrismSides{2, 3, 4, 0, 1};
    const ListedCell cell = listing_.cells[id];
    const std::vector<CellSide> sides = sides_of(listing_, cell);
    const int faces = is_shell_[id] ? 2 : 0;
    int side = sides.empty() ? kNone : index_of(number, faces + sides.size(), "side") - faces;
    if (side < 0) {
      group.cells.push_back(id);
      return;
    }
    if (cell.kind.is_volume())
      side = cell.kind.shape == CellShape::kPrism ? kPrismSides[side] : kTetrahedronSides[side];
    add_side_to_group(cell, sides[side], kind_, group, listing_);
  }

  const Database& data_;
  MeshKind kind_;
  Listing listing_;
  std::vector<bool> is_shell_;  // for each element: whether sides 1 and 2 are its faces
};

}  // namespace

Listing list_database(const Database& data, MeshKind kind, const std::string& file) {
  return DatabaseLister(data, kind, file).list();
}

Listing read_and_list(const ChildTask& task) { return list_database(read_database(task), task.kind, task.file); }

}  // namespace cleave::exodus
