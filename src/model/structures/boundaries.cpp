#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "src/model/structures/draft.hpp"
#include "topology/core/distinct.hpp"

namespace cleave::structures {
namespace {

constexpr std::array kSupportKeys{"displacement_x", "displacement_y", "displacement_z",
                                  "rotation_x",     "rotation_y",     "rotation_z"};

NodeId nearest_node(Draft& draft, const Entry& at) {
  const Structure& structure = draft.structure;
  const Vec3 target = read_vector(at, "[4, 0, 3]");
  const auto distance = [&](NodeId node) { return norm(structure.points[node] - target); };
  NodeId nearest = kNone;
  std::vector<NodeId> ties;
  for (NodeId node = 0; node < structure.node_count(); ++node) {
    if (!draft.model.is_used[node]) continue;
    if (nearest == kNone || distance(node) < distance(nearest)) {
      nearest = node;
      ties.clear();
    } else if (distance(node) == distance(nearest)) {
      ties.push_back(node);
    }
  }
  if (distance(nearest) > 1e-3 * structure.size) {
    draft.warn(at, fmt::format("no node is there, so it acts on the nearest, {}", draft.model.describe_node(nearest)));
  } else if (!ties.empty()) {
    draft.warn(at, fmt::format("it acts on {} and not on {}, which is not joined to it",
                               draft.model.describe_node(nearest), draft.model.describe_node(ties[0])));
  }
  return nearest;
}

/// Among the nodes that members have.
std::vector<NodeId> select_nodes(Draft& draft, const Entry& table) {
  if (const auto at = table.find("at")) return {nearest_node(draft, *at)};
  std::vector<NodeId> nodes;
  const auto on = table.find("on");
  if (on) {
    for (const Group* group : draft.groups->match(*on, {0, 1, 2})) {
      nodes.insert(nodes.end(), group->points.begin(), group->points.end());
      for (const ElementId item : group->elements)
        std::ranges::copy(draft.nodes_of(group->dimension, item), std::back_inserter(nodes));
    }
    make_distinct(nodes);
  } else {
    nodes.resize(draft.structure.points.size());
    std::iota(nodes.begin(), nodes.end(), 0);
  }
  if (const auto where = table.find("where")) {
    const Expression test(*where, Variables::kPosition);
    std::erase_if(nodes, [&](NodeId node) { return test.at(sample_at(draft.structure.points[node])) == 0; });
  }
  const auto is_loose = [&](NodeId node) { return !draft.model.is_used[node]; };
  if (const auto loose = std::ranges::find_if(nodes, is_loose); loose != nodes.end() && on &&
                                                                draft.source == Draft::Source::kFile &&
                                                                (table.has("force") || table.has("moment"))) {
    on->refuse(
        fmt::format("nothing holds {}, which it loads: no member has that node", draft.model.describe_node(*loose)),
        "Select its line or triangle in a [[member]]");
  }
  std::erase_if(nodes, is_loose);
  if (nodes.empty()) draft.refuse_empty_selection(table, "node of a member");
  return nodes;
}

class BoundaryReader {
 public:
  BoundaryReader(Draft& draft, const Entry& table, Boundary& boundary)
      : draft_(draft), structure_(draft.structure), table_(table), boundary_(boundary) {}

  void read() {
    for (const char* rival : {"on", "where"}) static_cast<void>(table_.one_of({rival, "at"}));
    const auto has_key = [&](const char* key) { return table_.has(key); };
    if (std::ranges::any_of(kSupportKeys, has_key) ||
        std::ranges::any_of(std::array{"fixed", "pinned", "force", "moment"}, has_key)) {
      nodes_ = select_nodes(draft_, table_);
      boundary_.center = middle_of(structure_.points, nodes_);
    }
    read_supports();
    for (const char* key : {"force", "moment"}) {
      if (const auto entry = table_.find(key)) add_node_loads(*entry, key == std::string_view("moment"));
    }
    if (const auto entry = table_.find("line_load")) add_line_loads(*entry);
    if (const auto entry = table_.find("traction")) add_traction(*entry);
    if (const auto entry = table_.find("pressure")) add_pressure(*entry);
    if (!acts_) {
      table_.refuse("it has no support and no load",
                    "Add fixed, pinned, a displacement or a rotation, force, moment, line_load, traction or pressure");
    }
  }

 private:
  void hold(const Entry& entry, NodeId node, int component, double value) {
    acts_ = true;
    if (!has(structure_.movable[node], component)) return;
    double& held_at = structure_.held_at[node][component];
    if (has(structure_.held[node], component)) {
      if (std::abs(held_at - value) <= 1e-12 * (component < 3 ? structure_.size : 1)) return;
      entry.refuse(fmt::format("it holds {} of {} at {:g}, which is already held at {:g}", kSupportKeys[component],
                               draft_.model.describe_node(node), value, held_at),
                   "Give each component one value, or narrow a selection");
    }
    held_at = value;
    structure_.held[node] |= 1 << component;
    boundary_.holds.push_back({node, component});
  }

  void read_supports() {
    for (const auto& [key, count] : {std::pair{"fixed", 6}, std::pair{"pinned", 3}}) {
      const auto entry = table_.find(key);
      if (!entry || !entry->flag()) continue;
      for (const NodeId node : nodes_) {
        for (int component = 0; component < count; ++component) hold(*entry, node, component, 0);
      }
    }
    for (int component = 0; component < 6; ++component) {
      const auto entry = table_.find(kSupportKeys[component]);
      if (!entry) continue;
      const Expression value(*entry, Variables::kPosition);
      if (std::ranges::none_of(nodes_, [&](NodeId node) { return has(structure_.movable[node], component); }))
        entry->refuse("no selected node is on a beam, and only those turn", "Remove it");
      for (const NodeId node : nodes_) hold(*entry, node, component, value.at(sample_at(structure_.points[node])));
    }
  }

  void add_to_node(NodeId node, const Six& load) {
    acts_ = true;
    structure_.loads[node] += load;
    boundary_.load += about(boundary_.center, structure_.points[node], load);
  }

  void add_node_loads(const Entry& entry, bool is_moment) {
    const auto value_at = read_vector_field(entry, "[0, 0, -1000]");
    Vec3 total{};
    for (const NodeId node : nodes_) {
      if (is_moment && (structure_.movable[node] & kRotations) == 0) {
        entry.refuse(fmt::format("{} is on no beam, so nothing there takes a moment", draft_.model.describe_node(node)),
                     "Select nodes of beams, or use a pair of forces");
      }
      const Vec3 value = value_at(structure_.points[node]);
      add_to_node(node, is_moment ? Six{{}, value} : Six{value});
      total += value;
    }
    if (nodes_.size() > 1)
      draft_.note(entry, fmt::format("it acts on each of {} nodes, {} in all", nodes_.size(), shown(total)));
  }

  /// The members among the selected lines or triangles.
  std::vector<std::int32_t> select_members(const Entry& load, int dimension) {
    if (table_.has("at")) load.refuse("it acts on members, and at picks a node", "Select with on or where");
    std::vector<std::int32_t> members;
    std::vector<NodeId> nodes;
    for (const std::int32_t item : draft_.select(table_, dimension)) {
      const std::size_t before = members.size();
      if (dimension == 1) {
        std::ranges::copy(draft_.line_to_members[item], std::back_inserter(members));
      } else if (draft_.triangle_to_member[item] != kNone) {
        members.push_back(draft_.triangle_to_member[item]);
      }
      if (members.size() > before) {
        std::ranges::copy(draft_.nodes_of(dimension, item), std::back_inserter(nodes));
      } else if (table_.has("on")) {
        load.refuse(fmt::format("the selected {} at {} is no member", dimension == 1 ? "line" : "triangle",
                                shown(middle_of(structure_.points, draft_.nodes_of(dimension, item)))),
                    "Select it in a [[member]], or load its nodes with force");
      }
    }
    if (members.empty()) draft_.refuse_empty_selection(table_, dimension == 1 ? "cable, truss or beam" : "membrane");
    make_distinct(nodes);
    if (nodes_.empty() && !acts_) boundary_.center = middle_of(structure_.points, nodes);
    acts_ = true;
    return members;
  }

  void add_line_loads(const Entry& entry) {
    const auto members = select_members(entry, 1);
    boundary_.load += draft_.add_line_loads(entry, members, boundary_.center);
  }

  void add_traction(const Entry& entry) {
    const auto traction_at = read_vector_field(entry, "[0, 0, -500]");
    for (const std::int32_t member : select_members(entry, 2)) {
      const auto& corners = structure_.triangles[member].corners;
      const double area = norm(area_vector(structure_.points, corners));
      const Vec3 share = (area / 3) * traction_at(middle_of(structure_.points, corners));
      for (const NodeId node : corners) add_to_node(node, {share});
    }
  }

  void add_pressure(const Entry& entry) {
    const Expression pressure(entry, Variables::kPosition);
    const auto members = select_members(entry, 2);
    require_one_facing(entry, members);
    for (const std::int32_t member : members) {
      Triangle& triangle = structure_.triangles[member];
      const double value = pressure.at(sample_at(middle_of(structure_.points, triangle.corners)));
      triangle.pressure += value;
      boundary_.pressures.push_back({member, value});
    }
  }

  /// Neighbors that face one way run along their common side in opposite directions.
  void require_one_facing(const Entry& entry, const std::vector<std::int32_t>& members) const {
    std::vector<std::pair<NodeId, NodeId>> sides;
    for (const std::int32_t member : members) {
      const auto& corners = structure_.triangles[member].corners;
      for (int k = 0; k < 3; ++k) sides.emplace_back(corners[k], corners[next_corner(k)]);
    }
    std::ranges::sort(sides);
    const auto twice = std::ranges::adjacent_find(sides);
    if (twice == sides.end()) return;
    entry.refuse(fmt::format("the triangles on the side from {} to {} face opposite ways",
                             draft_.model.describe_node(twice->first), draft_.model.describe_node(twice->second)),
                 "Reverse one surface (in Gmsh: ReverseMesh), or give each its own pressure");
  }

  Draft& draft_;
  Structure& structure_;
  const Entry& table_;
  Boundary& boundary_;
  std::vector<NodeId> nodes_;
  bool acts_ = false;
};

}  // namespace

void read_supports_and_loads(Draft& draft) {
  const auto names = draft.names.claim(draft.root, "boundary", [](const Entry& table) {
    const auto on = table.find("on");
    return on ? plain_group_name(*on) : std::nullopt;
  });
  auto& boundaries = draft.model.boundaries;
  for (const Entry& table : draft.root.tables("boundary")) {
    boundaries.push_back({names[boundaries.size()]});
    BoundaryReader(draft, table, boundaries.back()).read();
  }
}

void check_loads(Draft& draft) {
  const Structure& structure = draft.structure;
  if (std::ranges::any_of(structure.sections, [](const Section& section) { return section.prestress != 0; }) ||
      std::ranges::any_of(structure.triangles, [](const Triangle& triangle) { return triangle.pressure != 0; }) ||
      std::ranges::any_of(structure.line_loads, [](const LineLoad& load) { return load != LineLoad{}; }))
    return;
  std::string cause = ". Add a force, a line_load or a prestress";
  for (NodeId node = structure.node_count() - 1; node >= 0; --node) {
    for (int component = 0; component < 6; ++component) {
      if (structure.held_at[node][component] != 0) return;
      if (structure.loads[node][component] == 0) continue;
      if (!has(structure.held[node], component)) return;
      cause = fmt::format(": its loads act only where supports hold it, as at {}. Load another node",
                          draft.model.describe_node(node));
    }
  }
  draft.warn(*draft.root.find("static"), "nothing loads the structure" + cause);
}

}  // namespace cleave::structures
