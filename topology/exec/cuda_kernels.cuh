#pragma once

#include <array>
#include <cub/block/block_reduce.cuh>

#include "topology/core/ids.hpp"
#include "topology/exec/exact_sum.hpp"
#include "topology/exec/launch.hpp"

namespace cleave {

inline constexpr int kBlockThreads = 128;
inline constexpr int kWarpThreads = 32;
inline constexpr int kBlockWarps = kBlockThreads / kWarpThreads;

/// How a launch stands to the one before it, where launches can overlap.
enum class LaunchStart {
  kAfter,   // it waits for that one to end, and then lets the next one start
  kBeside,  // it does not wait, but ends no sooner
};

/// See `unless` in launch.hpp. The launch that may set the flag must have ended.
__device__ __forceinline__ bool is_halted(const std::int32_t* halt) { return halt != nullptr && *halt != 0; }

class LaunchGuard {
 public:
  __device__ __forceinline__ explicit LaunchGuard(LaunchStart start) : start_(start) {
#if __CUDA_ARCH__ >= 900
    if (start == LaunchStart::kBeside) cudaTriggerProgrammaticLaunchCompletion();
#endif
    if (start == LaunchStart::kAfter) {
      await_earlier_launches();
    } else {
      __threadfence();  // so that nothing is read from a cache that an earlier launch filled
    }
  }
  LaunchGuard(const LaunchGuard&) = delete;
  LaunchGuard& operator=(const LaunchGuard&) = delete;
  __device__ __forceinline__ ~LaunchGuard() {
    if (start_ == LaunchStart::kBeside && blockIdx.x == 0) await_earlier_launches();
  }

 private:
  LaunchStart start_;
};

template <class Work>
__global__ __launch_bounds__(kBlockThreads) void for_each_kernel(LaunchStart start, const std::int32_t* halt,
                                                                 std::int32_t count,
                                                                 const __grid_constant__ Work work) {
  const LaunchGuard guard(start);
  if (is_halted(halt)) return;
  const auto item = static_cast<std::int32_t>(blockIdx.x * kBlockThreads + threadIdx.x);
  if (item < count) work(item);
}

/// Work that the lanes of a warp do together. All of them call it at once, with kNone where there is no item, and with
/// their WarpShare. Up to kItemsAtOnce items take no longer than one.
template <class Work>
concept WarpWork = Work::kItemsAtOnce >
0;

/// Work that does little but wait for memory, and whose list is mostly empty.
template <class Work>
concept BriefWork = Work::kIsBrief;

/// How many blocks must fit a multiprocessor. Work that mostly waits may ask for more than usual, with fewer registers.
template <class Work>
constexpr int resident_blocks(int usual) {
  if constexpr (requires { Work::kResidentBlocks; }) return Work::kResidentBlocks;
  return usual;
}

__device__ __forceinline__ int grid_warps() { return static_cast<int>(gridDim.x) * kBlockWarps; }

/// Consecutive warps lie in different blocks, and so mostly on different multiprocessors.
__device__ __forceinline__ int spread_warp() {
  // The shuffle shows the compiler that all lanes agree, so loops over this need no checks for divergence.
  return static_cast<int>(__shfl_sync(~0U, threadIdx.x / kWarpThreads, 0) * gridDim.x + blockIdx.x);
}

/// One warp's share of a list, a piece at a time. A short list is dealt out thinly, so that few items wait on each
/// other's branches within a warp. The first `home_warps` warps take it all if they can do so at once.
///
/// With `tickets`, each further piece of a long list goes to the first warp that asks, so that all end together. Each
/// piece draws one ticket, and the last draw sets the counter back to zero.
template <class Work>
class WarpShare {
 public:
  __device__ __forceinline__ WarpShare(std::int32_t count, int warp, int home_warps, unsigned* tickets = nullptr)
      : count_(count), tickets_(count > grid_warps() * kWarpThreads ? tickets : nullptr) {
    int at_once = kWarpThreads;
    if constexpr (WarpWork<Work>) at_once = Work::kItemsAtOnce;
    const int takers = count <= at_once * home_warps ? home_warps : grid_warps();
    lanes_ = min(kWarpThreads, (count + takers - 1) / takers);
    first_ = warp * lanes_;
  }

  [[nodiscard]] __device__ __forceinline__ bool has_more() const {
    return __any_sync(~0U, first_ < count_) != 0;  // a vote shows the compiler that all lanes agree
  }

  template <class Visit>
  __device__ __forceinline__ void take_piece(const Visit& visit) {
    const int lane = static_cast<int>(threadIdx.x) % kWarpThreads;
    ticket_ = tickets_ != nullptr && lane == 0 ? atomicInc(tickets_, (count_ - 1) / kWarpThreads) : 0;
    const bool has_item = lane < lanes_ && first_ + lane < count_;
    if (WarpWork<Work> || has_item) visit(has_item ? first_ + lane : kNone);
    __syncwarp();
    first_ = next_first();
  }

  /// Within a piece, whether another follows.
  [[nodiscard]] __device__ __forceinline__ bool has_next() const { return __any_sync(~0U, next_first() < count_) != 0; }

  int kept = 0;  // items that the work has put off until the next piece

 private:
  [[nodiscard]] __device__ __forceinline__ std::int32_t next_first() const {
    const auto drawn = static_cast<std::int32_t>(__shfl_sync(~0U, ticket_, 0));
    return (tickets_ != nullptr ? kWarpThreads * drawn : first_) + grid_warps() * lanes_;
  }

  std::int32_t count_, first_;
  int lanes_;
  unsigned* tickets_;
  unsigned ticket_ = 0;
};

/// How many items in a row each thread of a block takes, at most. Near items read the same memory, and a block has one
/// cache.
inline constexpr int kLongestRun = 8;

/// Calls `visit(first, run)` for each of this block's runs. They are shorter for a shorter list, so that there are
/// several rounds of them, and so are the last, so that all blocks end together.
template <class Visit>
__device__ __forceinline__ void for_each_run(std::int32_t count, int waves, const Visit& visit) {
  const int threads = grid_warps() * kWarpThreads;
  int run = max(1, min(kLongestRun, (count - 1) / (threads * max(1, 4 / waves)) + 1));
#pragma unroll 1
  for (std::int32_t dealt = 0; dealt < count; dealt += run * threads) {
    if (run > 1) run = min(run, (count - dealt - 1) / threads + 1);
    visit(dealt + static_cast<int>(blockIdx.x) * run * kBlockThreads, run);
  }
}

/// Deals a long list out in runs, and a short one as thinly as a WarpShare is.
template <class Visit>
__device__ __forceinline__ void deal_to_blocks(const Extent& extent, const Visit& visit) {
  const std::int32_t count = extent.count();
  const int lanes = min(kWarpThreads, (count + grid_warps() - 1) / grid_warps());
  const int thread = static_cast<int>(threadIdx.x), lane = thread % kWarpThreads;
  if (lane >= lanes) return;
  const auto thin_item = static_cast<std::int32_t>(thread / kWarpThreads * gridDim.x + blockIdx.x) * lanes + lane;
  for_each_run(count, extent.waves, [&](std::int32_t first, int run) {
    std::int32_t item = lanes < kWarpThreads ? thin_item : first + thread;
#pragma unroll 1
    for (; run > 0 && item < count; --run, item += kBlockThreads) visit(item);
  });
}

template <class Work>
__global__ __launch_bounds__(kBlockThreads, resident_blocks<Work>(BriefWork<Work> ? 8 : 4)) void for_each_listed_kernel(
    LaunchStart start, const std::int32_t* halt, Extent extent, const __grid_constant__ Work work) {
  const LaunchGuard guard(start);
  if (is_halted(halt)) return;
  deal_to_blocks(extent, work);
}

/// One thread's share of several sums. With none, it does nothing.
template <int kSums>
class ThreadSums {
 public:
  template <class Terms>
  __device__ __forceinline__ void add([[maybe_unused]] const Terms& terms) {
    if constexpr (kSums > 0) {
      CLEAVE_UNROLL
      for (int k = 0; k < kSums; ++k) parts_[k].add(terms[k]);
    }
  }

  /// All the block's threads call this at once.
  template <int kThreads>
  __device__ __forceinline__ void add_block_to([[maybe_unused]] SharedSum* sums) const {
    if constexpr (kSums > 0) {
      using BlockReduce = cub::BlockReduce<PartialSum, kThreads>;
      __shared__ typename BlockReduce::TempStorage space[kSums];
      CLEAVE_UNROLL
      for (int k = 0; k < kSums; ++k) {
        if (__syncthreads_or(parts_[k].top) == 0) continue;
        const PartialSum total =
            BlockReduce(space[k]).Reduce(parts_[k], [](const PartialSum& a, const PartialSum& b) { return a + b; });
        if (threadIdx.x == 0) sums[k].add(total);
      }
    }
  }

 private:
  PartialSum parts_[kSums > 0 ? kSums : 1] = {};
};

/// A warp's share of several sums, in few registers: each lane keeps just one. With none, it does nothing.
template <int kSums>
class WarpSums {
 public:
  /// All the warp's lanes call this at once, and so `add_to`.
  template <class Terms>
  __device__ __forceinline__ void add([[maybe_unused]] const Terms& terms) {
    if constexpr (kSums > 0) {
      static_assert(kWarpThreads % kSums == 0);
      __shared__ double all[kSums][kBlockThreads + 1];
      CLEAVE_UNROLL
      for (int k = 0; k < kSums; ++k) all[k][threadIdx.x] = terms[k];
      __syncwarp();
#pragma unroll 1
      for (int k = 0; k < kSums; ++k) part_.add(all[threadIdx.x % kSums][threadIdx.x / kSums * kSums + k]);
      __syncwarp();
    }
  }

  __device__ __forceinline__ void add_to([[maybe_unused]] SharedSum* sums) {
    if constexpr (kSums > 0) {
      for (int lanes = kSums; lanes < kWarpThreads; lanes *= 2) {
        const auto other = [&](auto value) { return __shfl_xor_sync(~0U, value, lanes); };
        part_ =
            part_ + PartialSum{{other(part_.digit[0]), other(part_.digit[1]), other(part_.digit[2])}, other(part_.top)};
      }
      if (threadIdx.x % kWarpThreads < kSums) sums[threadIdx.x % kSums].add(part_);
    }
  }

 private:
  PartialSum part_{};
};

/// While the lists are short, the first gets two warps of each block and the others one each. Long ones are taken one
/// after the other, since the code of two would not fit the instruction cache.
template <int kSums, class First, class Second, class Third>
__global__ __launch_bounds__(kBlockThreads, 4) void for_each_of_three_kernel(const __grid_constant__ Job<First> first,
                                                                             const __grid_constant__ Job<Second> second,
                                                                             const __grid_constant__ Job<Third> third,
                                                                             unsigned* tickets, SharedSum* sums,
                                                                             const std::int32_t* halt) {
  __threadfence();  // so that nothing is read from a cache that an earlier launch filled
  if (is_halted(halt)) {
    await_earlier_launches();
    return;
  }
  const int blocks = static_cast<int>(gridDim.x);
  const auto from = [](int home) { return spread_warp() - home + (spread_warp() < home ? grid_warps() : 0); };
  const std::int32_t second_count = second.extent.count();
  WarpSums<kSums> own;
  const auto take_all = [&]<class Work>(WarpShare<Work> share, const Work& work) {
    const auto take = [&](std::int32_t item) {
      if constexpr (WarpWork<Work>) {
        return work(item, share);
      } else {
        return work(item);
      }
    };
    while (share.has_more()) {
      decltype(take(0)) terms{};
      share.take_piece([&](std::int32_t item) { terms = take(item); });
      own.add(terms);
    }
  };
  unsigned* const first_tickets = tickets;
  unsigned* const second_tickets = tickets + 1;
  take_all(WarpShare<First>(first.extent.count(), spread_warp(), 2 * blocks, first_tickets), first.work);
  take_all(WarpShare<Second>(second_count, from(2 * blocks), blocks, second_tickets), second.work);
  await_earlier_launches();
  for (WarpShare<Third> of_third(third.extent.count(), from(3 * blocks), blocks); of_third.has_more();)
    of_third.take_piece(third.work);
  own.add_to(sums);
}

template <class Terms>
__global__ __launch_bounds__(kBlockThreads, resident_blocks<Terms>(2)) void sum_kernel(
    LaunchStart start, const std::int32_t* halt, Extent extent, const __grid_constant__ Terms terms, SharedSum* sums) {
  const LaunchGuard guard(start);
  if (is_halted(halt)) return;
  ThreadSums<std::tuple_size_v<decltype(terms(0))>> own;
  deal_to_blocks(extent, [&](std::int32_t item) { own.add(terms(item)); });
  own.template add_block_to<kBlockThreads>(sums);
}

}  // namespace cleave
