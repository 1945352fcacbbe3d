#include "topology/exec/cuda.cuh"

#include "kernels/statics/assembled_tangent.hpp"

namespace cleave::statics {

std::unique_ptr<TangentSystem> make_cuda_tangent(const StaticBody& body, const Target& target) {
  return make_assembled_tangent(std::make_unique<CudaExec>(target.cuda_index, target.profile), body);
}

}  // namespace cleave::statics
