#include "src/solvers/statics/fictitious_problem.hpp"

namespace cleave::statics {
namespace {

/// To four levels an octave, so that like elements have the same mass. The offset keeps round numbers off the edges.
double rounded_up(double value) {
  int exponent = 0;
  const double fraction = std::frexp(0.97 * value, &exponent);
  return std::ldexp(std::ceil(8 * fraction) / 8, exponent);
}

}  // namespace

Problem with_fictitious_masses(const StaticBody& body) {
  Problem problem = body.problem;
  for (const StaticElement& element : body.elements)
    problem.scaled_density.push_back(rounded_up(stiffness_density(element)));
  problem.laws.clear();
  problem.facet_strength.clear();
  for (std::int16_t& law : problem.facet_to_law) law = law == kNotch ? kNotch : kUnbreakable;
  problem.probes.clear();

  NodeField weight(body.nodes.count);
  for (NodeId node = 0; node < body.nodes.count; ++node) weight[node] = body.mass[node] * xy_of(problem.gravity);
  add_node_loads(body, weight, problem);
  problem.gravity = {};
  return problem;
}

void add_node_loads(const StaticBody& body, const NodeField& forces, Problem& problem) {
  const auto boundary = static_cast<int>(problem.boundaries.size());
  problem.boundaries.emplace_back();
  std::vector<bool> is_done(body.nodes.count);
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    for (int k = 0; k < nodes_per_element(problem.order); ++k) {
      const NodeId node = body.node_of({element, k});
      if (!is_done[node] && forces[node] != Vec2{0, 0})
        problem.loads.push_back({{element, k}, boundary, in_space(forces[node])});
      is_done[node] = true;
    }
  }
}

Step steps_to_move_supports(const StaticBody& body) {
  // A wave crosses about a third of a node spacing in a step, so this strains the body by a percent or two.
  constexpr double kSpacingsPerStep = 0.005;
  const Problem& problem = body.problem;
  double steps = 0;
  for (const Support& support : problem.supports) {
    const double spacing = std::sqrt(problem.mesh.area(support.at.element)) / problem.order;
    const double way = std::abs(support.value - body.start[body.node_of(support.at)][support.component]);
    steps = larger(steps, way / (kSpacingsPerStep * spacing));
  }
  // Contact holds an overlap that it starts with, so however short the way, it must not be jumped.
  constexpr double kFewestWithContact = 50;
  if (steps > 0 && problem.contact.is_on()) steps = larger(steps, kFewestWithContact);
  return static_cast<Step>(smaller(steps, 1e6));
}

}  // namespace cleave::statics
