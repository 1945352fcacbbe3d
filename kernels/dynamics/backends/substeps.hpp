#pragma once

#include "kernels/dynamics/backends/make_engine.hpp"

namespace cleave::dynamics {

/// An engine that stays stable as elements distort. The problem's step remains the clock of the run, but each is taken
/// as several shorter ones once an element needs that. Their number only grows. It depends on the state alone, and not
/// on how the steps are grouped into calls.
///
/// Where no law allows large strains, it passes every call straight on.
class SubsteppedEngine {
 public:
  static constexpr int kMostSubsteps = 64;

  /// `stable_step` is that of the undeformed body.
  SubsteppedEngine(const Problem& problem, double stable_step, const State& start, Target target,
                   StartStepping start_stepping = make_engine);

  // As in Stepping. `advance` stops early at a collapse.
  [[nodiscard]] Step step() const { return engine_->step() / substeps_.count; }
  void advance(Step steps);
  void advance_measured();
  std::future<Observation> advance_observed();
  std::future<State> state();
  Events take_events();
  [[nodiscard]] int colors() const { return engine_->colors(); }
  [[nodiscard]] double snapshot_seconds() const { return earlier_snapshot_seconds_ + engine_->snapshot_seconds(); }
  Usage& usage() { return engine_->usage(); }

  [[nodiscard]] int substeps() const { return substeps_.count; }
  /// An element that is too distorted even for the most substeps, or kNone.
  [[nodiscard]] ElementId collapsed() const { return collapsed_; }

 private:
  void start_engine(State state);
  void finish_step();
  void check_distortion();
  void cut_steps_into(int substeps);
  void collect_events();

  const Problem& problem_;
  Target target_;
  StartStepping start_stepping_;
  double stable_step_;
  double undeformed_stiffness_;  // 0 if nothing is to be checked
  Substepping substeps_;
  bool drops_next_row_ = false;  // it was measured only to find the offsets
  ElementId collapsed_ = kNone;
  std::shared_ptr<Problem> finer_;  // with the shorter step. The futures keep it alive
  std::unique_ptr<Stepping> engine_;
  Events events_;
  double earlier_snapshot_seconds_ = 0;
};

}  // namespace cleave::dynamics
