#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "outputs/readable.hpp"
#include "src/cli/console.hpp"
#include "src/cli/progress_bar.hpp"
#include "src/cli/request.hpp"
#include "src/cli/run_plan.hpp"
#include "src/cli/signals.hpp"
#include "src/run/analyses/open_case.hpp"
#include "src/run/stages/stepping_ranks.hpp"
#include "topology/core/errors.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::cli {
namespace {

std::string profile_table(std::vector<KernelTime> kernels) {
  std::ranges::stable_sort(kernels, std::greater{}, &KernelTime::seconds);
  double total = 0;
  std::size_t width = 8;
  for (const KernelTime& kernel : kernels) {
    total += kernel.seconds;
    width = std::max(width, kernel.name.size());
  }
  std::string table =
      fmt::format("{:<{}} {:>7} {:>12} {:>12} {:>12}\n", "kernel", width, "share", "mean", "launches", "total");
  for (const KernelTime& kernel : kernels) {
    if (kernel.launches == 0) continue;
    table += fmt::format("{:<{}} {:>6.1f}% {:>12} {:>12} {:>12}\n", kernel.name, width,
                         total > 0 ? 100 * kernel.seconds / total : 0.0,
                         readable_duration(kernel.seconds / static_cast<double>(kernel.launches)),
                         readable_count(kernel.launches), readable_duration(kernel.seconds));
  }
  return table;
}

std::string closing_summary(const Outcome& outcome, const std::filesystem::path& folder) {
  std::string text = outcome.headline + '\n' + outcome.lines;
  text += fmt::format("Open {} in a browser", (folder / "report.html").string());
  if (!outcome.for_paraview.empty())
    text += fmt::format(", or {} in ParaView", (folder / outcome.for_paraview).string());
  return printable(text + ".\n");
}

Outcome run_with_progress(Analysis& analysis, RunOptions options, bool quiet) {
  ProgressBar bar;
  options.on_warning = [&](const std::string& warning) {
    tell(bar.erase());
    warn(warning);
  };
  if (!quiet) {
    options.on_status = [&, watch = Stopwatch{options.started}](const std::string& status) {
      tell(bar.update(status, watch.seconds(), terminal_columns()));
    };
    options.on_progress = [&, watch = Stopwatch{options.started}, first = true](const Progress& progress) mutable {
      if (std::exchange(first, false) && progress.first_step > 0)
        tell(fmt::format("Resuming from step {}.\n", readable_count(progress.first_step)));
      tell(bar.update(progress, watch.seconds(), terminal_columns()));
    };
  }
  try {
    Outcome outcome = analysis.run(options);
    tell(bar.erase());
    return outcome;
  } catch (...) {
    tell(bar.erase());
    throw;
  }
}

}  // namespace

ExitStatus execute(const RunRequest& request) {
  RunOptions options{
      .overwrite = request.overwrite, .resume = request.resume, .on_ranks = request.on_ranks};  // starts the clock
  std::future<Target> target = start_claiming_target(request.target);
  std::unique_ptr<Analysis> analysis;
  try {
    CaseSource source = load_case_source(request.case_name, request.overrides);
    options.output = request.output.empty() ? std::filesystem::path("results") / source.name : request.output;
    analysis = open_case(std::move(source), options);
  } catch (...) {
    target.get();  // a fault of the command line comes before one of the case
    throw;
  }
  options.target = target.get();

  const Plan plan = analysis->plan(options.target);
  if (!request.quiet) tell(describe_plan(*analysis, plan, options.target));
  if (!options.target.note.empty()) warn(options.target.note);
  if (plan.ranks < options.target.ranks) {
    const std::string cause = plan.json.contains("time_step")
                                  ? fmt::format("each needs {} of the mesh's corner nodes", kFewestCornersOfRank)
                                  : "they share only the steps of [time]";
    warn(fmt::format("this runs on the first of the {} ranks alone, since {}.", options.target.ranks, cause));
  }
  for (const std::string& warning : plan.warnings) warn(warning);

  options.stop = &defer_interrupts();
  const Outcome outcome = run_with_progress(*analysis, options, request.quiet);
  const Summary& summary = outcome.summary;
  const bool interrupted = summary.status == "interrupted";

  std::string answer = request.target.profile ? profile_table(summary.kernels) : "";
  if (!request.quiet && !interrupted) answer += closing_summary(outcome, options.output);
  try {
    print_answer(answer);
  } catch (const RunError& error) {
    warn(error.what());  // the run has not failed: all of this is in summary.json too
  }
  if (!interrupted) return kDone;
  if (!outcome.can_resume) {
    tell("Interrupted, with no checkpoint: only a run that has reached [time] can be resumed.\n");
    return kInterrupted;
  }
  tell(printable(
      fmt::format("Interrupted at t = {:.4g}, with a checkpoint in {}. To go on, repeat the command with --resume{}.\n",
                  summary.time, options.output.string(), request.overwrite ? " in place of --overwrite" : "")));
  return kInterrupted;
}

}  // namespace cleave::cli
