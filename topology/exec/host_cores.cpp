#include "topology/exec/host_cores.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "topology/exec/control_groups.hpp"

namespace cleave {

int default_threads(int sharers) {
  const int offered = omp_get_max_threads();
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return offered;  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return std::max(static_cast<int>(std::min<double>(offered, std::ceil(processor_quota()))) / sharers, 1);
}

double processor_quota(const std::filesystem::path& root) {
  double least = HUGE_VAL;
  for (const std::filesystem::path& folder : control_group_folders("cpu", root)) {
    double quota = 0;  // "max" and -1 mean none
    double period = 0;
    std::ifstream(folder / "cpu.max") >> quota >> period;
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
  }
  return least;
}

void unbind_thread() {
  // OpenMP binds a thread when it first meets it, so that must come before.
  if (omp_get_place_num() < 0) return;
  cpu_set_t allowed{};
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) CPU_SET(processor, &allowed);
  }
  sched_setaffinity(0, sizeof allowed, &allowed);  // if it fails, the thread is only slower
}

}  // namespace cleave
