#pragma once

#include <cstring>

#include "topology/exec/cuda_kernels.cuh"

// What the lanes of a warp do together. Every lane must make each call.
namespace cleave::warp {

inline constexpr unsigned kAll = 0xffffffffU;

__device__ __forceinline__ int lane() { return static_cast<int>(threadIdx.x) % kWarpThreads; }
__device__ __forceinline__ int index_in_block() { return static_cast<int>(threadIdx.x) / kWarpThreads; }
__device__ __forceinline__ unsigned ballot(bool vote) { return __ballot_sync(kAll, vote); }
__device__ __forceinline__ int lowest(unsigned lanes) { return __ffs(static_cast<int>(lanes)) - 1; }
__device__ __forceinline__ int highest(unsigned lanes) { return kWarpThreads - 1 - __clz(static_cast<int>(lanes)); }

template <class T>
__device__ __forceinline__ T from_lane(const T& value, int source) {
  int words[sizeof(T) / 4];
  std::memcpy(words, &value, sizeof value);
  CLEAVE_UNROLL
  for (int& word : words) word = __shfl_sync(kAll, word, source);
  T result;
  std::memcpy(&result, words, sizeof result);
  return result;
}

/// Calls `visit` with the value of each of this lane's `sources`, lowest first. `value()` is asked anew for each.
template <class Value, class Visit>
__device__ __forceinline__ void in_order(unsigned sources, const Value& value, const Visit& visit) {
  for (; __any_sync(kAll, sources != 0); sources &= sources - 1) {
    const auto next = from_lane(value(), lowest(sources));
    if (sources != 0) visit(next);
  }
}

/// Calls `visit` with 0, 1, 2 and so on in every lane, at least `count` times in each. It asks only at every fourth
/// whether to go on, since that takes longer than a short visit.
template <class Visit>
__device__ __forceinline__ void count_up_to(int count, const Visit& visit) {
  constexpr int kAtOnce = 4;
#pragma unroll 1
  for (int done = 0; __any_sync(kAll, done < count); done += kAtOnce) {
    CLEAVE_UNROLL
    for (int k = 0; k < kAtOnce; ++k) visit(done + k);
  }
}

/// This lane's place once the lanes are sorted by their keys of `kBits` bits. Equal ones keep their order.
template <int kBits>
__device__ __forceinline__ int sorted_place(unsigned key) {
  unsigned lower = 0;
  unsigned equal = kAll;
  CLEAVE_UNROLL
  for (int bit = kBits - 1; bit >= 0; --bit) {
    const bool is_set = (key >> bit & 1) != 0;
    const unsigned set = ballot(is_set);
    if (is_set) lower |= equal & ~set;
    equal &= is_set ? set : ~set;
  }
  return __popc(lower | (equal & ((1U << lane()) - 1)));
}

/// The first lane whose `rising` value is above `bound`, or the last lane.
__device__ __forceinline__ int first_above(int rising, int bound) {
  int found = 0;
  CLEAVE_UNROLL
  for (int step = kWarpThreads / 2; step > 0; step /= 2) {
    if (from_lane(rising, found + step - 1) <= bound) found += step;
  }
  return found;
}

}  // namespace cleave::warp
