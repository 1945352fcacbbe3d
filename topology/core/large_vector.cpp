#include "topology/core/large_vector.hpp"

#include "topology/core/large_pages.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {

void touch_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t kPage = 4096, kPagesPerThread = 512;
  ask_for_large_pages(memory, bytes);
  if (omp_get_max_threads() == 1 || bytes <= kPage * kPagesPerThread) return;
  auto* const first = static_cast<volatile std::byte*>(memory);
  parallel_for(bytes / kPage, kPagesPerThread, [&](std::size_t page) { first[page * kPage] = std::byte{}; });
}

}  // namespace cleave
