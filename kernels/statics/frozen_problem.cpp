#include "kernels/statics/frozen_problem.hpp"

#include "kernels/dynamics/engine/state.hpp"
#include "topology/core/errors.hpp"

namespace cleave::statics {

Problem freeze(Problem problem, const StaticConditions& conditions) {
  CLEAVE_EXPECT(conditions.amplitudes.size() == problem.boundaries.size() && problem.heating.times.size() <= 1);
  for (const FacetId facet : conditions.late_notches) problem.facet_to_law[facet] = kUnbreakable;
  const auto is_idle = [&](const auto& action) { return !conditions.amplitudes[action.boundary]; };
  const auto amplitude = [&](const auto& action) { return conditions.amplitudes[action.boundary].value_or(0); };
  std::erase_if(problem.loads, is_idle);
  std::erase_if(problem.pressures, is_idle);
  std::erase_if(problem.supports, is_idle);
  for (NodalLoad& load : problem.loads) load.force = amplitude(load) * load.force;
  for (PressureLoad& load : problem.pressures) {
    for (double& pressure : load.pressure) pressure *= amplitude(load);
  }

  const Labels nodes = label_nodes(problem, notched_facets(problem));
  const std::vector<Vec3> initial = dynamics::evaluate_fields<Vec3>(problem, nodes, problem.initial_displacement);
  // Supports that share a component agree on its motion but may not on its place; the first has it, as in a step.
  std::vector<std::array<std::optional<double>, 3>> places(nodes.count);
  for (Support& support : problem.supports) {
    const NodeId node = nodes.of[place_of(problem, support.at)];
    std::optional<double>& place = places[node][support.component];
    support.value =
        place.value_or(support.is_displacement ? amplitude(support) * support.value : initial[node][support.component]);
    support.is_displacement = true;
    place = support.value;
  }

  problem.boundaries.assign(problem.boundaries.size(), {});
  problem.initial_velocity.clear();
  problem.damping = problem.local_damping = 0;
  problem.viscosity = {};
  problem.may_yield = false;
  problem.scaled_density.clear();
  problem.dashpots.clear();
  problem.crack_pressures.clear();
  problem.loads.insert(problem.loads.end(), conditions.ground_loads.begin(), conditions.ground_loads.end());
  for (Obstacle& obstacle : problem.obstacles) {
    obstacle.velocity = {};
    obstacle.amplitude = nullptr;
    obstacle.mass = 0;
  }
  return problem;
}

}  // namespace cleave::statics
