#include "cleave/cleave.hpp"

#include <algorithm>
#include <new>

#include "outputs/energy_terms.hpp"
#include "src/input/device_name.hpp"
#include "src/run/analyses/open_case.hpp"
#include "topology/core/parallel.hpp"
#include "topology/exec/host_cores.hpp"

namespace cleave {
namespace {

RunOptions to_run_options(const Options& options) {
  if (options.threads < 0) throw InputError({}, "threads", "the count is negative", "Use 0 for all that there are");
  if (options.resume && options.overwrite)
    throw InputError({}, "", "resume continues the earlier run, and overwrite discards it", "Set only one of them");
  if (options.resume && options.output.empty())
    throw InputError({}, "resume", "there is no folder to resume from", "Set output to the earlier run's folder");

  RunOptions run{.output = options.output,
                 .target = target_from_device_name(options.device, "device"),
                 .overwrite = options.overwrite,
                 .resume = options.resume,
                 .stop = options.stop};
  run.target.threads = options.threads;
  if (options.on_progress) {
    run.on_progress = [report = options.on_progress](const Progress& progress) {
      report(static_cast<double>(progress.step) / std::max(progress.steps, 1));
    };
  }
  return run;
}

Result to_result(const Summary& summary) {
  Result result{.interrupted = summary.status == "interrupted",
                .device = summary.device,
                .steps = summary.steps,
                .time = summary.time,
                .cohesive_inserted = summary.cracks.inserted,
                .cohesive_broken = summary.cracks.broken,
                .fragments = summary.cracks.fragments,
                .state_hash = summary.state_hash,
                .warnings = summary.warnings};
  for (const auto& [name, term] : kAllEnergyTerms) result.energy[std::string(name)] = summary.energy.*term;
  return result;
}

}  // namespace

inline namespace v1 {

Result run_case(const std::string& file_or_name, const Options& options) {
  try {
    RunOptions run = to_run_options(options);
    const ThreadLimit threads(options.threads > 0 ? options.threads : default_threads());
    const auto analysis = open_case(load_case_source(file_or_name, options.set), run);
    run.target = resolve_target(run.target);
    return to_result(analysis->run(run).summary);
  } catch (const InputError& error) {
    throw BadInput(error.what());
  } catch (const RunError& error) {
    throw RunFailed(error.what());
  } catch (const std::bad_alloc&) {
    throw RunFailed(kOutOfMemory);
  } catch (const std::exception& error) {
    throw RunFailed(error.what());
  } catch (...) {
    throw RunFailed("on_progress threw something that is not a std::exception. To end a run early, set Options::stop.");
  }
}

std::string version() { return CLEAVE_LIBRARY_VERSION; }

}  // namespace v1
}  // namespace cleave
