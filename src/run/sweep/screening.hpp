#pragma once

#include <memory>

#include "src/run/analyses/analysis.hpp"
#include "src/run/sweep/sweep_folder.hpp"

// The checks that need a run's case to be opened, and that come before a sweep writes anything.
namespace cleave::sweeps {

struct OpenRun {
  std::size_t run = 0;
  std::unique_ptr<Analysis> analysis;
};

/// The first run that is a valid case, or none if `stop` was set. If there is no such run, it throws the error of run
/// 0.
OpenRun open_first_valid(const Study& study, const RunOptions& options, const std::atomic<bool>& stop);

/// Throws InputError if a file that the case names has changed since the runs in the folder began.
void require_same_files(const Study& study, const SweepFolder& folder, const RunOptions& options,
                        const std::atomic<bool>& stop);

}  // namespace cleave::sweeps
