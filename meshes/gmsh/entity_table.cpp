#include "meshes/gmsh/entity_table.hpp"

#include <cstdlib>

namespace cleave::gmsh {

int group_number(std::int64_t physical_tag) { return static_cast<int>(std::abs(physical_tag)); }

void EntityTable::declare(DimensionAndTag entity, const std::vector<int>& physical_tags,
                          std::optional<DimensionAndTag> parent) {
  Record& record = entities_[entity];
  if (!record.is_declared) record.parent = parent;
  record.is_declared = true;
  record.physical_tags.insert(record.physical_tags.end(), physical_tags.begin(), physical_tags.end());
}

bool EntityTable::is_declared(DimensionAndTag entity) const {
  const auto found = entities_.find(entity);
  return found != entities_.end() && found->second.is_declared;
}

void EntityTable::name_group(DimensionAndTag group, const std::string& name) {
  // As in Gmsh, a name belongs to the first group of its dimension that takes it, and a group keeps its first name.
  if (name.empty() || names_in_use_.contains({group.first, name})) return;
  if (group_to_name_.emplace(group, name).second) names_in_use_.emplace(group.first, name);
}

std::vector<ListedGroup> EntityTable::groups() const {
  std::map<DimensionAndTag, std::vector<std::int32_t>> group_to_cells;
  for (const auto& [entity, record] : entities_) {
    // A border between partitions carries the groups of the surface that it cuts, though it is in none of them.
    if (record.parent && record.parent->first != entity.first && is_declared(*record.parent)) continue;
    for (const int tag : record.physical_tags) {
      auto& cells = group_to_cells[{entity.first, group_number(tag)}];
      cells.insert(cells.end(), record.cells.begin(), record.cells.end());
    }
  }
  std::vector<ListedGroup> groups;
  groups.reserve(group_to_cells.size());
  for (auto& [group, cells] : group_to_cells) {
    const auto named = group_to_name_.find(group);
    groups.push_back({.name = named == group_to_name_.end() ? "" : named->second,
                      .number = group.second,
                      .cells = std::move(cells)});
  }
  return groups;
}

}  // namespace cleave::gmsh
