#include <cuda_runtime.h>

#include "topology/exec/gpus.hpp"

namespace cleave {
namespace {

/// Compiled for the same cards as every other kernel, so a card that can run this can run them.
__global__ void empty_kernel() {}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string explain(cudaError_t status, const cudaDeviceProp& card) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "there is no NVIDIA driver";
  const std::string versions =
      "the driver is for CUDA " + version_text(driver) + ", and cleave was built with " + version_text(CUDART_VERSION);
  const std::string no_code = std::string("this build has no machine code for the ") + card.name + " (sm_" +
                              std::to_string(10 * card.major + card.minor) + ")";
  if (status == cudaErrorInsufficientDriver) return versions + ", so update the driver or build with an older toolkit";
  if (status == cudaErrorUnsupportedPtxVersion)
    return no_code + " and the driver cannot make any (" + versions + "), so build again on this machine";
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction)
    return no_code + ", so build again on this machine";
  return cudaGetErrorString(status);
}

}  // namespace

int count_gpus() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

Gpu open_gpu(int index) {
  int count = 0;
  cudaDeviceProp card{};
  cudaFuncAttributes attributes{};
  std::size_t free = 0;
  std::size_t total = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&card, index);
  if (status == cudaSuccess) status = cudaSetDevice(index);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, empty_kernel);
  if (status == cudaSuccess) status = cudaMemGetInfo(&free, &total);
  if (status == cudaSuccess) return {card.name, static_cast<std::int64_t>(free), ""};
  cudaGetLastError();
  return {"", 0, explain(status, card)};
}

}  // namespace cleave
