#include "src/run/outset.hpp"

#include "src/input/remarks.hpp"
#include "src/results/temperatures.hpp"
#include "src/run/stages/memory_need.hpp"
#include "src/run/stages/stepping_ranks.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {

Outset set_out(const Model& model, std::optional<SavedSimulation> saved, Target wish, const StageWatcher& watcher) {
  wish.ranks = stepping_ranks(model, wish);
  const Target target = resolve_target(std::move(wish));
  if (!model.stages.mechanics())
    throw InputError({model.name}, "", "a case of [heat] alone has no motion to step", "Add [time] or [static]");
  require_memory(memory_need(model, target), target);

  const ThreadLimit threads(target.threads);
  EarlyResults early;
  if (model.heat) run_heat_stage(model, watcher, target, early);
  if (model.stages.statics && !saved) run_static_stage(model, watcher, target, early);
  fold_alike(early.warnings);

  const Problem& problem = early.problem_of(model);
  if (!saved) {
    saved = {{model.output.history_interval, {}, early.stages, early.warnings},
             early.state ? std::move(*early.state) : dynamics::initial_state(problem)};
    hold_absorbing_edges(model, problem, target, saved->state);
  }
  // Only the stages that were solved here have taken any time.
  for (std::size_t k = 0; k < saved->record.stages.size(); ++k)
    saved->record.stages[k].seconds = k < early.stages.size() ? early.stages[k].seconds : 0;

  Outset outset{.target = target,
                .start = std::move(*saved),
                .usage = std::move(early.usage),
                .at_probes = heating_at_probes(model, problem.heating),
                .least_energy = least_energy(problem)};
  outset.problem = std::move(early.problem);
  return outset;
}

}  // namespace cleave
