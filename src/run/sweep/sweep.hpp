#pragma once

#include "src/input/case_source.hpp"
#include "src/run/analyses/analysis.hpp"
#include "src/run/sweep/variation.hpp"

namespace cleave {

struct SweepRun {
  std::vector<std::string> values;  // one of each variation's
  std::string label;                // "run 0007 (seed=8)"
  std::string status = "waiting";   // or "finished", "failed" or "interrupted"
  std::string message;              // why it failed
  std::filesystem::path folder;     // empty if the sweep writes nothing
  /// It had finished before the sweep was resumed. Its outcome then has only the main figures of its summary.json.
  bool was_skipped = false;
  Outcome outcome;
};

/// What a sweep is about to do.
struct SweepPlan {
  std::string name, title;  // of the case
  std::string lines;        // the Plan of its first run
  Target target;            // resolved, with the threads of all the runs together
  std::size_t runs = 0;
  std::size_t skipped = 0;
  std::size_t at_once = 0;  // at most
};

struct SweepProgress {
  std::size_t runs = 0;
  std::size_t finished = 0;  // the skipped ones too
  std::size_t failed = 0;
  std::size_t running = 0;
  double share = 0;  // of the whole sweep that is done, from 0 to 1
};

/// The callbacks, and `run.on_warning`, are called only on the thread that calls run_sweep. If one throws, the runs
/// stop as for `run.stop`, and then the exception goes on.
struct SweepOptions {
  /// `output` is the sweep's folder, and `target.threads` is for all its runs together. `on_progress` and `on_status`
  /// are not called.
  RunOptions run;
  std::function<void(const SweepPlan&)> on_start;         // once the folder is the sweep's
  std::function<void(const SweepProgress&)> on_progress;  // twenty times a second, also before on_start
  std::function<void(const SweepRun&)> on_failure;
};

/// Runs every combination of the variations, the last of which changes fastest, and returns them in that order. A run
/// that fails does not stop the others.
///
/// Throws InputError before anything is written, as when no combination is a valid case. Throws RunError if the
/// sweep's own files cannot be written.
std::vector<SweepRun> run_sweep(const CaseSource& base, const std::vector<Variation>& variations,
                                const SweepOptions& options = {});

}  // namespace cleave
