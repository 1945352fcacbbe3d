#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/heating.hpp"
#include "outputs/readable.hpp"
#include "src/run/stages/early_stages.hpp"
#include "src/solvers/statics/equilibrium.hpp"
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

/// The motion's own start, but for the displacements. The two faces of a notch that is cut only now lie together.
dynamics::State preloaded_state(const Model& model, const statics::StaticBody& body,
                                const statics::NodeField& displacement, std::vector<std::string>& warnings) {
  const Problem& problem = model.problem;
  dynamics::State state = dynamics::initial_state(problem);
  const statics::NodeField prescribed = state.displacement;
  for (std::size_t k = 0; k < state.nodes.of.size(); ++k)
    state.displacement[state.nodes.of[k]] = displacement[body.nodes.of[k]];
  const double largest = norm(std::ranges::max(displacement, {}, [](Vec2 u) { return norm(u); }));

  std::vector<bool> is_warned(problem.boundaries.size());
  for (const Support& support : problem.supports) {
    if (!support.is_displacement ||
        !dynamics::sample_drive(problem.boundaries[support.boundary], 0, problem.time_step).active)
      continue;
    const NodeId node = state.nodes.of[nodes_per_element(problem.order) * support.at.element + support.at.node];
    const double held = prescribed[node][support.component];
    const double preloaded = std::exchange(state.displacement[node][support.component], held);
    if (std::abs(held - preloaded) <= 1e-6 * largest || is_warned[support.boundary]) continue;
    is_warned[support.boundary] = true;
    const Vec2 place = problem.mesh.node_position(support.at.element, support.at.node);
    warnings.push_back(fmt::format(
        "boundary \"{}\" overrules the preload's displacement of {:g} at ({:g}, {:g}) with {:g}, which strains the "
        "elements there at once. To hold the nodes where the preload leaves them, use velocity_{} = 0.",
        model.boundary_names[support.boundary], preloaded, place.x, place.y, held, "xy"[support.component]));
  }
  return state;
}

/// The static stage is elastic. Where that passes a yield stress, only a run in time can find what follows.
void check_yield(const Model& model, const statics::StaticBody& body, const statics::NodeField& u,
                 std::vector<std::string>& warnings) {
  const std::vector<ElementId> yielding = yielding_elements(
      model.problem, [&](ElementNode at) { return u[body.node_of(at)]; },
      temperature_change_at(body.problem.heating, 0));
  if (yielding.empty()) return;
  const Vec2 place = model.problem.mesh.centroid(yielding.front());
  const std::string cause =
      fmt::format("[static] takes {} as elastic, but its stress passes the yield surface in {}, as at ({:g}, {:g})",
                  bulk_catalog()[model.problem.material_of(yielding.front()).law.kind].name,
                  readable_count(std::ssize(yielding), "element"), place.x, place.y);
  const char* const cure = "For a plastic equilibrium, raise the load slowly in [time], with model.local_damping";
  if (!model.stages.time) throw RunError(cause, cure);
  warnings.push_back(fmt::format("{}. They flow at once as [time] begins. {}.", cause, cure));
}

}  // namespace

void report_static_progress(const StageWatcher& watcher, std::int64_t iterations, double residual) {
  watcher.tell(fmt::format("static: {}, {:.1e} out of balance", readable_count(iterations, "iteration"), residual));
}

void run_static_stage(const Model& model, const StageWatcher& watcher, const Target& target, EarlyResults& early) {
  const Stopwatch watch;
  Problem frozen = statics::freeze(model.problem, model.static_conditions);
  if (model.heat) frozen.heating = {{0}, {temperature_change_at(early.problem_of(model).heating, 0)}};
  const statics::StaticBody body(frozen);
  statics::Equilibrium found = statics::find_equilibrium(body, equilibrium_options(model, watcher), target);
  if (found.spin_share > larger(1e-6, 10 * model.static_settings.tolerance)) {
    early.warnings.push_back(
        fmt::format("the loads on a piece that is free to move balance only before it deforms. {:.2g} of them is left "
                    "over, and would set it moving. Add a support that stops that.",
                    found.spin_share));
  }
  check_yield(model, body, found.displacement, early.warnings);
  if (model.stages.time) {
    early.state = preloaded_state(model, body, found.displacement, early.warnings);
  } else {
    early.state = dynamics::initial_state(frozen);
    early.state->displacement = std::move(found.displacement);
    early.problem = std::move(frozen);
  }
  early.state->contact.forces = std::move(found.contact_forces);
  early.stages.push_back(
      {"static", found.solver, found.choice, found.iterations, found.imbalance.fraction(), watch.seconds()});
  early.usage.push_back(std::move(found.usage));
}

}  // namespace cleave
