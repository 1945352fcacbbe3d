#pragma once

#include <cstdint>
#include <utility>

#include "topology/core/host_device.hpp"

namespace cleave {

/// Asks a CPU's second-level cache for the memory `bytes` after `start`, which need not exist. g++ drops the call of a
/// function that does nothing else, so each of those is always_inline.
[[gnu::always_inline]] inline void prefetch(const void* start, std::uintptr_t bytes = 0) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go past its array
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + bytes), 0, 2);
}

/// Asks a CPU's first-level cache for an entry of each array. An empty one does no harm.
template <class... Views>
[[gnu::always_inline]] inline void prefetch_each(std::size_t index, const Views&... arrays) {
  const std::uintptr_t entries[] = {reinterpret_cast<std::uintptr_t>(arrays.data) + index * sizeof *arrays.data...};
  CLEAVE_UNROLL
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go past its array
  for (const std::uintptr_t entry : entries) __builtin_prefetch(reinterpret_cast<const void*>(entry));
}

/// Asks its second-level cache for `count` entries of each, from `first` on.
template <class... Views>
[[gnu::always_inline]] inline void prefetch_entries(std::size_t first, std::size_t count, const Views&... arrays) {
  constexpr std::size_t kLine = 64;
  const std::pair<const void*, std::size_t> all[] = {{arrays.data, sizeof *arrays.data}...};
  CLEAVE_UNROLL
  for (const auto& [start, entry] : all) {
    for (std::size_t byte = 0; byte < count * entry + kLine - 1; byte += kLine) prefetch(start, first * entry + byte);
  }
}

/// Into the second-level cache, which is coherent, so another launch may still be writing there.
CLEAVE_HD void prefetch_on_gpu([[maybe_unused]] const void* memory) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(memory));
#endif
}

}  // namespace cleave
