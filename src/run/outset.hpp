#pragma once

#include <optional>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/results/ledger.hpp"
#include "src/run/stages/early_stages.hpp"

namespace cleave {

/// What a simulation has found before the step that it is about to take.
struct SimulationRecord {
  double history_interval = 0;
  Ledger ledger;
  std::vector<StageSummary> stages;   // those before [time]
  std::vector<std::string> warnings;  // of those stages
};

/// All that a simulation of the same model needs to go on, on any device.
struct SavedSimulation {
  SimulationRecord record;
  dynamics::State state;
};

/// What a simulation starts from. Making it is the last thing that needs the whole body in one place.
struct Outset {
  Target target;
  std::optional<Problem> problem;  // as in EarlyResults
  SavedSimulation start;
  std::vector<Usage> usage;  // of the stages before [time]
  Heating at_probes;
  double least_energy = 0;
  dynamics::StartStepping start_stepping = dynamics::make_engine;
};

/// Solves the model's [heat] and [static], or goes on from what was `saved`. That has the preload but no temperatures,
/// so [heat] is solved again. Throws InputError, RunError, or Interruption if `watcher` asks to stop.
Outset set_out(const Model& model, std::optional<SavedSimulation> saved, Target wish, const StageWatcher& watcher = {});

}  // namespace cleave
