#pragma once

#include "src/run/recorded_run.hpp"
#include "src/run/steering.hpp"

namespace cleave {

/// A run that a script steps, looks at and steers. No bit of it depends on when the script looks, or on how it groups
/// the steps. It writes no checkpoint, since the case alone would not go on as the script does.
///
/// Only taking step n gives the reading and the frame of that time, so a look takes it early. An amplitude that is set
/// at step n therefore acts from step n + 1, whether or not anyone has looked.
class SteeredRun {
 public:
  /// Without `may_show_frames`, a look copies no state. Throws as Simulation does.
  SteeredRun(Model model, RunOptions options, bool may_show_frames);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Step step() const { return step_; }

  /// Stops early at the model's end, or when told to. These and the next three throw RunError if it goes unstable.
  void advance(std::int64_t steps);
  const Reading& reading();
  const std::vector<HistoryRow>& history();
  const Frame& frame();

  /// Throws InputError.
  void set_amplitude(const std::string& name, double amplitude);

  /// Ends it where it stands. Only queries may follow. It has a result even if this throws for an instability.
  void finish();
  [[nodiscard]] const std::optional<RunResult>& result() const { return result_; }

 private:
  void look();
  void check_stability();

  Model model_;
  Steering steering_;
  std::function<void(const std::string&)> on_warning_;
  RecordedRun run_;
  bool may_show_frames_;
  bool is_steered_ = false;
  Step step_ = 0;
  std::vector<std::pair<std::size_t, double>> coming_amplitudes_;
  std::shared_future<Frame> frame_;
  std::optional<RunResult> result_;
};

}  // namespace cleave
