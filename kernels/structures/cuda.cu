#include "kernels/structures/device_relaxer.hpp"
#include "topology/exec/cuda.cuh"

namespace cleave::structures {

std::unique_ptr<Relaxer> make_cuda_relaxer(RelaxationTables tables, const Target& target) {
  return make_device_relaxer(std::make_unique<CudaExec>(target.cuda_index, target.profile), std::move(tables));
}

}  // namespace cleave::structures
