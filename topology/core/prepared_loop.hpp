#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "topology/core/parallel.hpp"

namespace cleave {

/// Calls `use(item, prepare(item))` for each item below `count`, in order and on this thread, as a sum needs. All
/// threads share the calls of `prepare`, a batch ahead, so it must not depend on what `use` does. In a mesh whose
/// neighbors lie far apart in memory, fetching them is most of a loop's time.
template <class Index, class Prepare, class Use>
void for_each_prepared(Index count, const Prepare& prepare, const Use& use) {
  using Prepared = std::invoke_result_t<Prepare, Index>;
  constexpr std::int64_t kWorthSharing = 1 << 16;
  constexpr std::int64_t kPerThread = std::max<std::size_t>((1 << 18) / sizeof(Prepared), 64);
  const auto end = static_cast<std::int64_t>(count);
  if (end <= kWorthSharing || omp_get_max_threads() == 1) {
    for (Index item = 0; item < count; ++item) use(item, prepare(item));
    return;
  }
  struct Place {  // a vector of bools would pack them
    Prepared value;
  };
  std::vector<Place> batch(std::min(kPerThread * omp_get_max_threads(), end));
  for (std::int64_t first = 0; first < end; first += std::ssize(batch)) {
    const std::int64_t size = std::min(std::ssize(batch), end - first);
    parallel_for(size, std::min<std::int64_t>(kPerThread / 8, 2048),
                 [&](std::int64_t k) { batch[k].value = prepare(static_cast<Index>(first + k)); });
    for (std::int64_t k = 0; k < size; ++k) use(static_cast<Index>(first + k), batch[k].value);
  }
}

}  // namespace cleave
