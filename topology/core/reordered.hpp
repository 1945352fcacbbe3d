#pragma once

#include <cstdint>
#include <vector>

#include "topology/core/large_vector.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {

/// The items of `values` at the places that `order` lists.
template <class T>
std::vector<T> reordered(const std::vector<T>& values, const std::vector<std::int32_t>& order) {
  auto result = large_vector<T>(order.size());
  parallel_for(order.size(), [&](std::size_t k) { result[k] = values[order[k]]; });
  return result;
}

}  // namespace cleave
