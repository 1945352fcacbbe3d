#pragma once

#include <span>
#include <string>

#include "meshes/reading/listing.hpp"
#include "meshes/reading/tag_index.hpp"

namespace cleave {

/// Makes a listing of nodes and elements that go by labels, and come in any order.
class LabeledMesh {
 public:
  LabeledMesh(const std::string& file, MeshKind kind) : listing_{.files = {file}}, kind_(kind) {}

  void add_node(std::int32_t label, const Point3& position, const Location& where);
  /// Its corners come first. Gives the cell's index.
  std::int32_t add_cell(std::int32_t label, CellShape shape, std::span<const std::int32_t> node_labels,
                        const Location& where);

  // Each is kNone if there is no such label.
  [[nodiscard]] std::int32_t find_node(std::int32_t label) const { return nodes_.find(label); }
  [[nodiscard]] std::int32_t find_cell(std::int32_t label) const { return cells_.find(label); }

  /// Refuses an element whose node was never added.
  Listing take_listing();

 private:
  Listing listing_;  // with labels in place of its cells' nodes
  MeshKind kind_;
  TagIndex nodes_;
  TagIndex cells_;
};

}  // namespace cleave
