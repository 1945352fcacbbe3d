#include "kernels/dynamics/backends/make_engine.hpp"

#include "kernels/solids/backends/backends.hpp"

namespace cleave::dynamics {

std::unique_ptr<Engine> make_engine(const Problem& problem, const State& start, const Target& target) {
#ifdef CLEAVE_HAS_CUDA
  if (target.device == Target::Device::kCuda)
    return (problem.is_solid() ? solids::make_cuda_engine : make_cuda_engine)(problem, start, target);
#endif
  if (target.device == Target::Device::kChecking)
    return (problem.is_solid() ? solids::make_checking_engine : make_checking_engine)(problem, start, target);
  CLEAVE_EXPECT(target.device == Target::Device::kCpu && target.threads > 0);
  return (problem.is_solid() ? solids::make_cpu_engine : make_cpu_engine)(problem, start, target);
}

}  // namespace cleave::dynamics
