#include "src/run/sweep/sweep.hpp"

#include <algorithm>
#include <numeric>
#include <thread>

#include "outputs/file_names.hpp"
#include "src/run/analyses/open_case.hpp"
#include "src/run/sweep/crew.hpp"
#include "src/run/sweep/memory_turns.hpp"
#include "src/run/sweep/report/report.hpp"
#include "src/run/sweep/screening.hpp"
#include "src/run/sweep/table.hpp"
#include "src/run/sweep/warnings.hpp"
#include "topology/core/freed_memory.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/exec/gpu_company.hpp"
#include "topology/exec/host_cores.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave::sweeps {
namespace {

/// The last runs on a GPU draw their pictures side by side. Earlier ones would hold up the threads that feed it.
constexpr std::size_t kLeastThreadsAtTheEnd = 3;
/// Runs that began together would end together, and leave the GPU idle while the next are set up.
constexpr std::chrono::milliseconds kBetweenFirstRunsOnAGpu{10};
constexpr double kSecondsBetweenTables = 10;

bool is_about_memory(const std::string& message) {
  return message.find("memory") != std::string::npos || message.find("GB free") != std::string::npos;
}

class Sweep {
 public:
  Sweep(const CaseSource& base, const std::vector<Variation>& variations, const SweepOptions& options)
      : options_(options),
        study_(base, variations),
        runs_(study_.runs()),
        rows_(study_.runs()),
        progress_{.runs = study_.runs()} {
    if (!options.run.output.empty()) folder_.emplace(study_, options.run);
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      runs_[run] = {.values = study_.values(run), .label = study_.label(run)};
      if (folder_) runs_[run].folder = folder_->folder_of(run);
    }
  }

  std::vector<SweepRun> run() {
    prepare();
    if (stop_) return std::move(runs_);
    start();
    work_and_watch(
        shares_.size(), [&](std::size_t worker) { work(worker); }, [&] { watch(); }, stop_);
    finish();
    return std::move(runs_);
  }

 private:
  /// All that can refuse the sweep. Reading the case and starting a GPU both take a while, so they go side by side.
  void prepare() {
    if (options_.run.target.device != Target::Device::kCpu) GpuCompany::ask_for_queues();
    const int threads = options_.run.target.threads > 0 ? options_.run.target.threads : default_threads();
    const auto task = [&](std::size_t which) {
      const ThreadLimit limit(threads);
      if (which == 0) {
        target_ = resolve_target(options_.run.target);
        return;
      }
      try {
        first_ = open_first_valid(study_, options_.run, stop_);
        if (folder_) require_same_files(study_, *folder_, options_.run, stop_);
      } catch (const std::exception&) {
        if (!is_stopping()) throw;  // Ctrl-C ends a mesher too
      }
      if (folder_) skip_finished();
    };
    work_and_watch(
        2, task, [&] { watch(); }, stop_);
  }

  void skip_finished() {
    for (const auto& [run, entry] : folder_->earlier()) {
      std::optional<RunFigures> found = read_figures(runs_[run].folder);
      if (!found || found->summary.status != "finished" || found->summary.state_hash != entry.state_hash) continue;
      runs_[run].was_skipped = true;
      runs_[run].outcome.summary = std::move(found->summary);
      enter(run, {"finished", "", entry.state_hash, std::move(found->figures), found->summary.unconverged});
    }
  }

  void start() {
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (!runs_[run].was_skipped) queue_.push_back(run);
    }
    // A tenth is left for what no estimate counts.
    memory_.emplace(MemoryNeed{free_device_bytes(target_) / 10 * 9, free_host_bytes() / 10 * 9}, !is_on_gpu());
    // Beside those that step on a GPU, others are being set up or are writing their results.
    const std::size_t most = is_on_gpu() ? kGpuLanes + std::min(target_.threads, kGpuLanes) : target_.threads;
    shares_.resize(memory_->fitting(first_.analysis->memory(target_.schedule), std::min(most, queue_.size())));

    const Plan plan = first_.analysis->plan(target_);
    title_ = first_.analysis->title();
    if (folder_) folder_->begin();
    write_table();
    if (options_.on_start) {
      options_.on_start({first_.analysis->name(), title_, plan.lines, target_, runs_.size(), progress_.finished,
                         std::min(shares_.size(), queue_.size())});
    }
    if (!target_.note.empty()) tell(target_.note);
    for (const std::string& warning : plan.warnings) tell(warning);
    // Any other would hold its memory while it waited, and one that is resumed keeps its first defaults.
    if (first_.run != 0 || options_.run.resume) first_.analysis.reset();
  }

  void work(std::size_t worker) {
    ask_for_large_heap_pages();
    RunOptions options = options_.run;
    options.target = target_;
    options.stop = &stop_;
    options.on_warning = options.on_status = nullptr;
    options.on_progress = [&](const Progress& progress) {
      const std::scoped_lock lock(mutex_);
      shares_[worker] = static_cast<double>(progress.step) / std::max(progress.steps, 1);
    };
    const GpuCompany company(shares_.size() > 1);
    if (is_on_gpu()) std::this_thread::sleep_for(worker * kBetweenFirstRunsOnAGpu);
    for (std::size_t place = next_++; place < queue_.size() && !stop_; place = next_++) {
      const std::size_t run = queue_[place];
      options.output = runs_[run].folder;
      options.target.threads = threads_for(worker, place);
      const ThreadLimit limit(options.target.threads);
      count_running(worker, true);
      Row row = attempt(run, options);
      count_running(worker, false);
      enter(run, std::move(row));
    }
  }

  /// For the run at that place in the queue.
  [[nodiscard]] int threads_for(std::size_t worker, std::size_t place) const {
    const auto threads = static_cast<std::size_t>(target_.threads);
    const bool is_among_last = is_on_gpu() && place + kGpuLanes >= queue_.size();
    const std::size_t least = is_among_last ? std::min(threads, kLeastThreadsAtTheEnd) : 1;
    return static_cast<int>(std::max((threads + worker) / shares_.size(), least));
  }

  /// A run that finds no memory beside the others has one more try, alone.
  Row attempt(std::size_t run, const RunOptions& options) {
    for (bool is_alone = shares_.size() == 1, has_begun = folder_ && folder_->earlier().contains(run);;) {
      std::string message;
      try {
        return carry_out(run, options, is_alone, has_begun);
      } catch (const InputError& error) {
        message = study_.blame(error.what());
        if (message.find("--overwrite") != std::string::npos)
          message += " That would discard the whole sweep. To repeat only this run, delete its folder and resume.";
        is_alone = true;
      } catch (const std::bad_alloc&) {
        message = kOutOfMemory;
      } catch (const std::exception& error) {
        message = error.what();
      }
      if (is_stopping()) return {"interrupted"};
      if (std::exchange(is_alone, true) || !is_about_memory(message)) return {"failed", message};
    }
  }

  Row carry_out(std::size_t run, RunOptions options, bool is_alone, bool& has_begun) {
    std::optional<MemoryTurns::Turn> turn;
    if (is_alone) turn.emplace(*memory_, memory_->everything());
    options.started = std::chrono::steady_clock::now();
    options.resume = has_begun && is_present(options.output / file_names::kCheckpoint);
    options.overwrite = !options.resume;
    std::unique_ptr<Analysis> analysis = run == 0 ? std::move(first_.analysis) : nullptr;
    if (!analysis) analysis = open_case(study_.source(run), options);
    if (!turn) turn.emplace(*memory_, analysis->memory(target_.schedule));
    if (stop_) return {has_begun ? "interrupted" : "waiting"};

    SweepFolder::Entry entry{analysis->fingerprint(), ""};
    if (folder_ && !std::exchange(has_begun, true)) folder_->note(run, entry);
    Outcome& outcome = runs_[run].outcome;
    outcome = analysis->run(options);
    Row row{outcome.summary.status};
    if (row.status != "finished" || !folder_) return row;
    std::optional<RunFigures> found = read_figures(options.output);
    if (!found) throw RunError("its summary.json is gone", "Leave the folder alone until the sweep has ended");
    row.figures = std::move(found->figures);
    row.unconverged = found->summary.unconverged;
    row.state_hash = entry.state_hash = outcome.summary.state_hash;
    folder_->note(run, entry);
    return row;
  }

  [[nodiscard]] bool is_on_gpu() const { return target_.device == Target::Device::kCuda; }
  [[nodiscard]] bool is_stopping() const { return stop_ || (options_.run.stop != nullptr && *options_.run.stop); }

  void count_running(std::size_t worker, bool begins) {
    const std::scoped_lock lock(mutex_);
    progress_.running = begins ? progress_.running + 1 : progress_.running - 1;
    shares_[worker] = 0;
  }

  void enter(std::size_t run, Row row) {
    const std::scoped_lock lock(mutex_);
    runs_[run].status = row.status;
    runs_[run].message = row.message;
    if (row.status == "finished") ++progress_.finished;
    if (row.status == "failed") {
      ++progress_.failed;
      untold_failures_.push_back(run);
    }
    rows_[run] = std::move(row);
    is_table_stale_ = true;
  }

  /// The calling thread's part.
  void watch() {
    std::unique_lock lock(mutex_);
    const auto ended = static_cast<double>(progress_.finished + progress_.failed);
    progress_.share = std::max(
        progress_.share, std::reduce(shares_.begin(), shares_.end(), ended) / static_cast<double>(progress_.runs));
    const SweepProgress progress = progress_;
    const std::vector<std::size_t> failures = std::exchange(untold_failures_, {});
    const bool is_table_due = is_table_stale_ && since_table_ && since_table_->seconds() > kSecondsBetweenTables;
    lock.unlock();
    for (const std::size_t run : failures) {
      if (options_.on_failure) options_.on_failure(runs_[run]);
    }
    if (options_.on_progress) options_.on_progress(progress);
    if (is_stopping()) stop_ = true;
    if (is_table_due) write_table();
  }

  void write_table() {
    if (!folder_) return;
    std::unique_lock lock(mutex_);
    const std::string text = sweep_csv(study_, rows_);
    is_table_stale_ = false;
    lock.unlock();
    replace_file(folder_->path() / kTableFile, text);
    since_table_.emplace();
  }

  void tell(const std::string& warning) {
    told_.push_back(warning);
    if (options_.run.on_warning) options_.run.on_warning(warning);
  }

  void finish() {
    write_table();
    if (folder_) {
      replace_file(folder_->path() / file_names::kReport,
                   sweep_report(study_, rows_, title_, gather_warnings(study_, runs_)));
    }
    for (const std::string& warning : gather_warnings(study_, runs_, told_)) tell(warning);
  }

  const SweepOptions& options_;
  Study study_;
  std::optional<SweepFolder> folder_;
  Target target_;
  OpenRun first_;
  std::string title_;
  std::optional<MemoryTurns> memory_;
  std::vector<std::size_t> queue_;  // the runs that are not skipped
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> stop_ = false;
  std::vector<SweepRun> runs_;  // each is its worker's until it has ended
  std::vector<std::string> told_;
  std::optional<Stopwatch> since_table_;

  std::mutex mutex_;  // for those below
  std::vector<Row> rows_;
  std::vector<double> shares_;  // for each worker, how much of its run is done
  SweepProgress progress_;
  std::vector<std::size_t> untold_failures_;
  bool is_table_stale_ = false;
};

}  // namespace
}  // namespace cleave::sweeps

std::vector<cleave::SweepRun> cleave::run_sweep(const CaseSource& base, const std::vector<Variation>& variations,
                                                const SweepOptions& options) {
  return sweeps::Sweep(base, variations, options).run();
}
