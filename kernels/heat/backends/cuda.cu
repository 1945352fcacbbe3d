#include "topology/exec/cuda.cuh"

#include "kernels/heat/device_system.hpp"

namespace cleave::heat {

std::unique_ptr<System> make_cuda_system(const Problem& problem, const FacesByCount& faces, const Target& target) {
  return std::make_unique<DeviceSystem<CudaExec>>(std::make_unique<CudaExec>(target.cuda_index, target.profile),
                                                  problem, faces);
}

}  // namespace cleave::heat
