#include <fmt/format.h>

#include <algorithm>

#include "kernels/structures/line_element.hpp"
#include "src/model/structures/draft.hpp"
#include "topology/core/disjoint_sets.hpp"

namespace cleave::structures {
namespace {

/// The displacement along an axis, and the rotations about the other two.
Components out_of_plane(int axis) { return (1 << axis) | (kRotations & ~(8 << axis)); }

/// A section bends out of a plane unless one of its principal axes is normal to it.
bool bends_in_plane(const Structure& structure, const Line& line, int axis) {
  const Section& section = structure.sections[line.section];
  if (section.kind != MemberKind::kBeam || section.inertia_y == section.inertia_z) return true;
  const Axes axes = member_axes(structure.span(line), section.orientation);
  return std::abs(axes.unit[1][axis] * axes.unit[2][axis]) < 1e-9;
}

/// Whether the structure and all that acts on it lie in one plane across this axis.
bool stays_in_plane(const StructureModel& model, int axis) {
  const Structure& structure = model.structure;
  std::optional<double> level;
  for (NodeId node = 0; node < structure.node_count(); ++node) {
    if (!model.is_used[node]) continue;
    if (!level) level = structure.points[node][axis];
    if (std::abs(structure.points[node][axis] - *level) > 1e-12 * structure.size) return false;
    for (int component = 0; component < 6; ++component) {
      const bool acts = structure.loads[node][component] != 0 || structure.held_at[node][component] != 0;
      if (acts && has(out_of_plane(axis), component)) return false;
    }
  }
  const auto leaves = [&](const LineLoad& load) {
    return load[0][axis] != 0 || load[1][axis] != 0 || load[2][axis] != 0;
  };
  return std::ranges::none_of(structure.line_loads, leaves) &&
         std::ranges::all_of(structure.triangles, [](const Triangle& triangle) { return triangle.pressure == 0; }) &&
         std::ranges::all_of(structure.lines, [&](const Line& line) { return bends_in_plane(structure, line, axis); });
}

void require_torsion(const Draft& draft) {
  const auto tables = draft.root.tables("member");
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if (draft.structure.sections[k].kind != MemberKind::kBeam) continue;
    for (const char* key : {"torsion", "poisson"}) {
      if (tables[k].has(key)) continue;
      tables[k].refuse(
          fmt::format("it has no {}, which a beam needs unless the frame and its loads lie in one plane", key),
          "Add torsion (the section's torsion constant) and poisson");
    }
  }
}

/// Either may be meant, as a hinge or a doubled bar, but more often it is a slip.
void warn_of_repeats(Draft& draft, const Entry& mesh) {
  const Structure& structure = draft.structure;
  std::map<std::array<double, 3>, NodeId> places;
  for (NodeId node = 0; node < structure.node_count(); ++node) {
    if (!draft.model.is_used[node]) continue;
    const Vec3 place = (1e9 / structure.size) * (structure.points[node] - structure.points[0]);
    const auto [first, is_new] =
        places.emplace(std::array{std::round(place.x), std::round(place.y), std::round(place.z)}, node);
    if (is_new) continue;
    draft.warn(mesh, fmt::format("{} and node {} are at one place, and are not joined. Use one node if they should be",
                                 draft.model.describe_node(first->second), draft.model.node_numbers[node]));
    break;
  }
  if (draft.source != Draft::Source::kTyped) return;
  std::set<std::pair<NodeId, NodeId>> pairs;
  for (std::int32_t k = 0; k < structure.line_count(); ++k) {
    const auto [start, end] = structure.lines[k].ends;
    if (pairs.insert(std::minmax(start, end)).second) continue;
    draft.warn(mesh, fmt::format("member {} joins the same nodes as an earlier one, and both count",
                                 draft.model.line_numbers[k]));
    break;
  }
}

}  // namespace

void check_supports(Draft& draft) {
  const Structure& structure = draft.structure;
  DisjointSets pieces(structure.points.size());
  for (const Line& line : structure.lines) {
    pieces.join(line.ends[0], line.ends[1]);
    if (line.middle != kNone) pieces.join(line.ends[0], line.middle);
  }
  for (const Triangle& triangle : structure.triangles) {
    for (const int k : {1, 2}) pieces.join(triangle.corners[0], triangle.corners[k]);
  }
  std::vector<bool> is_held(structure.points.size());
  std::vector<std::int32_t> sizes(structure.points.size());
  for (NodeId node = 0; node < structure.node_count(); ++node) {
    if ((structure.held[node] & kTranslations) != 0) is_held[pieces.root(node)] = true;
    ++sizes[pieces.root(node)];
  }
  const Entry mesh = *draft.root.find("mesh");
  if (draft.source != Draft::Source::kGenerated) warn_of_repeats(draft, mesh);
  for (NodeId node = 0; node < structure.node_count(); ++node) {
    if (is_held[pieces.root(node)]) continue;
    if (draft.model.is_used[node]) {
      mesh.refuse(fmt::format("nothing holds {}: it is one of {} nodes that are joined to no support",
                              draft.model.describe_node(node), sizes[node]),
                  "Add a [[boundary]] that is pinned or fixed, or make the members share their nodes with the rest");
    }
    if (draft.source == Draft::Source::kTyped) {
      mesh.find("nodes")->refuse(fmt::format("nothing holds {}: no member has it", draft.model.describe_node(node)),
                                 "Add a line to it, or remove it. Nodes are counted from 1");
    }
  }
}

void confine_to_plane(Draft& draft) {
  Components dropped = 0;
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (!stays_in_plane(draft.model, axis)) continue;
    dropped |= out_of_plane(axis);
    axes += fmt::format("{}{}", axes.empty() ? "" : " or ", "xyz"[axis]);
  }
  if (dropped == 0) {
    require_torsion(draft);
    return;
  }
  for (Components& movable : draft.structure.movable) movable &= ~dropped;
  draft.model.notes.push_back(
      fmt::format("Neither the structure nor its loads extend along {}, so it is kept from moving that way.", axes));
}

}  // namespace cleave::structures
