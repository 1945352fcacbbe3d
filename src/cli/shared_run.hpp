#pragma once

#include <string>
#include <vector>

#include "src/cli/request.hpp"
#include "src/ranks/world.hpp"

// `cleave run` under mpirun.

namespace cleave::cli {

/// Processes that were given different words or folders run different cases, each on its own.
bool have_same_command(Ranks& ranks, const std::vector<std::string>& words);

/// Rank 0 reads the case and speaks for all. The others' status is 0, so the launcher's is that of rank 0.
ExitStatus share_run(ranks::World& world, const std::vector<std::string>& words);

}  // namespace cleave::cli
