#include "kernels/algebra/host_system.hpp"

#include "kernels/algebra/backends/backends.hpp"

namespace cleave::algebra {

HostSolution solve_system(const Target& target, const HostSystem& system, const SolverOptions& options, int repeats) {
#ifdef CLEAVE_HAS_CUDA
  if (target.device == Target::Device::kCuda) return solve_on_cuda(target, system, options, repeats);
#endif
  if (target.device == Target::Device::kChecking) return solve_on_checking(target, system, options, repeats);
  CLEAVE_EXPECT(target.device == Target::Device::kCpu && target.threads > 0);
  return solve_on_cpu(target, system, options, repeats);
}

}  // namespace cleave::algebra
