#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/heating.hpp"
#include "kernels/solids/bulk.hpp"
#include "outputs/readable.hpp"
#include "src/run/stages/early_stages.hpp"
#include "src/solvers/statics/equilibrium.hpp"
#include "src/solvers/statics/solid_equilibrium.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave {
namespace {

statics::EquilibriumOptions equilibrium_options(const Model& model, const StageWatcher& watcher) {
  const StaticSettings& settings = model.static_settings;
  statics::EquilibriumOptions options{.relax = settings.solver == "relaxation",
                                      .viscous = settings.viscous,
                                      .tolerance = settings.tolerance,
                                      .most_iterations = settings.max_iterations,
                                      .repeatable = model.stages.time};
  if (!options.relax)
    options.solver = static_cast<algebra::SolverKind>(std::ranges::find(algebra::kSolverNames, settings.solver) -
                                                      algebra::kSolverNames.begin());
  options.on_progress = [&watcher](std::int64_t iterations, double residual) {
    report_static_progress(watcher, iterations, residual);
  };
  return options;
}

/// Gives the motion's own start its displacements, from those at the static stage's `nodes`. The two faces of a notch
/// that is cut only now lie together. `start` is `state`, or its solid part.
template <class Vector>
void preload(const Model& model, const Labels& nodes, const std::vector<Vector>& displacement,
             const dynamics::State& state, auto& start, std::vector<std::string>& warnings) {
  const Problem& problem = model.problem;
  const std::vector<Vector> prescribed = start.displacement;
  for (std::size_t k = 0; k < state.nodes.of.size(); ++k)
    start.displacement[state.nodes.of[k]] = displacement[nodes.of[k]];

  const double largest = norm(std::ranges::max(displacement, {}, [](Vector u) { return norm(u); }));
  std::vector<bool> is_warned(problem.boundaries.size());
  for (const Support& support : problem.supports) {
    if (!support.is_displacement ||
        !dynamics::sample_drive(problem.boundaries[support.boundary], 0, problem.time_step).active)
      continue;
    const NodeId node = state.nodes.of[place_of(problem, support.at)];
    const double held = prescribed[node][support.component];
    const double preloaded = std::exchange(start.displacement[node][support.component], held);
    if (std::abs(held - preloaded) <= 1e-6 * largest || is_warned[support.boundary]) continue;
    is_warned[support.boundary] = true;
    warnings.push_back(
        fmt::format("boundary \"{}\" overrules the preload's displacement of {:g} at {} with {:g}, which strains the "
                    "elements there at once. To hold the nodes where the preload leaves them, use velocity_{} = 0.",
                    model.boundary_names[support.boundary], preloaded,
                    place_text(problem, position_of(problem, support.at)), held, "xyz"[support.component]));
  }
}

/// The static stage is elastic. Where that passes a yield stress, only a run in time can find what follows.
void check_yield(const Model& model, const std::vector<ElementId>& yielding, std::vector<std::string>& warnings) {
  if (yielding.empty()) return;
  const std::string cause =
      fmt::format("[static] takes {} as elastic, but its stress passes the yield surface in {}, as at {}",
                  bulk_catalog()[model.problem.material_of(yielding.front()).law.kind].name,
                  readable_count(std::ssize(yielding), "element"),
                  place_text(model.problem, centroid_of(model.problem, yielding.front())));
  const char* const cure = "For a plastic equilibrium, raise the load slowly in [time], with model.local_damping";
  if (!model.stages.time) throw RunError(cause, cure);
  warnings.push_back(fmt::format("{}. They flow at once as [time] begins. {}.", cause, cure));
}

void find_plane_equilibrium(const Model& model, const Problem& frozen, const statics::EquilibriumOptions& options,
                            const Target& target, EarlyResults& early) {
  const statics::StaticBody body(frozen);
  statics::Equilibrium found = statics::find_equilibrium(body, options, target);
  if (found.spin_share > larger(1e-6, 10 * model.static_settings.tolerance)) {
    early.warnings.push_back(
        fmt::format("the loads on a piece that is free to move balance only before it deforms. {:.2g} of them is left "
                    "over, and would set it moving. Add a support that stops that.",
                    found.spin_share));
  }
  const auto displacement = [&](ElementNode at) { return found.displacement[body.node_of(at)]; };
  check_yield(model, yielding_elements(model.problem, displacement, temperature_change_at(frozen.heating, 0)),
              early.warnings);

  dynamics::State& start = early.state.emplace(dynamics::initial_state(model.stages.time ? model.problem : frozen));
  if (model.stages.time) {
    preload(model, body.nodes, found.displacement, start, start, early.warnings);
  } else {
    start.displacement = std::move(found.displacement);
  }
  start.contact.forces = std::move(found.contact_forces);
  early.stages.push_back({"static", found.solver, found.choice, found.iterations, found.imbalance.fraction()});
  early.usage.push_back(std::move(found.usage));
}

void find_solid_equilibrium(const Model& model, const Problem& frozen, const statics::EquilibriumOptions& options,
                            const Target& target, EarlyResults& early) {
  statics::SolidEquilibrium found = statics::relax_solid(frozen, options, target);
  const std::vector<double> temperature_change = temperature_change_at(frozen.heating, 0);
  check_yield(model,
              solids::yielding_elements(model.problem,
                                        {found.state.nodes.of, found.state.solid.displacement, temperature_change}),
              early.warnings);

  if (model.stages.time) {
    dynamics::State& start = early.state.emplace(dynamics::initial_state(model.problem));
    preload(model, found.state.nodes, found.state.solid.displacement, start, start.solid, early.warnings);
    start.solid.contact_forces = std::move(found.state.solid.contact_forces);
  } else {
    early.state = std::move(found.state);
  }
  early.stages.push_back({"static", "relaxation", "dynamic relaxation with kinetic damping", found.iterations,
                          found.imbalance.fraction()});
  early.usage.push_back(std::move(found.usage));
}

}  // namespace

void report_static_progress(const StageWatcher& watcher, std::int64_t iterations, double residual) {
  watcher.tell(fmt::format("static: {}, {:.1e} out of balance", readable_count(iterations, "iteration"), residual));
}

void run_static_stage(const Model& model, const StageWatcher& watcher, const Target& target, EarlyResults& early) {
  const Stopwatch watch;
  Problem frozen = statics::freeze(model.problem, model.static_conditions);
  if (model.heat)
    frozen.heating = {{0}, {temperature_change_at(early.problem_of(model).heating, 0)}, model.heat->initial};
  (frozen.is_solid() ? find_solid_equilibrium : find_plane_equilibrium)(
      model, frozen, equilibrium_options(model, watcher), target, early);
  early.stages.back().seconds = watch.seconds();
  if (!model.stages.time) early.problem = std::move(frozen);
}

}  // namespace cleave
