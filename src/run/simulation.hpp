#pragma once

#include <future>
#include <memory>
#include <optional>

#include "kernels/dynamics/backends/substeps.hpp"
#include "src/results/crack_tally.hpp"
#include "src/run/cadence.hpp"
#include "src/run/outset.hpp"

namespace cleave {

/// What a measured step finds as it starts.
struct Reading {
  Step step = 0;
  HistoryRow row;
  std::vector<ProbeReading> probes;
};

/// A frame, and the hash of the state that it shows.
struct HashedFrame {
  Frame frame;
  std::string state_hash;
  Unconverged unconverged;  // of the steps that led there
};

/// A model in motion: it steps, measures, and keeps the energy ledger. It writes no file and decides nothing by the
/// clock, and no bit of it depends on how its steps are grouped into calls.
///
/// One thread at a time may call it, and that may be any thread. Several can run at once, of one model too.
///
/// Step n finds the forces at u(n), and only they give the velocity and the ledger at that time. So a reading or a
/// frame of step n comes from taking step n. The model's last step is taken for that alone.
///
/// Where ranks share the steps, each has one, with a hollow model. All make the same calls, and ask for the futures'
/// results in the same order. Frames and states are then the ranks' parts, and only the first has readings.
class Simulation {
 public:
  /// `model` must outlive it.
  Simulation(const Model& model, Outset outset);
  // These two throw as set_out does.
  explicit Simulation(const Model& model, const Target& wish = {}, const StageWatcher& watcher = {})
      : Simulation(model, set_out(model, std::nullopt, wish, watcher)) {}
  Simulation(const Model& model, SavedSimulation saved, const Target& wish = {}, const StageWatcher& watcher = {})
      : Simulation(model, set_out(model, std::move(saved), wish, watcher)) {}
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// Takes that many steps, but stops before the model's last. Steps on the history's interval are measured.
  void advance(Step steps);
  /// Takes one step and measures it, which changes no bit of the motion or of later rows.
  const Reading& advance_measured();
  /// The same, with the frame of that step. The future is deferred, so the thread that asks for it does the work. It
  /// must not outlive the simulation.
  std::future<Frame> advance_observed();
  /// The same for a step that is to be the last, after which it frees the device's memory. Only queries may follow.
  std::future<HashedFrame> finish();
  /// The future is deferred too.
  std::future<SavedSimulation> save();

  /// The next step to be taken.
  [[nodiscard]] Step step() const { return step_; }
  [[nodiscard]] double time() const { return step_ * problem_.time_step; }
  /// True once only the model's last step is left, or after an instability.
  [[nodiscard]] bool is_at_end() const { return step_ >= model_.steps || instability_.has_value(); }
  /// About `steps`, but ending at a row of the history if one is near. A GPU records each length of a run of steps
  /// anew, so it is quicker when it sees few.
  [[nodiscard]] Step even_stretch(Step steps) const;
  /// What shows that it has gone unstable, if it has. It then takes no more steps.
  [[nodiscard]] const std::optional<std::string>& instability() const { return instability_; }
  /// Whether that is an element which no step is short enough for.
  [[nodiscard]] bool has_collapsed() const { return has_collapsed_; }

  /// The rows that this object has measured: those on the history's interval, the last, and one that is unstable.
  [[nodiscard]] const std::vector<HistoryRow>& history() const { return history_; }
  /// Of the last step that was measured.
  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] const SimulationRecord& record() const { return record_; }
  /// A warning for each bound of the ledger that a row breaks. `rows` may begin before this object did.
  [[nodiscard]] std::vector<std::string> ledger_warnings(const std::vector<HistoryRow>& rows) const;

  [[nodiscard]] const Model& model() const { return model_; }
  /// The model's, with its heat.
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// That of the last frame that was built: the same, or a rank's part of it.
  [[nodiscard]] const Problem& shown_problem() const { return shown_part_ ? *shown_part_ : problem_; }
  [[nodiscard]] Peers peers() const { return peers_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] int colors() const { return colors_; }
  /// Into how many parts distorted elements have cut each step.
  [[nodiscard]] int substeps() const { return substeps_; }
  /// Of each stage.
  [[nodiscard]] std::vector<Usage> usage() const;
  /// The time spent on copying frames from the device.
  [[nodiscard]] double snapshot_seconds() const { return snapshot_seconds_; }

 private:
  std::future<dynamics::Observation> observe(bool may_be_a_row);
  Frame frame_of(dynamics::Observation observation);
  void take_events(bool may_be_a_row = true);
  void enter(const dynamics::Measurement& measurement, bool may_be_a_row);
  void warn_of_overload();
  void note_collapse(const Problem& problem);

  const Model& model_;
  Target target_;
  std::optional<Problem> own_problem_;
  const Problem& problem_;
  Peers peers_;
  std::shared_ptr<const Problem> shown_part_;
  std::vector<Usage> usage_;
  Heating at_probes_;
  SimulationRecord record_;
  double least_energy_;
  Cadence rows_;
  CrackTally tally_;
  std::unique_ptr<dynamics::SubsteppedEngine> engine_;
  int colors_ = 0;
  int substeps_ = 1;
  Step step_ = 0;
  double snapshot_seconds_ = 0;
  Reading reading_;
  std::vector<HistoryRow> history_;
  std::optional<std::string> instability_;
  bool has_collapsed_ = false;
};

}  // namespace cleave
