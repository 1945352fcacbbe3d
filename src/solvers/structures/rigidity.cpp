#include "src/solvers/structures/rigidity.hpp"

#include <algorithm>
#include <cmath>

#include "topology/core/buckets.hpp"
#include "topology/core/disjoint_sets.hpp"

namespace cleave::structures {
namespace {

/// The span of the reactions that can act on one rigid body.
class Reactions {
 public:
  [[nodiscard]] bool hold_it() const { return basis_.size() == 6; }

  /// True if this is the one that completes them.
  bool add(Six reaction) {
    if (hold_it()) return false;
    for (const Six& unit : basis_) reaction += scaled(-product(unit, reaction), unit);
    const double length = std::sqrt(product(reaction, reaction));
    if (length > 1e-6) basis_.push_back(scaled(1 / length, reaction));
    return hold_it();
  }

 private:
  static double product(const Six& a, const Six& b) { return dot(a.linear, b.linear) + dot(a.angular, b.angular); }
  static Six scaled(double factor, const Six& a) { return {factor * a.linear, factor * a.angular}; }

  std::vector<Six> basis_;  // orthonormal
};

}  // namespace

bool is_plainly_rigid(const Structure& structure) {
  DisjointSets bodies(structure.points.size());
  std::vector<bool> follows_its_bar(structure.points.size());
  for (const Line& line : structure.lines) {
    if (structure.kind(line) == MemberKind::kBeam) bodies.join(line.ends[0], line.ends[1]);
    if (line.middle != kNone) follows_its_bar[line.middle] = true;
  }
  std::vector<Reactions> reactions(structure.points.size());
  std::vector<NodeId> held;  // bodies, by their roots
  const auto restrain = [&](NodeId node, const Six& reaction) {
    const NodeId body = bodies.root(node);
    const Vec3 arm = (1 / structure.size) * (structure.points[node] - structure.points[body]);
    if (reactions[body].add(about({}, arm, reaction))) held.push_back(body);
  };
  std::size_t body_count = 0;
  for (NodeId node = 0; node < structure.node_count(); ++node) {
    body_count += bodies.root(node) == node ? 1 : 0;
    for (int component = 0; component < 6; ++component) {
      Six reaction;
      reaction[component] = 1;
      if (follows_its_bar[node] || !has(structure.unknown(node), component)) restrain(node, reaction);
    }
  }
  // Cables may go slack, so only trusses pass a hold on.
  const auto body_to_trusses = sort_into_buckets<const Line*>(structure.points.size(), [&](auto put) {
    for (const Line& line : structure.lines) {
      if (structure.kind(line) != MemberKind::kTruss) continue;
      for (const NodeId node : line.ends) put(bodies.root(node), &line);
    }
  });
  for (std::size_t next = 0; next < held.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
    for (const Line* truss : body_to_trusses[held[next]]) {
      const Vec3 span = structure.span(*truss);
      for (const NodeId node : truss->ends) restrain(node, {(1 / norm(span)) * span});
    }
  }
  return held.size() == body_count;
}

}  // namespace cleave::structures
