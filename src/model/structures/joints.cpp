#include <fmt/format.h>

#include <algorithm>
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <map>

#include "src/model/structures/draft.hpp"

namespace cleave::structures {
namespace {

using TreePoint = boost::geometry::model::point<double, 3, boost::geometry::cs::cartesian>;
using TreeBox = boost::geometry::model::box<TreePoint>;
using PlacedNode = std::pair<TreePoint, NodeId>;
using NodeTree = boost::geometry::index::rtree<PlacedNode, boost::geometry::index::linear<16>>;

/// How far a node may lie off a line and seem to be on it, in lengths of the line: coordinates are typed to few digits.
constexpr double kJointSlack = 1e-3;

NodeTree tree_of_used_nodes(const StructureModel& model) {
  std::vector<PlacedNode> nodes;
  for (NodeId node = 0; node < model.structure.node_count(); ++node) {
    const Vec3 at = model.structure.points[node];
    if (model.is_used[node]) nodes.emplace_back(TreePoint(at.x, at.y, at.z), node);
  }
  return NodeTree(nodes);
}

/// The nodes that lie between a line's ends and are not joined to it.
std::vector<NodeId> strangers_on(const Structure& structure, const Line& line, const NodeTree& tree) {
  const Vec3 from = structure.points[line.ends[0]];
  const Vec3 to = structure.points[line.ends[1]];
  const Vec3 span = to - from;
  const double slack = kJointSlack * norm(span);
  const TreeBox box({std::min(from.x, to.x) - slack, std::min(from.y, to.y) - slack, std::min(from.z, to.z) - slack},
                    {std::max(from.x, to.x) + slack, std::max(from.y, to.y) + slack, std::max(from.z, to.z) + slack});
  std::vector<PlacedNode> near;
  tree.query(boost::geometry::index::intersects(box), std::back_inserter(near));
  std::vector<NodeId> strangers;
  for (const auto& [place, node] : near) {
    const Vec3 offset = structure.points[node] - from;
    const double along = dot(offset, span) / dot(span, span);
    if (node == line.middle || along <= kJointSlack || along >= 1 - kJointSlack) continue;
    if (norm(offset - along * span) <= slack) strangers.push_back(node);
  }
  return strangers;
}

}  // namespace

void check_joints(Draft& draft) {
  const Structure& structure = draft.structure;
  if (draft.source == Draft::Source::kGenerated || structure.lines.empty()) return;
  const NodeTree tree = tree_of_used_nodes(draft.model);
  std::map<NodeId, const Line*> node_to_line;
  for (const Line& line : structure.lines) {
    for (const NodeId node : strangers_on(structure, line, tree)) node_to_line.emplace(node, &line);
  }
  if (node_to_line.empty()) return;
  const auto [node, line] = *node_to_line.begin();
  const std::size_t others = node_to_line.size() - 1;
  draft.warn(
      *draft.root.find("mesh"),
      fmt::format("{} lies on the member from node {} to node {}, but is not joined to it{}. To join them, split "
                  "the member at that node",
                  draft.model.describe_node(node), draft.model.node_numbers[line->ends[0]],
                  draft.model.node_numbers[line->ends[1]],
                  others == 0 ? "" : fmt::format(" (and so for {} more)", others)));
}

}  // namespace cleave::structures
