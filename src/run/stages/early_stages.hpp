#pragma once

#include <atomic>

#include "kernels/dynamics/engine/state.hpp"
#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"
#include "src/solvers/heat/solve.hpp"
#include "topology/exec/launch.hpp"

// The heat and static stages, which come before [time].
namespace cleave {

/// Leaves a solver once StageWatcher::stop is set.
struct Interruption : std::exception {};

struct StageWatcher {
  std::function<void(const std::string&)> on_status;
  const std::atomic<bool>* stop = nullptr;

  /// Tells of a solver's progress, and throws Interruption if it is to stop.
  void tell(const std::string& status) const {
    if (stop != nullptr && *stop) throw Interruption();
    if (on_status) on_status(status);
  }
};

/// What those stages hand on.
struct EarlyResults {
  std::optional<Problem> problem;        // if it is not the model's: with its heat, or frozen if there is no [time]
  std::optional<dynamics::State> state;  // in equilibrium
  std::vector<StageSummary> stages;
  std::vector<std::string> warnings;
  std::vector<Usage> usage;

  [[nodiscard]] const Problem& problem_of(const Model& model) const { return problem ? *problem : model.problem; }
};

/// Solves the model's [heat] for the stages after it: its history on the clock of [time], or else its last state.
void run_heat_stage(const Model& model, const StageWatcher& watcher, const Target& target, EarlyResults& early);

/// Solves the model's [heat], and tells of its progress.
heat::Report run_heat_solver(const Model& model, const StageWatcher& watcher, const Target& target,
                             const std::function<void(const heat::State&)>& on_state);
StageSummary heat_summary(const heat::Report& report, double seconds);

/// Solves the model's [static], under the heat that `early` has.
void run_static_stage(const Model& model, const StageWatcher& watcher, const Target& target, EarlyResults& early);

/// Gives each dashpot the force that keeps its node at rest under the stress at the start.
void hold_absorbing_edges(const Model& model, const Problem& problem, const Target& target, dynamics::State& start);

void report_static_progress(const StageWatcher& watcher, std::int64_t iterations, double residual);

}  // namespace cleave
