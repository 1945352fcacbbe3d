#include "kernels/statics/tangent_system.hpp"

namespace cleave::statics {

std::unique_ptr<TangentSystem> make_tangent(const StaticBody& body, const Target& target) {
#ifdef CLEAVE_HAS_CUDA
  if (target.device == Target::Device::kCuda) return make_cuda_tangent(body, target);
#endif
  if (target.device == Target::Device::kChecking) return make_checking_tangent(body, target);
  return make_cpu_tangent(body, target);
}

}  // namespace cleave::statics
