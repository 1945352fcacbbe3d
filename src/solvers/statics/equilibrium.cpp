#include "src/solvers/statics/equilibrium.hpp"

#include <fmt/format.h>

#include "kernels/dynamics/obstacle_gap.hpp"

namespace cleave::statics {
namespace {

/// On the straight way between two points, which may lead right through a circle.
double least_gap(const Obstacle& obstacle, Vec2 from, Vec2 to) {
  const Vec2 way = to - from;
  const double along = dot(obstacle.point - from, way);
  const bool passes_center = obstacle.shape == Obstacle::Shape::kCircle && along > 0 && along < dot(way, way);
  return obstacle_gap(obstacle, passes_center ? from + along / dot(way, way) * way : to);
}

/// The undeformed place of a node that has entered an obstacle or gone through it.
std::optional<Vec2> node_in_obstacle(const StaticBody& body, const NodeField& u) {
  for (const Obstacle& obstacle : body.problem.obstacles) {
    for (NodeId node = 0; node < body.nodes.count; ++node) {
      const Vec2 place = body.position[node];
      const double allowed = smaller(0, obstacle_gap(obstacle, place + body.start[node]));
      const double rounding = 1e-14 * (norm(place) + norm(obstacle.point)) + 1e-8 * norm(u[node]);
      if (least_gap(obstacle, place + body.start[node], place + u[node]) < allowed - rounding) return place;
    }
  }
  return std::nullopt;
}

Equilibrium solve_clear_of_obstacles(const StaticBody& body, const std::vector<LoosePiece>& loose,
                                     const EquilibriumOptions& options, const Target& target) {
  Equilibrium found = solve_by_newton(body, loose, options, target);
  const auto inside = node_in_obstacle(body, found.displacement);
  if (!inside) return found;
  throw algebra::NotConverged(
      fmt::format("the node at ({:g}, {:g}) meets an obstacle, which the {} solver cannot handle", inside->x, inside->y,
                  found.solver),
      R"(Use static.solver = "relaxation" or "auto")");
}

Equilibrium solve_by_fitting_method(const StaticBody& body, const EquilibriumOptions& options, const Target& target) {
  const std::vector<LoosePiece> loose = find_loose_pieces(body);
  const bool may_relax = options.relax || options.solver == algebra::SolverKind::kAuto;
  if (const auto cause = unheld_load(body, loose, may_relax && !body.problem.obstacles.empty()))
    throw RunError(*cause, "Add a support that stops that motion");
  if (options.relax) return solve_by_relaxation(body, loose, options, target);

  if (!may_relax || body.problem.obstacles.empty()) return solve_clear_of_obstacles(body, loose, options, target);
  try {
    // Often an obstacle is there only for the impact that follows, and no contact has to be found.
    if (!unheld_load(body, loose, false)) return solve_clear_of_obstacles(body, loose, options, target);
  } catch (
      const algebra::NotConverged&) {  // NOLINT(bugprone-empty-catch): it meets an obstacle, or buckles without one
  }
  Equilibrium found = solve_by_relaxation(body, loose, options, target);
  found.choice += ", since the body needs its obstacles";
  return found;
}

}  // namespace

Equilibrium find_equilibrium(const StaticBody& body, const EquilibriumOptions& options, const Target& target) {
  Equilibrium found = solve_by_fitting_method(body, options, target);
  if (found.imbalance.fraction() > larger(options.tolerance, 1e-4)) {
    throw algebra::NotConverged(
        fmt::format("the static problem is too close to singular: round-off leaves {:.2g} of the forces "
                    "out of balance",
                    found.imbalance.fraction()),
        "Look for a part that is very slender, far softer than the rest, or barely held");
  }
  return found;
}

}  // namespace cleave::statics
