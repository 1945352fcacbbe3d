#include "topology/exec/cpu.hpp"
#include "kernels/solids/backends/backends.hpp"
#include "kernels/solids/engine/stepper.hpp"
#include "kernels/solids/schedules/cpu_prefetches.hpp"

namespace cleave::solids {

std::unique_ptr<dynamics::Engine> make_cpu_engine(const Problem& problem, const dynamics::State& start,
                                                  const Target& target) {
  return make_stepper<CpuExec, HostLaunches<CpuExec>>(problem, start, target, target.threads, target.profile);
}

}  // namespace cleave::solids
