#pragma once

#include <vector>

#include "topology/connectivity.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/shared_sets.hpp"

namespace cleave {

/// Labels `count` items after `join(sets, facet)` has been called for every facet that still holds.
template <class Join>
Labels label_across(const std::vector<Facet>& facets, const std::vector<bool>& is_cut, std::size_t count, Join join) {
  SharedSets sets(count);
  parallel_for(facets.size(), [&](std::size_t facet) {
    if (facets[facet].interior() && (is_cut.empty() || !is_cut[facet])) join(sets, facets[facet]);
  });
  auto [labels, label_count] = std::move(sets).number();
  return {.of = std::move(labels), .count = label_count};
}

inline void join_elements(SharedSets& sets, Facet facet) { sets.join(facet.element[0], facet.element[1]); }

}  // namespace cleave
