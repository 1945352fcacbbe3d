#include "meshes/abaqus/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "meshes/limits.hpp"
#include "meshes/reading/sides.hpp"
#include "meshes/reading/text.hpp"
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
    element_count_ = listing_.cell_count();
    check_not_only_user_elements();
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
      } else if (type.role == ElementRole::kUser) {
        note_once(type,
                  fmt::format("User elements of type {} are left out, so the mesh has only the ordinary elements.",
                              excerpt(type.name)));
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

  void check_not_only_user_elements() const {
    const int least = kind_ == MeshKind::kStructure ? 1 : 2;
    if (std::ranges::any_of(listing_.cells, [&](const ListedCell& cell) { return cell.kind.dimension() >= least; }))
      return;
    for (const PlacedBlock& placed : placed_) {
      for (const auto& [type, where] : placed.block->types) {
        if (type.role != ElementRole::kUser) continue;
        throw InputError(
            where, "",
            fmt::format("the mesh has only user elements, of type {}, whose shape is unknown", excerpt(type.name)),
            "Change the type to an ordinary one with the same nodes, such as CPS3 or CPS4");
      }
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
        ++group.undefined_members[dimension_of(part)];
      }
    }
  }

  [[nodiscard]] int dimension_of(int part) const {
    if (part == kElementNodes || part == kFirstEnd || part == kSecondEnd) return 0;
    return (has_volumes_ ? 3 : 2) - (part == kWholeElements ? 0 : 1);
  }

  void add_part(ListedGroup& group, std::int32_t id, int part) {
    const ListedCell cell = listing_.cells[id];
    const bool is_line = cell.kind.shape == CellShape::kLine;
    const bool is_shell = cell.kind.is_face() && (kind_ == MeshKind::kStructure || has_volumes_);
    const bool is_free = part == kFreeSides || part == kFreeEdges;
    if (part == kElementNodes) {
      for (const std::int32_t node : listing_.nodes_of(cell)) add_member(group.nodes, node);
    } else if (part == kFirstEnd || part == kSecondEnd) {
      if (!is_line) refuse_part(group, cell, fmt::format("an end of element {}, which is not a line", cell.origin.tag));
      add_member(group.nodes, listing_.nodes_of(cell)[part == kFirstEnd ? 0 : 1]);
    } else if (part == kInteriorSides || (part == kFreeEdges && is_shell)) {
      if (!shared_sides_) shared_sides_.emplace(listing_, element_count_);
      for (const CellSide& side : sides_of(listing_, cell)) {
        if (shared_sides_->contains(side) != is_free) add_side(group, cell, side);
      }
    } else if (part == kWholeElements || is_line || (is_free && is_shell)) {
      add_member(group.cells, id);
    } else if (is_free) {
      add_member(group.boundary_of_cells, id);
    } else if (const auto sides = sides_of(listing_, cell); part < std::ssize(sides)) {
      add_side(group, cell, sides[part]);
    } else {
      refuse_part(group, cell,
                  fmt::format("side {} of element {}, which has only {}", part + 1, cell.origin.tag, sides.size()));
    }
  }

  [[noreturn]] void refuse_part(const ListedGroup& group, const ListedCell& cell, const std::string& part) const {
    throw InputError(listing_.where(cell), "", fmt::format("the surface {} uses {}", excerpt(group.name), part),
                     "Correct the surface");
  }

  void add_side(ListedGroup& group, const ListedCell& cell, const CellSide& side) {
    count_member();
    add_side_to_group(cell, side, kind_, group, listing_);
  }

  void count_member() {
    if (++members_ > kMaxSetMembers)
      check_listed_count(members_, kMaxSetMembers, "members of sets", {listing_.files[0]});
  }

  void add_member(std::vector<std::int32_t>& members, std::int32_t member) {
    count_member();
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
  std::int32_t element_count_ = 0;  // the cells after these are the sides that surfaces name
  std::optional<SharedSides> shared_sides_;
  bool has_volumes_ = false;
  std::int64_t members_ = 0;
};

}  // namespace

Listing list_model(const Model& model) { return ModelLister(model).take(); }

}  // namespace cleave::abaqus
