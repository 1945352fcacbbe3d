#include "meshes/reading/labeled_mesh.hpp"

#include <fmt/format.h>

#include "meshes/limits.hpp"

namespace cleave {
namespace {

[[noreturn]] void refuse_second_label(const char* item, std::int32_t label, const Location& where) {
  throw InputError(where, "", fmt::format("{} {} is defined twice", item, label),
                   "Export one mesh, in which each has a number of its own");
}

}  // namespace

void LabeledMesh::add_node(std::int32_t label, const Point3& position, const Location& where) {
  check_listed_count(std::ssize(listing_.nodes) + 1, kMaxListedNodes, "nodes", where);
  if (!nodes_.add(label, static_cast<std::int32_t>(listing_.nodes.size()))) refuse_second_label("node", label, where);
  listing_.nodes.push_back(position);
  listing_.node_tags.push_back(label);
}

std::int32_t LabeledMesh::add_cell(std::int32_t label, CellShape shape, std::span<const std::int32_t> node_labels,
                                   const Location& where) {
  CellKind kind{shape, 1, static_cast<std::uint8_t>(node_labels.size())};
  if (kind.nodes > kind.corners()) kind.order = 2;
  if (kind.is_volume() && kind_ != MeshKind::kSolid)
    refuse_solids(where, shape == CellShape::kPrism ? "prisms" : "tetrahedra", kind_);
  const std::int32_t cell = listing_.cell_count();
  check_listed_count(cell + 1, kMaxListedCells, "elements", where);
  if (!cells_.add(label, cell)) refuse_second_label("element", label, where);
  listing_.add_cell(kind, {label, where.line}, node_labels);
  return cell;
}

Listing LabeledMesh::take_listing() {
  for (const ListedCell& cell : listing_.cells) {
    for (std::int32_t& node : std::span(listing_.cell_nodes).subspan(cell.first_node, cell.kind.nodes)) {
      const std::int32_t label = node;
      node = nodes_.find(label);
      if (node == kNone) refuse_missing_node(listing_.where(cell), cell.origin.tag, label);
    }
  }
  return std::move(listing_);
}

}  // namespace cleave
