#pragma once

#include <cstddef>
#include <vector>

#include "topology/core/parallel.hpp"

namespace cleave {

/// `count` default values. Fresh memory takes longer to get from the system than to fill, so all threads ask for it.
template <class T>
std::vector<T> large_vector(std::size_t count) {
  constexpr std::size_t kPage = 4096, kPagesPerThread = 512;
  std::vector<T> values;
  values.reserve(count);
  if (omp_get_max_threads() > 1) {
    auto* const bytes = reinterpret_cast<volatile std::byte*>(values.data());
    parallel_for(count * sizeof(T) / kPage, kPagesPerThread,
                 [&](std::size_t page) { bytes[page * kPage] = std::byte{}; });
  }
  values.resize(count);
  return values;
}

}  // namespace cleave
