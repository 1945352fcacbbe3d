#pragma once

#include "src/run/pacer.hpp"
#include "src/run/recorder.hpp"

namespace cleave {

/// A simulation with its recorder: it writes the frames and checkpoints that fall due, and tells of its progress.
class RecordedRun {
 public:
  using DealOut = std::function<void(Outset&)>;

  /// Starts or resumes. `model` must outlive it, and have mechanics. Throws as set_out does.
  RecordedRun(const Model& model, RunOptions options, const DealOut& deal_out = {});
  /// That of a rank other than the first, which has been dealt its part.
  RecordedRun(const Model& model, Outset outset, RunOptions options);

  /// Steps until `end` is the next step, unless the model ends first, goes unstable, or is told to stop.
  void advance_to(Step end);
  /// Takes one step, which must not be the model's last, and measures it. Gives its frame if that is wanted.
  std::shared_future<Frame> advance_measured(bool wants_frame);
  /// Ends it where it stands, and writes the closing files.
  RunResult finish();
  /// Throws WentUnstable if it has gone unstable.
  void require_stability() const;
  /// For a caller that shows the result's frame even if the run was unstable.
  void keep_frames_whole() { recorder_->keep_frames_whole(); }

  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }

 private:
  void start(const DealOut& deal_out);
  void resume(const DealOut& deal_out);
  void simulate(std::optional<SavedSimulation> saved, const DealOut& deal_out);
  void write_checkpoint_if_due(const Stretch& stretch);
  void tell_warnings();
  void tell_progress() const;

  const Model& model_;
  RunOptions options_;
  std::optional<Simulation> simulation_;
  std::optional<Recorder> recorder_;
  Pacer pacer_;
  Step first_step_ = 0;
  std::size_t warnings_told_ = 0;
};

}  // namespace cleave
