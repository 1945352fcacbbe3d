#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>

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

}  // namespace cleave
