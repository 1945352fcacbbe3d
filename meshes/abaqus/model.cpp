#include "meshes/abaqus/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "meshes/limits.hpp"
#include "meshes/reading/text.hpp"
#include "meshes/spatial_mesh.hpp"
#include "topology/core/distinct.hpp"

namespace cleave::abaqus {
namespace {

struct PlacedBlock {
  const Block* block;
  std::int32_t first_node;
  std::int32_t first_cell;
};

/// Calls `visit(index)` for each item that the run covers. False if it is a label by itself that does not exist.
template <class Visit>
bool visit_run(const TagIndex& index, LabelRun run, Visit visit) {
  bool found = false;
  index.for_each_between(run.first, run.last, [&](std::int64_t label, std::int32_t item) {
    found = true;
    if (run.step <= 1 || (label - run.first) % run.step == 0) visit(item);
  });
  return found || run.step > 0;
}

class ModelLister {
 public:
  explicit ModelLister(const Model& model) : listing_{.files = model.files, .notes = model.notes}, kind_(model.kind) {
    for (const Block& instance : model.instances) place(instance);
    place(model.assembly);
    for (const PlacedBlock& owner : placed_) {
      for (const LabelSets* sets : {&owner.block->node_sets, &owner.block->element_sets, &owner.block->surfaces}) {
        for (const auto& [key, set] : *sets) {
          if (!set.internal) list_set(set, owner);
        }
      }
    }
  }

  Listing take() && { return std::move(listing_); }

 private:
  void note_once(const ElementType& type, const std::string& note) {
    if (noted_types_.insert(lowercased(type.name)).second) listing_.notes.push_back(note);
  }

  void place(const Block& block) {
    for (const auto& [type, where] : block.types) {
      check_usable(type, kind_, where);
      if (type.role == ElementRole::kIgnored) {
        note_once(type, fmt::format("Elements of type {} are left out.", excerpt(type.name)));
      } else if (type.axisymmetric) {
        note_once(type, fmt::format("The axisymmetric elements of type {} are taken as plane.", excerpt(type.name)));
      }
    }
    const auto first_node = static_cast<std::int32_t>(listing_.nodes.size());
    placed_.push_back({&block, first_node, listing_.cell_count()});
    listing_.nodes.insert(listing_.nodes.end(), block.nodes.begin(), block.nodes.end());
    listing_.node_tags.resize(listing_.nodes.size());
    block.node_index.for_each_between(
        0, INT32_MAX, [&](std::int64_t label, std::int32_t node) { listing_.node_tags[first_node + node] = label; });
    has_volumes_ = has_volumes_ || std::ranges::any_of(block.cells, &CellKind::is_volume, &ListedCell::kind);
    std::vector<std::int32_t> nodes;
    for (const ListedCell& cell : block.cells) {
      nodes.clear();
      for (const std::int32_t label : std::span(block.cell_labels).subspan(cell.first_node, cell.kind.nodes)) {
        const std::int32_t node = block.node_index.find(label);
        if (node == kNone) refuse_missing_node(listing_.where(cell), cell.origin.tag, label);
        nodes.push_back(first_node + node);
      }
      listing_.add_cell(cell.kind, cell.origin, nodes);
    }
  }

  /// A node set, an element set and a surface may share a name, in any letter case.
  ListedGroup& group_named(const std::string& name) {
    const auto [entry, is_new] = name_to_group_.try_emplace(lowercased(name), listing_.groups.size());
    if (is_new) listing_.groups.push_back({.name = name});
    return listing_.groups[entry->second];
  }

  void list_set(const LabelSet& set, const PlacedBlock& owner) {
    ListedGroup& group = group_named(owner.block->name.empty() ? set.name : owner.block->name + '.' + set.name);
    const auto home_of = [&](LabelRun run) { return run.instance == kNone ? owner : placed_[run.instance]; };
    for (const LabelRun run : distinct(set.nodes)) {
      const PlacedBlock home = home_of(run);
      const auto add = [&](std::int32_t node) { add_member(group.nodes, home.first_node + node); };
      if (!visit_run(home.block->node_index, run, add)) ++group.undefined_members[0];
    }
    for (const auto& entry : set.elements) {
      const int part = entry.first;
      for (const LabelRun run : distinct(entry.second)) {
        const PlacedBlock home = home_of(run);
        const auto add = [&](std::int32_t cell) { add_part(group, home.first_cell + cell, part); };
        if (visit_run(home.block->cell_index, run, add) || home.block->ignored_elements.find(run.first) != kNone)
          continue;
        const int dimension = has_volumes_ ? 3 : 2;
        ++group.undefined_members[part == kWholeElements ? dimension : part == kElementNodes ? 0 : dimension - 1];
      }
    }
  }

  void add_part(ListedGroup& group, std::int32_t id, int part) {
    const ListedCell cell = listing_.cells[id];
    const auto nodes = listing_.nodes_of(cell);
    const bool has_sides = cell.kind.is_face() || cell.kind.is_volume();
    const auto faces = faces_of_cell(cell.kind.shape == CellShape::kPrism);
    const int sides = cell.kind.is_volume() ? static_cast<int>(faces.size()) : cell.kind.corners();
    if (part == kElementNodes) {
      for (const std::int32_t node : nodes) add_member(group.nodes, node);
    } else if (part == kWholeElements || !has_sides) {
      add_member(group.cells, id);
    } else if (part == kFreeSides) {
      add_member(group.boundary_of_cells, id);
    } else if (part < sides) {
      std::vector<std::int32_t> side;
      for (const int k : cell.kind.is_volume() ? faces[part] : std::array{part, (part + 1) % sides, kNone, kNone}) {
        if (k != kNone) side.push_back(nodes[k]);
      }
      add_side(group, cell, side);
    } else {
      throw InputError(listing_.where(cell), "",
                       fmt::format("the surface {} uses side {} of element {}, which has only {}", excerpt(group.name),
                                   part + 1, cell.origin.tag, sides),
                       "Correct the surface");
    }
  }

  void add_side(ListedGroup& group, const ListedCell& cell, const std::vector<std::int32_t>& corners) {
    if (kind_ == MeshKind::kStructure) {  // where a line would be taken for a member
      for (const std::int32_t node : corners) add_member(group.nodes, node);
      return;
    }
    check_listed_count(listing_.cell_count() + 1, kMaxListedCells, "elements and sides", listing_.where(cell));
    add_member(group.cells, listing_.cell_count());
    const auto count = static_cast<std::uint8_t>(corners.size());
    listing_.add_cell({static_cast<CellShape>(count), 1, count}, cell.origin, corners);
  }

  void add_member(std::vector<std::int32_t>& members, std::int32_t member) {
    if (++members_ > kMaxSetMembers)
      check_listed_count(members_, kMaxSetMembers, "members of sets", {listing_.files[0]});
    members.push_back(member);
  }

  static std::vector<LabelRun> distinct(std::vector<LabelRun> runs) {
    make_distinct(runs);
    return runs;
  }

  Listing listing_;
  MeshKind kind_;
  std::vector<PlacedBlock> placed_;  // the instances, then the assembly
  std::map<std::string, std::size_t> name_to_group_;
  std::set<std::string> noted_types_;
  bool has_volumes_ = false;
  std::int64_t members_ = 0;
};

}  // namespace

Listing list_model(const Model& model) { return ModelLister(model).take(); }

}  // namespace cleave::abaqus
