#pragma once

#include "outputs/result_folder.hpp"
#include "src/results/spare_frame.hpp"
#include "src/run/background_queue.hpp"
#include "src/run/checkpoint.hpp"
#include "src/run/run.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave {

/// Gathers what a simulation finds into a RunResult, and writes it to a result folder if there is one. Files are
/// written on a background thread. The simulation must outlive it.
///
/// Where ranks share the simulation, each has one and makes the same calls. Only the first has a folder, and the others
/// help it to write. That is done between the steps, since only one thread may talk to other ranks.
class Recorder {
 public:
  /// For a simulation at its start. `folder` must be empty of results.
  Recorder(Simulation& simulation, std::optional<ResultFolder> folder, const Stopwatch& since_start);
  /// For one that goes on from the folder's checkpoint. Whatever was written after that checkpoint is dropped.
  Recorder(Simulation& simulation, ResultFolder folder, const FolderRecord& written, const Stopwatch& since_start);

  /// The steps that the case wants a frame or a checkpoint of. There are none without a folder.
  [[nodiscard]] const Cadence& frames() const { return frames_; }
  [[nodiscard]] const Cadence& checkpoints() const { return checkpoints_; }

  /// Takes the rows that the simulation has measured since the last call.
  void add_history();
  /// Has the simulation take one step, since that is what gives the frame.
  void add_frame() {
    add_frame([this] { return simulation_.advance_observed(); });
  }
  /// `observe` gives the frame of the step that is due, once there is room for it.
  void add_frame(const std::function<std::future<Frame>()>& observe);
  void write_checkpoint() { write_checkpoint(threads_beside_stepping()); }
  /// An unstable run ends with its last frame. Unless this is called, that keeps only what the closing files need.
  void keep_frames_whole() { keeps_frames_whole_ = true; }

  /// Ends the simulation where it stands, and writes the closing files. An unstable one gets no checkpoint.
  RunResult finish(const RunOptions& options);

 private:
  void begin();
  template <class Task>
  void post(Task task, std::int64_t bytes = 0);
  void write_frame(const Frame& frame);
  std::int64_t make_room_for_snapshot();
  [[nodiscard]] bool is_on_cpu() const { return simulation_.target().device != Target::Device::kCuda; }
  [[nodiscard]] int threads_beside_stepping() const;
  void write_checkpoint(int threads);
  void return_freed_memory_if_large() const;
  void drop_frame();
  void keep_frame(Frame frame);
  void take_last_frame(bool with_checkpoint);
  void summarize(Step steps_taken);
  void judge_result();

  Simulation& simulation_;
  const Model& model_;
  Peers peers_ = simulation_.peers();
  std::optional<ResultFolder> folder_;
  bool has_folder_ = false;  // on any rank
  FolderRecord written_;
  Cadence frames_{0};
  Cadence checkpoints_{0};
  Step first_step_ = 0;
  std::size_t rows_taken_ = 0;
  bool keeps_frames_whole_ = false;
  std::int64_t most_crushed_ = 0;  // in any frame
  OverlapWatch overlap_;           // these four are the background thread's until it is done
  PeakWatch peaks_;
  std::optional<SpareFrame> spare_frame_;
  Stopwatch since_start_;
  Stopwatch since_setup_;
  double output_seconds_ = 0;
  RunResult result_;
  BackgroundQueue writer_;  // last, so that it ends before anything its tasks use
};

}  // namespace cleave
