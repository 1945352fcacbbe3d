#include <fmt/core.h>

#include <algorithm>

#include "outputs/file_names.hpp"
#include "outputs/readable.hpp"
#include "src/cli/console.hpp"
#include "src/cli/progress_bar.hpp"
#include "src/cli/request.hpp"
#include "src/cli/run_plan.hpp"
#include "src/cli/signals.hpp"
#include "src/run/sweep/sweep.hpp"
#include "src/run/sweep/sweep_folder.hpp"
#include "topology/core/freed_memory.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::cli {
namespace {

std::string describe_sweep(const SweepPlan& plan, const std::vector<Variation>& variations) {
  std::string text = plan.title.empty() || plan.title == plan.name ? plan.name : plan.name + ": " + plan.title;
  text += '\n' + plan.lines + labelled("device", describe_target(plan.target));
  for (const auto& [key, values, meshes] : variations)
    text += labelled("varies", fmt::format("{}, over {}", key, readable_count(std::ssize(values), "value")));
  std::string runs = readable_count(static_cast<std::int64_t>(plan.runs), "run");
  if (plan.skipped > 0) runs += fmt::format(", of which {} had finished", plan.skipped);
  if (plan.at_once > 0) runs += fmt::format("; up to {} at once", plan.at_once);
  return printable(text + labelled("sweep", runs));
}

}  // namespace

ExitStatus execute(const SweepRequest& request) {
  const RunRequest& run = request.run;
  const Stopwatch watch;
  std::vector<Variation> variations;
  std::ranges::transform(request.variations, std::back_inserter(variations), parse_variation);
  const CaseSource source = load_case_source(run.case_name, run.overrides);
  const std::filesystem::path folder =
      run.output.empty() ? std::filesystem::path("results") / (source.name + "_sweep") : run.output;

  SweepOptions options{
      .run = {.output = folder, .target = run.target, .overwrite = run.overwrite, .resume = run.resume}};
  options.run.stop = &defer_interrupts();
  ProgressBar bar;
  bool has_started = false;
  options.run.on_warning = [&](const std::string& warning) {
    tell(bar.erase());
    warn(warning);
  };
  options.on_failure = [&](const SweepRun& failed) {
    tell(bar.erase() + printable(fmt::format("error: {} failed: {}\n", failed.label, failed.message)));
  };
  options.on_start = [&](const SweepPlan& plan) {
    has_started = true;
    if (!run.quiet) tell(describe_sweep(plan, variations));
  };
  options.on_progress = [&](const SweepProgress& progress) {
    if (has_started && !run.quiet) tell(bar.update(progress, watch.seconds(), terminal_columns()));
  };
  keep_freed_memory();
  std::vector<SweepRun> runs;
  try {
    runs = run_sweep(source, variations, options);
    tell(bar.erase());
  } catch (...) {
    tell(bar.erase());
    throw;
  }

  const auto finished = std::ranges::count(runs, "finished", &SweepRun::status);
  const auto failed = std::ranges::count(runs, "failed", &SweepRun::status);
  const std::string all = readable_count(std::ssize(runs), "run");
  if (!has_started) {
    tell("Interrupted before anything was written.\n");
    return kInterrupted;
  }
  if (finished + failed < std::ssize(runs)) {
    tell(printable(
        fmt::format("Interrupted with {} of {} finished in {}. To go on, repeat the command with --resume{}.\n",
                    finished, all, folder.string(), run.overwrite ? " in place of --overwrite" : "")));
    return kInterrupted;
  }
  const std::string table = (folder / sweeps::kTableFile).string();
  try {
    if (!run.quiet) {
      print_answer(printable(fmt::format("Finished {} of {} in {}.\nOpen {} in a browser, or {} in a spreadsheet.\n",
                                         finished, all, readable_duration(watch.seconds()),
                                         (folder / file_names::kReport).string(), table)));
    }
  } catch (const RunError& error) {
    warn(error.what());  // the sweep has not failed
  }
  if (failed == 0) return kDone;
  tell(printable(fmt::format("error: {} of {} failed. The message column of {} says why.\n", failed, all, table)));
  return kRunFailed;
}

}  // namespace cleave::cli
