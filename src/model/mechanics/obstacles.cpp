#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/obstacle_gap.hpp"
#include "src/model/amplitude.hpp"

namespace cleave {
namespace {

/// An obstacle keeps its velocity through a step and takes the impulse afterwards, which is stable only if it
/// outweighs what it hits.
constexpr double kLeastMassInNodes = 10;

struct Node {
  Vec2 position;  // at the start
  double mass = 0;
  double element_size = 0;
};

std::vector<Node> starting_nodes(const Draft& draft) {
  const Problem& problem = draft.problem;
  std::vector<Node> nodes(draft.nodes.count);
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    for (int k = 0; k < nodes_per_element(problem.order); ++k) {
      Node& node = nodes[draft.node_of({element, k})];
      node.position = problem.mesh.node_position(element, k) + draft.displacement_of({element, k});
      node.mass += draft.lumped_mass({element, k});
      node.element_size = std::sqrt(problem.mesh.area(element));
    }
  }
  return nodes;
}

bool covers(const Draft& draft, const std::vector<Node>& nodes, Vec2 point) {
  for (ElementId element = 0; element < draft.problem.mesh.element_count(); ++element) {
    const auto corner = [&](int k) { return nodes[draft.node_of({element, k})].position - point; };
    if (cross(corner(0), corner(1)) >= 0 && cross(corner(1), corner(2)) >= 0 && cross(corner(2), corner(0)) >= 0)
      return true;
  }
  return false;
}

void check_start(Draft& draft, const Entry& table, const Obstacle& obstacle, const std::vector<Node>& nodes) {
  const bool is_wall = obstacle.shape == Obstacle::Shape::kWall;
  const Node deepest =
      std::ranges::min(nodes, {}, [&](const Node& node) { return obstacle_gap(obstacle, node.position); });
  const double depth = -obstacle_gap(obstacle, deepest.position);
  // The allowance is for a body that is drawn to touch, with rounded coordinates.
  if (depth > 1e-6 * deepest.element_size) {
    table.refuse(fmt::format("the body starts inside this obstacle: its node at ({:g}, {:g}) is {:g} deep",
                             deepest.position.x, deepest.position.y, depth),
                 is_wall ? "Move the wall back, and check that its normal points toward the body"
                         : "Move the circle away, or make it smaller");
  }
  if (!is_wall && covers(draft, nodes, obstacle.point)) {
    table.refuse("the body starts inside this obstacle: the circle lies within an element", "Move it off the body");
  }
  if (!is_wall && obstacle.radius < 1.5 * deepest.element_size / draft.problem.order) {
    draft.warn(table,
               "the circle is small beside the nearest elements, and only nodes touch it, so it may pass between them. "
               "Use a finer mesh there");
  }
}

void check_mass(const Entry& entry, const Obstacle& obstacle, const std::vector<Node>& nodes) {
  double heaviest = 0;
  double least_gap = std::numeric_limits<double>::infinity();
  for (const Node& node : nodes) {
    heaviest = larger(heaviest, node.mass);
    least_gap = smaller(least_gap, obstacle_gap(obstacle, node.position));
  }
  double touched = 0;  // a flat wall meets a whole edge at once
  for (const Node& node : nodes) {
    if (obstacle_gap(obstacle, node.position) <= least_gap + 0.01 * node.element_size) touched += node.mass;
  }
  // Its force is guessed from the last step's, which is stable from three times the mass it touches.
  const double least = larger(kLeastMassInNodes * heaviest, 4 * touched);
  if (obstacle.mass >= least) return;
  entry.refuse(fmt::format("{:g} is too light: an obstacle must outweigh the nodes that it touches", obstacle.mass),
               fmt::format("Use a mass of {:.3g} or more, or a finer mesh, and check model.thickness", 1.01 * least));
}

Obstacle read_shape(const Entry& table) {
  if (table.require("shape", "\"wall\"").choice({"wall", "circle"}) == "circle") {
    return {.shape = Obstacle::Shape::kRound,
            .point = table.require("center", "[0, 0.01]").vector(),
            .radius = table.require("radius", "0.005").number(kPositive)};
  }
  const Vec2 point = table.require("point", "[0, 0]").vector();
  const Entry entry = table.require("normal", "[0, 1]");
  const Vec2 normal = entry.vector();
  const double length = norm(normal);
  if (!kPositive.holds(length)) entry.refuse("it has no direction", "Point it toward the body, as in [0, 1]");
  return {.shape = Obstacle::Shape::kWall, .point = point, .normal = {normal.x / length, normal.y / length}};
}

Obstacle read_obstacle(Draft& draft, const Entry& table) {
  Obstacle obstacle = read_shape(table);
  obstacle.velocity = table.vector_or_zero("velocity");
  obstacle.friction = table.get_or("friction", 0.0).number(kNotNegative);
  if (const auto mass = table.find("mass")) {
    obstacle.mass =
        mass->number({kPositive.low, kPositive.high, "Use a positive mass, or none to prescribe the motion"});
    draft.require_thickness(*mass);
  }
  if (const auto amplitude = table.find("amplitude")) {
    if (obstacle.mass > 0) amplitude->refuse("an obstacle with a mass moves freely", "Remove amplitude or mass");
    if (obstacle.velocity == Vec2{}) amplitude->refuse("it scales a velocity of zero", "Add a velocity, or remove it");
    obstacle.amplitude = read_drive(draft, table).amplitude;
  }
  table.refuse_unread(obstacle.shape == Obstacle::Shape::kWall ? "a wall" : "a circle");
  return obstacle;
}

}  // namespace

void read_obstacles(Draft& draft) {
  const auto tables = draft.root.tables("obstacle");
  if (tables.empty()) return;
  if (std::ssize(tables) > kMaxObstacles) {
    tables[kMaxObstacles].refuse(fmt::format("there are {} obstacles", tables.size()),
                                 fmt::format("Use at most {}", kMaxObstacles));
  }
  draft.model.obstacle_names = draft.names.claim(draft.root, "obstacle");
  const auto nodes = starting_nodes(draft);
  for (const Entry& table : tables) {
    const Obstacle& obstacle = draft.problem.obstacles.emplace_back(read_obstacle(draft, table));
    check_start(draft, table, obstacle, nodes);
    if (obstacle.mass > 0) check_mass(*table.find("mass"), obstacle, nodes);
  }
}

}  // namespace cleave
