#include "meshes/gmsh/model.hpp"

#include <algorithm>
#include <map>

#include "meshes/gmsh/element_types.hpp"
#include "meshes/limits.hpp"
#include "meshes/reading/tag_index.hpp"

namespace cleave::gmsh {
namespace {

/// The positions of the keys, from the lowest key to the highest.
template <class Key>
std::vector<std::int32_t> sorted_order(const std::vector<Key>& keys) {
  std::vector<std::int32_t> order(keys.size());
  for (std::int32_t i = 0; i < std::ssize(order); ++i) order[i] = i;
  if (!std::ranges::is_sorted(keys)) std::ranges::stable_sort(order, {}, [&](std::int32_t i) { return keys[i]; });
  return order;
}

TagIndex list_nodes(const Sdk& sdk, Listing& listing) {
  const Nodes nodes = sdk.nodes();
  TagIndex index;
  listing.nodes.reserve(nodes.tags.size());
  for (const std::size_t i : sorted_order(nodes.tags)) {
    index.add(static_cast<std::int64_t>(nodes.tags[i]), static_cast<std::int32_t>(listing.nodes.size()));
    listing.node_tags.push_back(static_cast<std::int64_t>(nodes.tags[i]));
    listing.nodes.push_back({nodes.coordinates[3 * i], nodes.coordinates[3 * i + 1], nodes.coordinates[3 * i + 2]});
  }
  return index;
}

void list_block(const ElementBlock& block, MeshKind mesh_kind, const TagIndex& node_index, Listing& listing) {
  const Location file{listing.files[0]};
  const CellKind kind = cell_kind(block.type, mesh_kind, file);
  CLEAVE_EXPECT(block.node_tags.size() == block.tags.size() * kind.nodes);
  check_listed_count(std::ssize(listing.cells) + std::ssize(block.tags), kMaxListedCells, "elements", file);
  std::vector<std::int32_t> nodes(kind.nodes);
  for (std::size_t i = 0; i < block.tags.size(); ++i) {
    const auto tag = static_cast<std::int64_t>(block.tags[i]);
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      const auto node = static_cast<std::int64_t>(block.node_tags[i * kind.nodes + k]);
      nodes[k] = node_index.find(node);
      if (nodes[k] == kNone) refuse_missing_node(file, tag, node);
    }
    listing.add_cell(kind, {tag}, nodes);
  }
}

/// Gmsh returns them entity by entity.
void sort_cells(Listing& listing) {
  std::vector<std::int64_t> tags(listing.cells.size());
  std::ranges::transform(listing.cells, tags.begin(), [](const ListedCell& cell) { return cell.origin.tag; });
  if (std::ranges::is_sorted(tags)) return;
  std::vector<ListedCell> sorted;
  sorted.reserve(tags.size());
  std::vector<std::int32_t> old_to_new(tags.size());
  for (const std::int32_t cell : sorted_order(tags)) {
    old_to_new[cell] = static_cast<std::int32_t>(sorted.size());
    sorted.push_back(listing.cells[cell]);
  }
  listing.cells = std::move(sorted);
  for (ListedGroup& group : listing.groups) {
    for (std::int32_t& cell : group.cells) cell = old_to_new[cell];
  }
}

}  // namespace

Listing list_model(const Sdk& sdk, const std::vector<Entity>& entities, MeshKind kind, const std::string& file) {
  Listing listing{.files = {file}};
  const TagIndex node_index = list_nodes(sdk, listing);
  std::map<std::pair<int, int>, std::vector<std::int32_t>> group_to_cells;  // by dimension and tag
  for (const Entity entity : entities) {
    const std::int32_t first = listing.cell_count();
    for (const ElementBlock& block : sdk.elements(entity)) list_block(block, kind, node_index, listing);
    // A border between partitions carries the groups of the surface that it cuts, though it is in none of them.
    const auto parent = sdk.parent(entity);
    if (parent && parent->dimension != entity.dimension) continue;
    for (const int tag : sdk.physical_tags(entity)) {
      auto& cells = group_to_cells[{entity.dimension, std::abs(tag)}];  // the sign is an orientation
      for (std::int32_t cell = first; cell < listing.cell_count(); ++cell) cells.push_back(cell);
    }
  }
  for (auto& [key, cells] : group_to_cells) {
    const auto [dimension, tag] = key;
    listing.groups.push_back({.name = sdk.physical_name({dimension, tag}), .number = tag, .cells = std::move(cells)});
  }
  sort_cells(listing);
  return listing;
}

}  // namespace cleave::gmsh
