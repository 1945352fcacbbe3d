#pragma once

#include <cuda_runtime.h>

#include <string>

#include "topology/core/errors.hpp"

namespace cleave {

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or CUB would report it again, to the next run on this thread
  if (status == cudaErrorMemoryAllocation) {
    throw RunError("the GPU is out of memory", "Use a coarser mesh, a GPU that has more free, or --device cpu");
  }
  throw RunError(std::string("the GPU failed: ") + cudaGetErrorString(status),
                 "Check the card with nvidia-smi, or use --device cpu");
}

}  // namespace cleave
