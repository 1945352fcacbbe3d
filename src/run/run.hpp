#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>

#include "outputs/contents.hpp"
#include "src/model/model.hpp"
#include "topology/exec/target.hpp"

namespace cleave {

struct Progress {
  Step first_step = 0;  // above 0 in a resumed run
  Step step = 0;
  Step steps = 0;
  double time = 0;
  CrackCensus cracks;
};

struct Outset;
struct RunOptions;
struct RunResult;

/// Takes the place of run_model where ranks share the steps. It leaves the model hollow.
using RunOnRanks = std::function<RunResult(Model&, const RunOptions&)>;

struct RunOptions {
  std::filesystem::path output;  // empty: write nothing
  Target target;
  bool overwrite = false;
  bool resume = false;
  bool writes_checkpoints = true;
  bool keeps_stresses = true;                          // in RunResult::last_frame; an Analysis goes by `kept` instead
  Kept kept = Kept::kNothing;                          // in an Outcome
  std::function<void(const Progress&)> on_progress;    // called several times a second at most meshes' sizes
  std::function<void(const std::string&)> on_warning;  // for those that arise during the run
  std::function<void(const std::string&)> on_status;   // of the heat or static stage, as often as on_progress
  /// Once it is set, as by a signal handler, the run writes a checkpoint and returns with status "interrupted".
  const std::atomic<bool>* stop = nullptr;
  /// Needed if the target has several ranks.
  RunOnRanks on_ranks;
  /// Set-up is timed from here, so that it can include reading the case.
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

struct RunResult {
  Summary summary;
  std::vector<std::string> named_columns;  // of HistoryRow::named
  std::vector<HistoryRow> history;
  Frame last_frame;
  std::vector<Fragment> fragments;
  std::vector<std::string> closing_warnings;  // those of the summary that only the whole run could show
  std::optional<std::string> closing_note;    // likewise: how near the body came to breaking, if it did not
  bool can_resume = false;                    // it has left a checkpoint
};

/// The run has ended in good order, with its files written, but not where it was meant to.
class WentUnstable : public RunError {
 public:
  using RunError::RunError;
};

/// Runs a model to its end. Throws InputError before anything is written, or RunError with all it wrote kept.
/// `deal_out` is called once the steps are ready to start.
RunResult run_model(const Model& model, const RunOptions& options = {},
                    const std::function<void(Outset&)>& deal_out = {});

}  // namespace cleave
