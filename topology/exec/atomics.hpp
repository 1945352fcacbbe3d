#pragma once

#include <atomic>
#include <cstdint>

#include "topology/core/host_device.hpp"

// Atomics on integers alone: their sums do not depend on order. Each returns the value it found, and is relaxed,
// since only the end of a launch orders anything.
namespace cleave {

CLEAVE_HD std::int32_t atomic_add(std::int32_t& target, std::int32_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&target, value);
#else
  return std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
#endif
}

CLEAVE_HD void atomic_add(std::int64_t& target, std::int64_t value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&target), static_cast<unsigned long long>(value));
#else
  std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// For targets in a GPU's global memory, which differ from thread to thread and are read only after a barrier. It asks
/// for no reply, which nvcc would do in any kernel that has a fence.
template <class Integer>
CLEAVE_HD void atomic_scatter(Integer& target, Integer value) {
#ifdef __CUDA_ARCH__
  const std::size_t address = __cvta_generic_to_global(&target);
  if constexpr (sizeof(Integer) == 4) {
    asm volatile("red.global.add.s32 [%0], %1;" ::"l"(address), "r"(value));
  } else {
    asm volatile("red.global.add.u64 [%0], %1;" ::"l"(address), "l"(value));
  }
#else
  atomic_add(target, value);
#endif
}

/// To two words that lie side by side. A GPU takes as long for both as for one if they come in one instruction, so
/// neighboring lanes each do one word of both their pairs.
CLEAVE_HD void atomic_scatter(std::int64_t (&targets)[2], std::int64_t first, std::int64_t second) {
#ifdef __CUDA_ARCH__
  const unsigned active = __activemask(), lane = threadIdx.x % 32, word = lane % 2;
  const auto from_partner = [&](auto value) { return __shfl_xor_sync(active, value, 1); };
  auto* const partners = reinterpret_cast<std::int64_t*>(from_partner(reinterpret_cast<std::uintptr_t>(targets)));
  const std::int64_t own = word == 0 ? first : second, given = word == 0 ? second : first, taken = from_partner(given);
  const bool is_paired = (active >> (lane ^ 1) & 1U) != 0;
  std::int64_t* const other = is_paired ? partners + word : targets + 1 - word;
  const std::int64_t others = is_paired ? taken : given;
  atomic_scatter(word == 0 ? targets[word] : *other, word == 0 ? own : others);
  atomic_scatter(word == 0 ? *other : targets[word], word == 0 ? others : own);
#else
  atomic_add(targets[0], first);
  atomic_add(targets[1], second);
#endif
}

CLEAVE_HD std::uint32_t atomic_or(std::uint32_t& target, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(&target, bits);
#else
  return std::atomic_ref(target).fetch_or(bits, std::memory_order_relaxed);
#endif
}

CLEAVE_HD void atomic_clear(std::uint32_t& target, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  atomicAnd(&target, ~bits);
#else
  std::atomic_ref(target).fetch_and(~bits, std::memory_order_relaxed);
#endif
}

CLEAVE_HD std::int32_t atomic_swap(std::int32_t& target, std::int32_t value) {
#ifdef __CUDA_ARCH__
  return atomicExch(&target, value);
#else
  return std::atomic_ref(target).exchange(value, std::memory_order_relaxed);
#endif
}

/// Stores `value` if the target holds `expected`.
CLEAVE_HD std::int32_t atomic_swap_if(std::int32_t& target, std::int32_t expected, std::int32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&target, expected, value);
#else
  std::atomic_ref(target).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
#endif
}

/// Reads a word whose other bits, or whose later value, other threads may be writing. It may be stale.
template <class Integer>
CLEAVE_HD Integer atomic_peek(Integer& source) {
#ifdef __CUDA_ARCH__
  return source;
#else
  return std::atomic_ref(source).load(std::memory_order_relaxed);
#endif
}

CLEAVE_HD void atomic_raise(std::int32_t& target, std::int32_t value) {
#ifdef __CUDA_ARCH__
  atomicMax(&target, value);
#else
  for (std::int32_t seen = atomic_peek(target); seen < value;) seen = atomic_swap_if(target, seen, value);
#endif
}

}  // namespace cleave
