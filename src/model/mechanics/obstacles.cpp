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
  Vec3 position;  // at the start
  double mass = 0;
  double element_size = 0;
};

std::vector<Node> starting_nodes(const Draft& draft) {
  const Problem& problem = draft.problem;
  std::vector<Node> nodes(draft.nodes.count);
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    for (int k = 0; k < nodes_per_element(problem); ++k) {
      Node& node = nodes[draft.node_of({element, k})];
      node.position = position_of(problem, {element, k}) + draft.displacement_of({element, k});
      node.mass += draft.lumped_mass({element, k});
      node.element_size = width_of(problem, element);
    }
  }
  return nodes;
}

bool covers(const Draft& draft, const std::vector<Node>& nodes, Vec3 point) {
  for (ElementId element = 0; element < draft.problem.element_count(); ++element) {
    const auto corner = [&](int k) { return nodes[draft.node_of({element, k})].position - point; };
    // The size of the part that the point cuts off at that side, roughly.
    const auto part_at = [&](int side) {
      const auto end = [&](int k) { return corner(side_node(draft.problem, side, k)); };
      return draft.problem.is_solid() ? dot(cross(end(0), end(1)), end(2)) : cross(end(0), end(1)).z;
    };
    int side = 0;
    while (side < corners_per_element(draft.problem) && part_at(side) >= 0) ++side;
    if (side == corners_per_element(draft.problem)) return true;
  }
  return false;
}

/// Whether a cylinder's axis passes through the body's surface.
bool pierces(const Draft& draft, const std::vector<Node>& nodes, const Obstacle& cylinder) {
  return std::ranges::any_of(draft.problem.facets.list, [&](const Facet& facet) {
    if (facet.interior()) return false;
    const auto corner = [&](int k) {
      return nodes[draft.node_of({facet.element[0], side_node(draft.problem, facet.side[0], k % 3)})].position -
             cylinder.point;
    };
    const auto turn = [&](int k) { return dot(cross(corner(k), corner(k + 1)), cylinder.normal); };
    return std::min({turn(0), turn(1), turn(2)}) >= 0 && turn(0) + turn(1) + turn(2) > 0;
  });
}

void check_start(Draft& draft, const Entry& table, const Obstacle& obstacle, const std::vector<Node>& nodes) {
  const bool is_wall = obstacle.shape == Obstacle::Shape::kWall;
  const std::string shape = table.find("shape")->text();
  const Node deepest =
      std::ranges::min(nodes, {}, [&](const Node& node) { return obstacle_gap(obstacle, node.position); });
  const double depth = -obstacle_gap(obstacle, deepest.position);
  // The allowance is for a body that is drawn to touch, with rounded coordinates.
  if (depth > 1e-6 * deepest.element_size) {
    table.refuse(fmt::format("the body starts inside this obstacle: its node at {} is {:g} deep",
                             draft.place(deepest.position), depth),
                 is_wall ? "Move the wall back, and check that its normal points toward the body"
                         : fmt::format("Move the {} away, or make it smaller", shape));
  }
  if (!is_wall && covers(draft, nodes, obstacle.point)) {
    table.refuse(fmt::format("the body starts inside this obstacle: the {} lies within an element", shape),
                 "Move it off the body");
  }
  if (!is_wall && obstacle.normal != Vec3{} && pierces(draft, nodes, obstacle))
    table.refuse("the body starts inside this obstacle: its axis passes through the body", "Move it off the body");
  if (!is_wall && obstacle.radius < 1.5 * deepest.element_size / draft.problem.order) {
    draft.warn(table, fmt::format("the {} is small beside the nearest elements, and only nodes touch it, so it may "
                                  "pass between them. Use a finer mesh there",
                                  shape));
  }
}

void check_mass(const Draft& draft, const Entry& entry, const Obstacle& obstacle, const std::vector<Node>& nodes) {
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
               fmt::format("Use a mass of {:.3g} or more, or a finer mesh{}", 1.01 * least,
                           draft.problem.is_solid() ? "" : ", and check model.thickness"));
}

Vec3 read_direction(const Draft& draft, const Entry& table, const char* key, const char* cure) {
  const Vec3 direction = draft.vector(table, key, "[0, 1]");
  const double length = norm(direction);
  if (!kPositive.holds(length))
    table.find(key)->refuse("it has no direction",
                            fmt::format("{}, as in {}", cure, draft.dimension() == 3 ? "[0, 0, 1]" : "[0, 1]"));
  return {direction.x / length, direction.y / length, direction.z / length};
}

Obstacle read_shape(const Draft& draft, const Entry& table) {
  using Words = std::vector<std::string>;
  const std::string shape =
      table.require("shape", "\"wall\"")
          .choice(draft.problem.is_solid() ? Words{"wall", "sphere", "cylinder"} : Words{"wall", "circle"});
  if (shape == "wall")
    return {.point = draft.vector(table, "point", "[0, 0]"),
            .normal = read_direction(draft, table, "normal", "Point it toward the body")};
  return {.shape = Obstacle::Shape::kRound,
          .point = draft.vector(table, "center", "[0, 0.01]"),
          .normal = shape == "cylinder" ? read_direction(draft, table, "axis", "Point it along the cylinder") : Vec3{},
          .radius = table.require("radius", "0.005").number(kPositive)};
}

Obstacle read_obstacle(Draft& draft, const Entry& table) {
  Obstacle obstacle = read_shape(draft, table);
  obstacle.velocity = draft.vector_or_zero(table, "velocity");
  obstacle.friction = table.get_or("friction", 0.0).number(kNotNegative);
  if (const auto mass = table.find("mass")) {
    obstacle.mass =
        mass->number({kPositive.low, kPositive.high, "Use a positive mass, or none to prescribe the motion"});
    draft.require_thickness(*mass);
  }
  if (const auto amplitude = table.find("amplitude")) {
    if (obstacle.mass > 0) amplitude->refuse("an obstacle with a mass moves freely", "Remove amplitude or mass");
    if (obstacle.velocity == Vec3{}) amplitude->refuse("it scales a velocity of zero", "Add a velocity, or remove it");
    obstacle.amplitude = read_drive(draft, table).amplitude;
  }
  table.refuse_unread("a " + table.find("shape")->text());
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
    if (obstacle.mass > 0) check_mass(draft, *table.find("mass"), obstacle, nodes);
  }
}

}  // namespace cleave
