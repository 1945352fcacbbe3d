#pragma once

#include <compare>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "meshes/abaqus/element_types.hpp"
#include "meshes/reading/listing.hpp"
#include "meshes/reading/tag_index.hpp"

namespace cleave::abaqus {

/// Labels from `first` to `last`. Kept unexpanded, since a set may be defined before its members.
struct LabelRun {
  std::int32_t instance = kNone;  // kNone: of the block that holds the set
  std::int32_t first = 0;
  std::int32_t last = 0;
  std::int32_t step = 0;  // 0 for a label that is listed by itself, and so should exist

  auto operator<=>(const LabelRun&) const = default;
};

/// Which part of its elements a set takes. 0 to 5 are their sides.
inline constexpr int kWholeElements = -1;
inline constexpr int kFreeSides = -2;  // of a shell, these are its two faces
inline constexpr int kElementNodes = -3;
inline constexpr int kFreeEdges = -4;
inline constexpr int kInteriorSides = -5;
inline constexpr int kFirstEnd = -6;  // of a line
inline constexpr int kSecondEnd = -7;

/// A node set, an element set or a surface.
struct LabelSet {
  std::string name;
  bool internal = false;
  std::vector<LabelRun> nodes;
  std::map<int, std::vector<LabelRun>> elements;  // by the part taken
};

/// By name_key.
using LabelSets = std::map<std::string, LabelSet, std::less<>>;

/// The contents of a part, an instance or the assembly. Each numbers its nodes and elements on its own.
struct Block {
  std::string name;
  std::vector<Point3> nodes;
  TagIndex node_index;
  std::vector<ListedCell> cells;
  std::vector<std::int32_t> cell_labels;  // the cells' nodes, by label
  TagIndex cell_index;
  TagIndex ignored_elements;
  std::vector<std::pair<ElementType, Location>> types;
  LabelSets node_sets;
  LabelSets element_sets;
  LabelSets surfaces;

  /// A later definition replaces an earlier one, as in Abaqus.
  void define_node(std::int32_t label, Point3 position) {
    if (node_index.add(label, static_cast<std::int32_t>(nodes.size()))) {
      nodes.push_back(position);
    } else {
      nodes[node_index.find(label)] = position;
    }
  }
};

struct Model {
  MeshKind kind = MeshKind::kPlane;
  std::vector<std::string> files;
  Block assembly;               // or all that a file without parts holds
  std::deque<Block> instances;  // placed
  std::vector<std::string> notes;
};

/// One numbering for all the blocks, with their sets as groups.
Listing list_model(const Model& model);

}  // namespace cleave::abaqus
