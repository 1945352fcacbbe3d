#include "meshes/gmsh/entity_table.hpp"

#include <algorithm>
#include <cstdlib>

namespace cleave::gmsh {

int group_number(std::int64_t physical_tag) { return static_cast<int>(std::abs(physical_tag)); }

void EntityTable::declare(DimensionAndTag entity, const std::vector<int>& physical_tags,
                          std::optional<DimensionAndTag> parent) {
  Record& record = entities_[entity];
  if (!record.is_declared) record.is_partition_border = parent && parent->first != entity.first && is_declared(*parent);
  record.is_declared = true;
  record.physical_tags.insert(record.physical_tags.end(), physical_tags.begin(), physical_tags.end());
  int& highest = dimension_to_highest_number_[entity.first];
  for (const int tag : physical_tags) highest = std::max(highest, group_number(tag));
}

std::vector<std::int32_t>& EntityTable::cells_of_group(DimensionAndTag group) {
  Record& record = entities_[group];
  if (record.physical_tags.empty()) record.physical_tags = {group.second};
  return record.cells;
}

bool EntityTable::is_declared(DimensionAndTag entity) const {
  const auto found = entities_.find(entity);
  return found != entities_.end() && found->second.is_declared;
}

bool EntityTable::name_group(DimensionAndTag group, const std::string& name) {
  // As in Gmsh, a tag of 0 means the next free one.
  if (group.second == 0) group.second = group_number(dimension_to_highest_number_[group.first] + std::int64_t{1});
  return group_to_name_.emplace(group, name).second;
}

std::vector<ListedGroup> EntityTable::groups() const {
  std::map<DimensionAndTag, std::vector<std::int32_t>> group_to_cells;
  for (const auto& [entity, record] : entities_) {
    // A border between partitions carries the groups of the surface that it cuts, though it is in none of them.
    if (record.is_partition_border) continue;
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
