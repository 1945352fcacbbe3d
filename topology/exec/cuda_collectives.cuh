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

/// The items that a block's threads choose, gathered so that all its lanes can work on them.
template <int kCapacity>
struct BlockQueue {
  std::int32_t items[kCapacity];
  int count;

  /// All the block's threads call this at once. Each offers the items `first + k * stride` for k below `rounds`, where
  /// those are below `end`. `choose(item)` gives its entry, or kNone. `kAtOnce` of them wait for their memory together.
  template <int kAtOnce, class Choose>
  __device__ __forceinline__ void fill(std::int32_t first, std::int32_t stride, int rounds, std::int32_t end,
                                       const Choose& choose) {
    const int lane = static_cast<int>(threadIdx.x) % kWarpThreads;
    __syncthreads();
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
#pragma unroll 1
    for (int round = 0; round < rounds; round += kAtOnce) {
      const auto item = [&](int k) { return first + (round + k) * stride; };
      std::int32_t entries[kAtOnce];
      CLEAVE_UNROLL
      for (int k = 0; k < kAtOnce; ++k) entries[k] = choose(min(item(k), end - 1));
      CLEAVE_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        const bool is_chosen = entries[k] != kNone && item(k) < end;
        const unsigned lanes = __ballot_sync(~0U, is_chosen ? 1 : 0);
        if (lanes == 0) continue;
        const int place = __shfl_sync(~0U, lane == 0 ? atomicAdd(&count, __popc(lanes)) : 0, 0);
        if (is_chosen) items[place + __popc(lanes & ((1U << lane) - 1))] = entries[k];
      }
    }
    __syncthreads();
  }
};

template <class Work>
__global__ __launch_bounds__(kBlockThreads,
                             resident_blocks<Work>(4)) void collect_kernel(LaunchStart start, const std::int32_t* halt,
                                                                           Extent extent,
                                                                           const __grid_constant__ Work work,
                                                                           std::int32_t* total) {
  using Found = decltype(work.find(0));
  constexpr int kCapacity = kLongestRun * kBlockThreads;
  __shared__ BlockQueue<kCapacity> queue;
  __shared__ std::int32_t first_place;
  const LaunchGuard guard(start);
  if (is_halted(halt)) return;
  const std::int32_t count = extent.count();
  const int thread = static_cast<int>(threadIdx.x);
  for_each_run(count, extent.waves, [&](std::int32_t first, int run) {
    if (first >= count) return;
    // An entry holds both what was found and the item's place in the run.
    const auto choose = [&](std::int32_t item) {
      const auto found = static_cast<int>(work.find(item));
      return found == 0 ? kNone : found * kCapacity + item - first;
    };
    queue.template fill<1>(first + thread, kBlockThreads, run, count, choose);
    if (thread == 0) first_place = atomicAdd(total, queue.count);
    __syncthreads();
    for (int k = thread; k < queue.count; k += kBlockThreads)
      work.put(first_place + k, first + queue.items[k] % kCapacity, static_cast<Found>(queue.items[k] / kCapacity));
  });
}

template <class Work>
void CudaExec::collect(const char* name, Extent extent, const Work& work, std::int32_t* count) {
  const auto kernel = collect_kernel<Work>;
  launch(name, kernel, {extent.waves * listed_blocks(kernel, extent.most(), 2), kBlockThreads}, start_, halt_, extent,
         work, count);
}

inline constexpr int kIterateThreads = 512;
inline constexpr int kIterateRounds = 12;
using IterateQueue = BlockQueue<kIterateThreads * kIterateRounds>;

/// Few items are chosen, and those lie in clusters, so each block takes its rounds from all over the list. A pass that
/// goes `kBackward` starts on what the last one left in the cache.
template <bool kBackward, class IsChosen, class Work>
__device__ __forceinline__ void for_each_chosen(IterateQueue& queue, std::int32_t count, bool is_queued,
                                                const IsChosen& is_chosen, const Work& work) {
  constexpr int kAtOnce = 2;
  static_assert(kIterateRounds % kAtOnce == 0);
  const auto threads = static_cast<std::int32_t>(gridDim.x * kIterateThreads);
  const auto thread = static_cast<int>(threadIdx.x);
  for (auto first = static_cast<std::int32_t>(blockIdx.x * kIterateThreads); first < count;
       first += kIterateRounds * threads) {
    const int rounds = min(kIterateRounds, (count - first + threads - 1) / threads);
    const auto choose = [&](std::int32_t item) { return is_chosen(item) ? item : kNone; };
    if (!is_queued) queue.fill<kAtOnce>(first + thread, threads, rounds, count, choose);
    for (int k = thread; k < queue.count; k += kIterateThreads) work(queue.items[kBackward ? queue.count - 1 - k : k]);
  }
}

/// All the iterations are one launch, so that it can end as soon as they are done.
template <class Method>
__global__ __launch_bounds__(kIterateThreads, 2) void iterate_kernel(const std::int32_t* halt, Extent extent,
                                                                     const __grid_constant__ Method method) {
  __shared__ IterateQueue queue;
  if (is_halted(halt)) return;
  const std::int32_t count = extent.count();
  // A block's barrier is several times quicker than the grid's.
  const bool is_one_block = count <= kIterateThreads;
  if (count == 0 || (is_one_block && blockIdx.x > 0)) return;
  const auto synchronize = [&] {
    if (is_one_block) {
      __threadfence();
      __syncthreads();
    } else {
      cooperative_groups::this_grid().sync();
    }
  };
  // Only an item that was due has news, and if one filling took them all, they are still in the queue.
  const bool is_queued = count <= kIterateRounds * static_cast<std::int32_t>(gridDim.x * kIterateThreads);
  for (int k = 0;; ++k) {
    for_each_chosen<true>(
        queue, count, false, [&](std::int32_t item) { return method.is_due(k, item); },
        [&](std::int32_t item) { method.update(k, item); });
    synchronize();
    for_each_chosen<false>(
        queue, count, is_queued, [&](std::int32_t item) { return method.has_news(item); },
        [&](std::int32_t item) {
          if (method.has_news(item)) method.exchange(k, item);
        });
    synchronize();
    if (method.is_done(k)) return;
  }
}

template <class Method>
void CudaExec::iterate(const char* name, Extent extent, const Method& method) {
  make_current();
  const auto kernel = iterate_kernel<Method>;
  int resident = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, kIterateThreads, 0));
  const int blocks =
      std::min(own_share(resident * multiprocessors_, extent.most()), extent.most() / kIterateThreads + 1);
  cudaLaunchAttribute together{};
  together.id = cudaLaunchAttributeCooperative;
  together.val.cooperative = 1;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(kIterateThreads), 0, stream_, &together, 1};
  timed(name, [&] { check_cuda(cudaLaunchKernelEx(&config, kernel, halt_, extent, method)); });
  follows_grid_ = true;
}

}  // namespace cleave
