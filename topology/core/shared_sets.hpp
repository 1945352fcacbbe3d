#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "topology/core/large_vector.hpp"

namespace cleave {

/// Disjoint sets that several threads may join at once. A member only ever points to a lower one of its set, so the
/// lowest is the root whatever the order of joining.
class SharedSets {
 public:
  explicit SharedSets(std::size_t count) : parent_(large_vector<std::int32_t>(count)) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  void join(std::int32_t a, std::int32_t b) {
    for (a = root(a), b = root(b); a != b; a = root(a), b = root(b)) {
      if (a < b) std::swap(a, b);
      std::int32_t expected = a;  // unless another thread has joined it meanwhile
      if (std::atomic_ref(parent_[a]).compare_exchange_weak(expected, b, std::memory_order_relaxed)) return;
    }
  }

  /// For two that join nothing else.
  void pair(std::int32_t a, std::int32_t b) { parent_[std::max(a, b)] = std::min(a, b); }

  /// For each member, its set's number in the order of their lowest members; and how many sets there are.
  std::pair<std::vector<std::int32_t>, std::int32_t> number() && {
    std::int32_t count = 0;
    for (std::int32_t item = 0; item < std::ssize(parent_); ++item) {
      const std::int32_t parent = std::exchange(parent_[item], count);
      parent_[item] = parent_[parent];
      count += parent == item ? 1 : 0;
    }
    return {std::move(parent_), count};
  }

 private:
  std::int32_t parent_of(std::int32_t item) { return std::atomic_ref(parent_[item]).load(std::memory_order_relaxed); }

  std::int32_t root(std::int32_t item) {
    for (std::int32_t parent = parent_of(item); parent != item; parent = parent_of(item)) {
      const std::int32_t next = parent_of(parent);
      if (next != parent) std::atomic_ref(parent_[item]).store(next, std::memory_order_relaxed);
      item = next;
    }
    return item;
  }

  std::vector<std::int32_t> parent_;
};

}  // namespace cleave
