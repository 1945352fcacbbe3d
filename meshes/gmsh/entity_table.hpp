#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Names an entity, or a physical group. Each dimension has tags of its own.
using DimensionAndTag = std::pair<int, int>;

/// A .msh file puts its elements on entities (points, curves, surfaces and volumes), and its entities in physical
/// groups. This gathers those facts in whatever order the file gives them, and makes the groups.
class EntityTable {
 public:
  /// `parent` is the entity that this one was cut from, if the mesh is partitioned.
  void declare(DimensionAndTag entity, const std::vector<int>& physical_tags = {},
               std::optional<DimensionAndTag> parent = {});
  [[nodiscard]] bool is_declared(DimensionAndTag entity) const;

  /// A group may have several names, and a name several groups.
  void name_group(DimensionAndTag group, const std::string& name);

  /// The entity's cells in the listing, for the caller to add to. The reference stays valid.
  std::vector<std::int32_t>& cells_of(DimensionAndTag entity) { return entities_[entity].cells; }
  /// The same for version 2, whose elements name their own group. Each group stands as an entity. There, a tag
  /// of 0 means no group, unless the file gives it a name.
  std::vector<std::int32_t>& cells_of_group(DimensionAndTag group);

  /// By dimension, and then by tag.
  [[nodiscard]] std::vector<ListedGroup> groups() const;

 private:
  struct Record {
    bool is_declared = false;
    bool is_partition_border = false;
    std::vector<int> physical_tags;
    std::vector<std::int32_t> cells;
  };

  [[nodiscard]] std::vector<std::string> names_of(DimensionAndTag group) const;

  std::map<DimensionAndTag, Record> entities_;
  std::map<DimensionAndTag, std::vector<std::string>> group_to_names_;
};

/// The sign of a physical tag is an orientation, and no part of the group's number.
int group_number(std::int64_t physical_tag);

}  // namespace cleave::gmsh
