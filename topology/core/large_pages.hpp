#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>
#include <memory>

namespace cleave {

/// For fresh memory that is about to be filled. With small pages, faults take two fifths of a large mesh's set-up.
inline void ask_for_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = std::size_t{1} << 21;
  const std::size_t lead = (0 - reinterpret_cast<std::uintptr_t>(memory)) % kPage;
  // A refusal only leaves the pages small.
  if (bytes >= lead + kPage) madvise(static_cast<char*>(memory) + lead, (bytes - lead) / kPage * kPage, MADV_HUGEPAGE);
#endif
}

/// The same for the calling thread's heap, if it is to hold many arrays that are each too small for that. It has an
/// effect only under keep_freed_memory, where these blocks come from that heap and stay in it.
inline void ask_for_large_heap_pages() {
  constexpr std::size_t kBytes = 30 << 20;
  const auto first = std::make_unique_for_overwrite<std::byte[]>(kBytes);
  const auto second = std::make_unique_for_overwrite<std::byte[]>(kBytes);
  ask_for_large_pages(first.get(), kBytes);
  ask_for_large_pages(second.get(), kBytes);
}

}  // namespace cleave
