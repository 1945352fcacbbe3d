#pragma once

#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "topology/core/large_pages.hpp"

namespace cleave {

inline bool& is_freed_memory_kept() {
  static bool is_kept = false;
  return is_kept;
}

/// Tells the C library to keep some of what each thread frees, for a process that goes from one small run to the next.
/// Each run would otherwise get all its pages from the system anew. Large arrays still go back at once.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
  is_freed_memory_kept() = true;
#endif
}

/// For a thread whose heap is to hold many arrays that are each too small for a large page. It does nothing unless
/// freed memory is kept, since only then do these blocks come from that heap and stay in it.
inline void ask_for_large_heap_pages() {
  if (!is_freed_memory_kept()) return;
  constexpr std::size_t kBytes = 30 << 20;
  std::array<std::unique_ptr<std::byte[]>, 2> blocks;
  for (auto& block : blocks) {
    block.reset(new (std::nothrow) std::byte[kBytes]);
    if (block) ask_for_large_pages(block.get(), kBytes);
  }
}

/// Gives the system back what the C library has kept, at the price of getting those pages anew.
inline void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace cleave
