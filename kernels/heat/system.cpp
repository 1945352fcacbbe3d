#include "kernels/heat/system.hpp"

namespace cleave::heat {

std::unique_ptr<System> make_system(const Problem& problem, const FacesByCount& faces, const Target& target) {
#ifdef CLEAVE_HAS_CUDA
  if (target.device == Target::Device::kCuda) return make_cuda_system(problem, faces, target);
#endif
  if (target.device == Target::Device::kChecking) return make_checking_system(problem, faces, target);
  CLEAVE_EXPECT(target.device == Target::Device::kCpu && target.threads > 0);
  return make_cpu_system(problem, faces, target);
}

}  // namespace cleave::heat
