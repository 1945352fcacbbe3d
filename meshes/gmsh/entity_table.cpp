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

void EntityTable::name_group(DimensionAndTag group, const std::string& name) {
  auto& names = group_to_names_[{group.first, group_number(group.second)}];
  if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
}

std::vector<std::string> EntityTable::names_of(DimensionAndTag group) const {
  const auto found = group_to_names_.find(group);
  return found == group_to_names_.end() ? std::vector<std::string>{} : found->second;
}

std::vector<ListedGroup> EntityTable::groups() const {
  std::map<DimensionAndTag, std::vector<std::int32_t>> group_to_cells;
  for (const auto& [entity, record] : entities_) {
    // A border between partitions carries the groups of the surface that it cuts, though it is in none of them.
    if (record.is_partition_border) continue;
    for (const int tag : record.physical_tags) {
      if (tag == 0 && !record.is_declared && names_of({entity.first, 0}).empty()) continue;
      auto& cells = group_to_cells[{entity.first, group_number(tag)}];
      cells.insert(cells.end(), record.cells.begin(), record.cells.end());
    }
  }
  std::vector<ListedGroup> groups;
  groups.reserve(group_to_cells.size());
  for (auto& [group, cells] : group_to_cells) {
    const std::vector<std::string> names = names_of(group);
    const std::size_t first = groups.size();
    groups.push_back({.name = names.empty() ? "" : names[0], .number = group.second, .cells = std::move(cells)});
    // Without the number, which would then select the members twice.
    for (std::size_t i = 1; i < names.size(); ++i) groups.push_back({.name = names[i], .cells = groups[first].cells});
  }
  return groups;
}

}  // namespace cleave::gmsh
