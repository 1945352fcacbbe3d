#include "topology/exec/cpu.hpp"

#include "kernels/backends/backends.hpp"
#include "kernels/engine/stepper.hpp"
#include "kernels/schedules/strain_energy_host.hpp"  // overloads make_terms
#include "kernels/schedules/tile_forces_host.hpp"

namespace cleave {

std::unique_ptr<Engine> make_cpu_engine(const Problem& problem, const State& start, const Target& target) {
  return make_stepper(std::make_unique<CpuExec>(target.threads, target.profile), target.schedule, problem, start);
}

double cpu_copy_rate(const Target& target) {
  CpuExec exec(target.threads, false);
  return copy_rate(exec, std::size_t{1} << 29);
}

}  // namespace cleave
