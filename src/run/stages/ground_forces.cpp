#include <map>

#include "kernels/dynamics/heating.hpp"
#include "kernels/elements/lumped_mass.hpp"
#include "kernels/statics/static_body.hpp"
#include "src/run/stages/early_stages.hpp"
#include "src/solvers/statics/solid_equilibrium.hpp"

namespace cleave {
namespace {

/// A given displacement bears a T6's weight at its mid-side nodes, and not where the masses are lumped. Over the whole
/// body the difference cancels. Were the edge to hold its own share of it, the rest would push the body along for ever.
void spread_weight_as_stress_bears_it(const statics::StaticBody& body, statics::NodeField& forces) {
  const Problem& problem = body.problem;
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    const Vec2 weight =
        problem.inertial_density(element) * problem.thickness * problem.mesh.area(element) * xy_of(problem.gravity);
    for (int k = 0; k < 6; ++k) {
      const NodeId node = body.node_of({element, k});
      const Vec2 moved = ((k < 3 ? 0 : 1.0 / 3) - mass_share(2, k)) * weight;
      forces[node] += Vec2{body.is_held(node, 0) ? 0 : moved.x, body.is_held(node, 1) ? 0 : moved.y};
    }
  }
}

/// The elements balance a given stress only as a whole, and not node by node. So the edge bears that stress's own
/// traction, which leaves the body no net force.
void bear_initial_stress(const Model& model, const Problem& problem, dynamics::State& start) {
  std::map<NodeId, Vec3> forces;
  for (const NodalLoad& load : model.static_conditions.ground_loads)
    forces[start.nodes.of[place_of(problem, load.at)]] += load.force;
  for (const Dashpot& dashpot : problem.dashpots) {
    const Vec3 held = forces[start.nodes.of[place_of(problem, dashpot.at)]];
    problem.is_solid() ? start.solid.held.push_back(held) : start.dashpots.push_back({.held = xy_of(held)});
  }
}

}  // namespace

void hold_absorbing_edges(const Model& model, const Problem& problem, const Target& target, dynamics::State& start) {
  const bool is_preloaded =
      model.stages.statics || problem.has_initial_stress() || !problem.initial_displacement.empty();
  if (problem.dashpots.empty() || !is_preloaded) return;
  if (!model.stages.statics && problem.initial_displacement.empty()) {
    bear_initial_stress(model, problem, start);
    return;
  }
  // What goes on acting needs no holding. A load that was no part of the preload is new, and must not be undone.
  statics::StaticConditions lasting{.amplitudes = std::vector<std::optional<double>>(problem.boundaries.size())};
  for (std::size_t k = 0; k < model.boundary_names.size(); ++k) {
    const dynamics::DriveSample sample = dynamics::sample_drive(problem.boundaries[k], 0, problem.time_step);
    if (sample.active && (!model.stages.statics || model.static_conditions.amplitudes[k]))
      lasting.amplitudes[k] = sample.now;
  }
  if (model.added_mass > 0 && problem.gravity != Vec3{})
    lasting.amplitudes.back().reset();  // a frozen body has its true weight
  Problem now = problem;
  if (!now.heating.empty()) now.heating = {{0}, {temperature_change_at(problem.heating, 0)}};
  std::erase_if(now.supports,
                [&](const Support& support) { return !std::isinf(problem.boundaries[support.boundary].end); });
  const Problem frozen = statics::freeze(std::move(now), lasting);
  if (problem.is_solid()) {
    const std::vector<Vec3> unbalanced = statics::unbalanced_forces(frozen, start.solid.displacement, target);
    for (const Dashpot& dashpot : problem.dashpots)
      start.solid.held.push_back(-unbalanced[start.nodes.of[place_of(problem, dashpot.at)]]);
    return;
  }
  const statics::StaticBody body(frozen);
  statics::Imbalance imbalance;
  statics::NodeField unbalanced = body.unbalanced_forces(start.displacement, 1, imbalance);
  if (!model.stages.statics && problem.order == 2) spread_weight_as_stress_bears_it(body, unbalanced);
  for (const Dashpot& dashpot : problem.dashpots)
    start.dashpots.push_back({.held = -unbalanced[body.node_of(dashpot.at)]});
}

}  // namespace cleave
