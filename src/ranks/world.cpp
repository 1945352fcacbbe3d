#include "src/ranks/world.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <cstdlib>
#include <fstream>
#include <string>

#include "topology/core/errors.hpp"

namespace cleave::ranks {
namespace {

std::string_view setting(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no other thread has begun
  return value == nullptr ? "" : value;
}

bool parent_has_setting(const char* name) {
  std::ifstream settings(fmt::format("/proc/{}/environ", getppid()));
  for (std::string entry; std::getline(settings, entry, '\0');) {
    if (entry == fmt::format("{}={}", name, setting(name))) return true;
  }
  return false;
}

}  // namespace

Launch how_launched() {
  const std::string_view wish = setting("CLEAVE_MPI");
  if (!wish.empty() && wish != "on" && wish != "off")
    throw InputError({}, "CLEAVE_MPI", fmt::format("'{}' is not one of its values", wish),
                     "Use on or off, or unset it");
  struct Launcher {
    const char *rank, *count;
  };
  // Open MPI's mpirun, that of MPICH and its kin, and Slurm's srun.
  for (const auto [rank, count] : {Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                   Launcher{"PMI_RANK", "PMI_SIZE"}, Launcher{"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}}) {
    if (setting(rank).empty()) continue;
    if (setting(count) == "1" || wish == "off") return Launch::kAlone;
    return wish != "on" && parent_has_setting(rank) ? Launch::kByScript : Launch::kAsRank;
  }
  return Launch::kAlone;
}

}  // namespace cleave::ranks
