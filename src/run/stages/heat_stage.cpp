#include <fmt/format.h>

#include "outputs/readable.hpp"
#include "src/run/stages/early_stages.hpp"
#include "src/run/stages/memory_need.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave {

heat::Report run_heat_solver(const Model& model, const StageWatcher& watcher, const Target& target,
                             const std::function<void(const heat::State&)>& on_state) {
  const heat::Problem& heat = model.heat.value();
  std::string status = "heat: solving";
  const auto watch_state = [&](const heat::State& state) {
    on_state(state);
    if (heat.is_steady()) return true;
    status = fmt::format("heat: step {} of {}, t = {:.3g}", readable_count(state.step), readable_count(heat.steps),
                         state.time);
    watcher.tell(status);
    return true;
  };
  return heat::solve(heat, target, {watch_state, [&] { watcher.tell(status); }});
}

StageSummary heat_summary(const heat::Report& report, double seconds) {
  std::string choice = report.choice;
  if (report.picard_iterations > 0)
    choice += fmt::format("; {} of Picard's iterations", readable_count(report.picard_iterations));
  return {"heat", std::string(algebra::solver_name(report.solver)), choice, report.iterations, 0, seconds};
}

void run_heat_stage(const Model& model, const StageWatcher& watcher, const Target& target, EarlyResults& early) {
  const Stopwatch watch;
  const heat::Problem& heat = model.heat.value();
  Heating& heating = early.problem.emplace(model.problem).heating;
  heating.initial = heat.initial;
  const bool is_replayed = model.stages.time && !heat.is_steady();
  const Step stride = replay_stride(heat);
  heat::Report report = run_heat_solver(model, watcher, target, [&](const heat::State& state) {
    if (state.step != heat.steps && (!is_replayed || state.step % stride != 0)) return;
    heating.times.push_back(is_replayed ? state.time / heat.end * (model.steps * model.problem.time_step) : 0);
    std::vector<double>& temperature_change =
        heating.temperature_change.emplace_back(state.temperature.begin(), state.temperature.end());
    for (std::size_t site = 0; site < temperature_change.size(); ++site) temperature_change[site] -= heat.initial[site];
  });
  early.stages.push_back(heat_summary(report, watch.seconds()));
  early.warnings = std::move(report.warnings);
  if (is_replayed && stride > 1) {
    early.warnings.push_back(
        fmt::format("to save memory, only one heat step in {} is replayed, with straight lines between.", stride));
  }
  early.usage.push_back(std::move(report.usage));
}

}  // namespace cleave
