#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "topology/core/buckets.hpp"

namespace cleave::algebra {

/// The columns of each row of a square matrix, rising. Every row holds its diagonal.
using Pattern = Buckets<std::int32_t>;

/// Elements of one kind: their nodes, end to end. No element has a node twice.
struct ElementNodes {
  int per_element = 0;
  std::span<const std::int32_t> nodes;

  [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(nodes.size() / per_element); }
  std::span<const std::int32_t> operator[](std::size_t element) const {
    return nodes.subspan(element * per_element, per_element);
  }
};

/// Couples all unknowns of each element. Unknown `k` of a node is number `node * unknowns_per_node + k`.
/// Throws RunError if there are more entries than 32 bits can count.
Pattern make_pattern(std::int32_t nodes, int unknowns_per_node, const std::vector<ElementNodes>& kinds);

/// The elements of each color, rising. Each has the lowest color that no earlier element at its nodes has.
Buckets<std::int32_t> elements_by_color(std::int32_t nodes, const ElementNodes& elements);

}  // namespace cleave::algebra
