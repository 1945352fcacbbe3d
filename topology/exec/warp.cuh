#pragma once

#include <cstring>

#include "topology/exec/cuda_kernels.cuh"

// What the lanes of a warp do together. Every lane must make each call.
namespace cleave::warp {

inline constexpr unsigned kAll = 0xffffffffU;

__device__ __forceinline__ int lane() { return static_cast<int>(threadIdx.x) % kWarpThreads; }
__device__ __forceinline__ int index_in_block() { return static_cast<int>(threadIdx.x) / kWarpThreads; }
__device__ __forceinline__ unsigned ballot(bool vote) { return __ballot_sync(kAll, vote); }
__device__ __forceinline__ unsigned earlier_lanes() { return (1U << lane()) - 1; }

/// The place of the set bit that has `n` set bits below it, in a word of `kBits`.
template <int kBits>
__device__ __forceinline__ int nth_bit(unsigned bits, int n) {
  int place = 0;
  CLEAVE_UNROLL
  for (int step = kBits / 2; step > 0; step /= 2) {
    if (__popc(bits & ((1U << (place + step)) - 1)) <= n) place += step;
  }
  return place;
}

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
  return __popc(lower | (equal & earlier_lanes()));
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
