#include "src/run/recorder.hpp"

#include <fmt/format.h>

#include <utility>

#include "outputs/csv.hpp"
#include "outputs/frame_series.hpp"
#include "src/model/hollow.hpp"
#include "src/results/fragments.hpp"
#include "src/results/frame_builder.hpp"
#include "src/results/inertia.hpp"
#include "src/results/load_curves.hpp"
#include "src/results/named_columns.hpp"
#include "src/results/summaries.hpp"
#include "src/run/resaved_history.hpp"
#include "topology/core/freed_memory.hpp"
#include "topology/core/parallel.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave {

Recorder::Recorder(Simulation& simulation, std::optional<ResultFolder> folder, const Stopwatch& since_start)
    : simulation_(simulation),
      model_(simulation.model()),
      folder_(std::move(folder)),
      written_{.frame_interval = model_.output.frame_interval},
      since_start_(since_start) {
  begin();
}

Recorder::Recorder(Simulation& simulation, ResultFolder folder, const FolderRecord& written,
                   const Stopwatch& since_start)
    : simulation_(simulation),
      model_(simulation.model()),
      folder_(std::move(folder)),
      written_(written),
      since_start_(since_start) {
  overlap_ = written.overlap;
  peaks_ = written.peaks;
  std::string warning;
  const auto respell = [&](std::string_view text, const std::string& file) {
    warning =
        "another program has saved history.csv, so the rows from before the checkpoint keep any rounding that it "
        "made. The state is exact. To keep every digit, open a copy.";
    if (!text.ends_with('\n'))
      warning += " Its last row had no line end, so check that its last number was not cut short.";
    return respell_history(text, file, history_columns(model_).header());
  };
  result_.history = folder_->rewind(static_cast<int>(written.frames), written.history_rows, respell);
  if (!warning.empty()) result_.closing_warnings.push_back(warning);
  begin();
}

void Recorder::begin() {
  if (folder_) {
    folder_->write_case(model_.resolved_case);
    frames_ = Cadence(written_.frame_interval / simulation_.problem().time_step);
    checkpoints_ = Cadence(model_.output.checkpoint_every);
  }
  std::apply([&](auto&... shared) { ((shared = peers_.of_first(shared)), ...); },
             std::tie(frames_, checkpoints_, overlap_));
  has_folder_ = peers_.of_first(folder_.has_value());
  first_step_ = simulation_.step();
  result_.named_columns = column_names(model_);
  Summary& summary = result_.summary;
  summary.stages = simulation_.record().stages;
  summary.seconds.setup = since_start_.seconds();
  for (const StageSummary& stage : summary.stages) summary.seconds.setup -= stage.seconds;
  since_setup_ = {};
}

template <class Task>
void Recorder::post(Task task, std::int64_t bytes) {
  if (peers_.is_alone()) return writer_.post(std::move(task), bytes);
  const Stopwatch watch;
  task();
  output_seconds_ += watch.seconds();
}

void Recorder::write_frame(const Frame& frame) {
  if (folder_) {
    folder_->add_frame(frame);
  } else if (has_folder_) {
    FrameSeries::help_add(frame);
  }
}

void Recorder::add_history() {
  const std::vector<HistoryRow>& all = simulation_.history();
  std::vector<HistoryRow> rows(all.begin() + std::exchange(rows_taken_, all.size()), all.end());
  written_.history_rows += std::ssize(rows);
  result_.history.insert(result_.history.end(), rows.begin(), rows.end());
  if (folder_ && !rows.empty()) post([this, rows = std::move(rows)] { folder_->add_history(rows); });
}

void Recorder::add_frame(const std::function<std::future<Frame>()>& observe) {
  const std::int64_t bytes = make_room_for_snapshot();
  auto frame = observe();
  add_history();
  if (simulation_.instability()) return;
  ++written_.frames;
  post(
      [this, frame = std::move(frame)]() mutable {
        const ThreadLimit threads(threads_beside_stepping());
        drop_frame();
        keep_frame(frame.get());
        overlap_.add(model_, simulation_.shown_problem(), result_.last_frame);
        write_frame(result_.last_frame);
        if (!keeps_frames_whole_) spare_frame_.emplace(std::exchange(result_.last_frame, {}));
      },
      bytes);
}

void Recorder::write_checkpoint(int threads) {
  if (!has_folder_ || !model_.stages.time) return;
  add_history();
  result_.can_resume = true;
  const std::int64_t bytes = make_room_for_snapshot();
  const Stopwatch watch;
  auto saved = simulation_.save();
  output_seconds_ += watch.seconds();
  post(
      [this, threads, written = written_, saved = std::move(saved)]() mutable {
        const ThreadLimit limit(threads);
        written.overlap = overlap_;
        written.peaks = peaks_;
        const auto encode = [&](const ByteSink& sink) { encode_checkpoint(model_, {written, saved.get()}, sink); };
        folder_ ? folder_->draft_checkpoint(encode) : encode({});
      },
      bytes);
  if (folder_) post([this] { folder_->commit_checkpoint(); });
}

RunResult Recorder::finish(const RunOptions& options) {
  const int threads = simulation_.target().threads;
  const ThreadLimit limit(threads);
  Summary& summary = result_.summary;
  summary.seconds.stepping = since_setup_.seconds() - output_seconds_ - simulation_.snapshot_seconds();
  const Step steps_taken = simulation_.step() - first_step_;
  const bool reached_end = simulation_.is_at_end();
  if (!simulation_.instability()) take_last_frame(options.writes_checkpoints);
  add_history();
  Frame& last = result_.last_frame;
  const Problem& shown = simulation_.shown_problem();
  std::future<double> overlap_area;
  if (simulation_.instability()) {
    writer_.wait_until_done();
    if (spare_frame_) last = std::move(*spare_frame_).restore(shown.mesh);
  } else {
    overlap_.add_slits(model_, shown, last);
    overlap_area =
        start_aside(peers_.is_alone() ? threads / 2 : 0, [&] { return overlap_.finish(model_, shown, last); });
    if (reached_end && frames_.includes(0)) {
      writer_.wait_until_done();
      write_frame(last);
    }
    if (!options.keeps_stresses) last.drop_stresses();
  }
  summary.status = simulation_.instability() ? "unstable" : reached_end ? "finished" : "interrupted";
  const std::shared_future<void> measured =
      start_aside(peers_.is_alone() ? threads / 4 : 0, [&] { result_.fragments = measure_fragments(shown, last); });
  const auto fragments = [&]() -> std::span<const Fragment> {
    measured.get();
    return result_.fragments;
  };
  if (!peers_.is_alone() || !folder_) measured.get();  // ranks must take each step together
  const auto complete_summary = [&] {
    if (overlap_area.valid()) summary.overlap.area = overlap_area.get();
    writer_.wait_until_done();
    summarize(steps_taken);
    stamp_seconds(since_start_, summary);
    return summary;
  };
  if (folder_) {
    folder_->finish(last_stage_of(model_), last, fragments, load_curves(model_, result_.history), complete_summary);
  } else {
    if (has_folder_) ResultFolder::help_finish(last_stage_of(model_), last);
    complete_summary();
  }
  stamp_seconds(since_start_, summary);
  return std::move(result_);
}

/// Takes the simulation's last step. If that shows it to be unstable, the frame before stays the last.
void Recorder::take_last_frame(bool with_checkpoint) {
  if (with_checkpoint) write_checkpoint(simulation_.target().threads);  // before the step, whose motion is not kept
  // Or the checkpoint's state and the last step's would be in memory together.
  writer_.wait_until_it_holds_at_most(0);
  return_freed_memory_if_large();
  auto last = simulation_.finish();
  if (simulation_.instability()) return;
  drop_frame();
  HashedFrame hashed = last.get();
  result_.summary.state_hash = std::move(hashed.state_hash);
  result_.summary.unconverged = hashed.unconverged;
  keep_frame(std::move(hashed.frame));
}

int Recorder::threads_beside_stepping() const {
  return is_on_cpu() && peers_.is_alone() ? 1 : simulation_.target().threads;
}

/// Snapshots wait for the disk in memory: one of a large mesh, and even of a small one only a few, since a run that is
/// told to stop must first write them. Returns what one counts for.
std::int64_t Recorder::make_room_for_snapshot() {
  constexpr std::int64_t kMostWaitingBytes = 64 << 20;
  constexpr std::int64_t kMostWaiting = 2;
  constexpr std::int64_t kBytesPerElement = 100;
  constexpr std::int64_t kBytesPerCrack = 250;
  const Stopwatch watch;
  writer_.wait_until_it_holds_at_most(kMostWaitingBytes);
  return_freed_memory_if_large();
  output_seconds_ += watch.seconds();
  return std::max(kMostWaitingBytes / kMostWaiting, kBytesPerElement * count_elements(model_) +
                                                        kBytesPerCrack * simulation_.reading().row.cracks.inserted);
}

/// The gaps between a large mesh's arrays would add a sixth to the peak of the host's memory.
void Recorder::return_freed_memory_if_large() const {
  constexpr ElementId kLarge = 200'000;
  if (count_elements(model_) > kLarge) return_freed_memory();
}

/// Once the next snapshot has proved stable, and before its frame is built.
void Recorder::drop_frame() {
  result_.last_frame = {};
  spare_frame_.reset();
}

void Recorder::keep_frame(Frame frame) {
  result_.last_frame = std::move(frame);
  return_freed_memory_if_large();
  if (model_.problem.kinematics == Kinematics::kFinite)
    most_crushed_ = std::max(most_crushed_, count_crushed(simulation_.shown_problem(), result_.last_frame));
  peaks_.add(simulation_.shown_problem(), result_.last_frame);
}

void Recorder::summarize(Step steps_taken) {
  Summary& summary = result_.summary;
  const Reading& last = simulation_.reading();
  summary.steps = last.step;
  summary.time = last.row.time;
  summary.energy = last.row.energy;
  summary.cracks = last.row.cracks;
  summary.probes = last.probes;
  summary.gauges = gauge_readings(model_, last.row.named);
  summary.elements = count_elements(model_);
  summary.nodes_initial = model_.advice.nodes;
  summary.nodes = std::max(summary.nodes_initial, result_.last_frame.own_nodes().whole_count());
  summary.colors = simulation_.colors();
  summary.substeps = simulation_.substeps();
  summary.time_step = model_.stages.time ? simulation_.problem().time_step : 0;
  if (steps_taken > 0) {
    summary.element_steps_per_second = static_cast<double>(steps_taken * summary.elements) / summary.seconds.stepping;
  }
  summary.warnings = simulation_.record().warnings;
  if (!simulation_.instability()) judge_result();
  summary.warnings.insert(summary.warnings.end(), result_.closing_warnings.begin(), result_.closing_warnings.end());
  describe_run(model_, simulation_.target(), simulation_.usage(), summary);
  summary.sharing.peak_host_bytes = peers_.highest(peers_.is_first() ? 0 : peak_host_bytes());
  if (result_.closing_note) summary.notes.push_back(*result_.closing_note);
}

/// Finds what only the whole run can show.
void Recorder::judge_result() {
  const Problem& problem = simulation_.problem();
  std::vector<std::string>& warnings = result_.closing_warnings;
  auto& overlap = result_.summary.overlap;
  overlap.depth = overlap_.anywhere.depth;
  // Elements that are strained this far may be inside out, which no contact would mend.
  if (peaks_.strain.value < 1)
    std::ranges::move(overlap_.warnings(model_.problem, overlap.area), std::back_inserter(warnings));
  // No compression gives a Green strain beyond a half. A body that is pulled further collapses sideways.
  if (most_crushed_ > 0 && peaks_.strain.value <= 0.5) {
    warnings.push_back(fmt::format(
        "{} elements were crushed to under 58% of their {}, where the elastic law collapses, so the "
        "result there is not physical. Check the units of young and of the loads, or {}load less.",
        most_crushed_, problem.is_solid() ? "volume" : "area", model_.stages.time ? "end earlier, or " : ""));
  } else if (auto warning = peaks_.warning(problem)) {
    warnings.push_back(std::move(*warning));
  }
  std::ranges::move(simulation_.ledger_warnings(result_.history), std::back_inserter(warnings));
  if (auto warning = inertia_warning(model_, result_.history)) warnings.push_back(std::move(*warning));
  result_.closing_note =
      peaks_.nearness_to_fracture(simulation_.shown_problem(), result_.last_frame, written_.frames > 0);
}

}  // namespace cleave
