#pragma once

#include <cooperative_groups.h>
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "topology/exec/cuda.cuh"

// The launches of CudaExec in which all items depend on each other.
namespace cleave {

template <class Keep>
void CudaExec::select(const char* name, std::int32_t first, std::int32_t count, const Keep& keep, std::int32_t* out,
                      std::int32_t* kept) {
  const thrust::counting_iterator<std::int32_t> items(first);
  run_cub(name, [&](void* space, std::size_t& bytes) {
    return cub::DeviceSelect::If(space, bytes, items, out, kept, count, keep, stream_);
  });
}

template <class Value>
void CudaExec::scan(const char* name, Value* values, std::int32_t count) {
  run_cub(name, [&](void* space, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(space, bytes, values, values, count, stream_);
  });
}

inline constexpr int kIterateThreads = 256;

/// Few items are chosen, so each warp gathers those of several rounds, and then works on them with all its lanes.
template <class IsChosen, class Work>
__device__ __forceinline__ void for_each_chosen(std::int32_t count, const IsChosen& is_chosen, const Work& work) {
  constexpr int kRounds = 5;
  __shared__ std::int32_t queues[kIterateThreads * kRounds];
  const int lane = static_cast<int>(threadIdx.x) % kWarpThreads, warp_start = static_cast<int>(threadIdx.x) - lane;
  std::int32_t* const queue = &queues[warp_start * kRounds];
  const auto threads = static_cast<std::int32_t>(gridDim.x * kIterateThreads);
  for (auto first = static_cast<std::int32_t>(blockIdx.x * kIterateThreads) + warp_start; first < count;
       first += kRounds * threads) {
    const auto item = [&](int round) { return first + round * threads + lane; };
    bool chosen[kRounds];
    CLEAVE_UNROLL
    for (int round = 0; round < kRounds; ++round) chosen[round] = item(round) < count && is_chosen(item(round));
    int queued = 0;
    CLEAVE_UNROLL
    for (int round = 0; round < kRounds; ++round) {
      const unsigned lanes = __ballot_sync(~0U, chosen[round] ? 1 : 0);
      if (chosen[round]) queue[queued + __popc(lanes & ((1U << lane) - 1))] = item(round);
      queued += __popc(lanes);
    }
    __syncwarp();
    for (int k = lane; k < queued; k += kWarpThreads) work(queue[k]);
    __syncwarp();
  }
}

/// All the iterations are one launch, so that it can end as soon as they are done.
template <class Method>
__global__ __launch_bounds__(kIterateThreads, 4) void iterate_kernel(const std::int32_t* halt, Extent extent,
                                                                     const __grid_constant__ Method method) {
  if (is_halted(halt)) return;
  const std::int32_t count = extent.count();
  // A block's barrier is several times quicker than the grid's.
  const bool is_one_block = count <= kIterateThreads;
  if (count == 0 || (is_one_block && blockIdx.x > 0)) return;
  const auto for_each = [&](const auto& is_chosen, const auto& work) {
    for_each_chosen(count, is_chosen, work);
    if (is_one_block) {
      __threadfence();
      __syncthreads();
    } else {
      cooperative_groups::this_grid().sync();
    }
  };
  for (int k = 0;; ++k) {
    for_each([&](std::int32_t item) { return method.is_due(k, item); },
             [&](std::int32_t item) { method.update(k, item); });
    for_each([&](std::int32_t item) { return method.has_news(item); },
             [&](std::int32_t item) { method.exchange(k, item); });
    if (method.is_done(k)) return;
  }
}

template <class Method>
void CudaExec::iterate(const char* name, Extent extent, const Method& method) {
  make_current();
  const auto kernel = iterate_kernel<Method>;
  int resident = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, kIterateThreads, 0));
  const int blocks = std::min(resident * multiprocessors_, extent.most() / kIterateThreads + 1);
  cudaLaunchAttribute together{};
  together.id = cudaLaunchAttributeCooperative;
  together.val.cooperative = 1;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(kIterateThreads), 0, stream_, &together, 1};
  timed(name, [&] { check_cuda(cudaLaunchKernelEx(&config, kernel, halt_, extent, method)); });
  follows_grid_ = true;
}

}  // namespace cleave
