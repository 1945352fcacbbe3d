#include "kernels/algebra/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "topology/core/errors.hpp"
#include "topology/core/ids.hpp"

namespace cleave::algebra {
namespace {

void expect_countable(std::size_t entries) {
  constexpr std::size_t kMost = std::numeric_limits<std::int32_t>::max();
  if (entries > kMost)
    throw RunError(fmt::format("the matrix would have over {} entries", kMost), "Use a coarser mesh");
}

/// Elements are numbered on from one kind to the next.
Buckets<std::int32_t> elements_at_nodes(std::int32_t nodes, const std::vector<ElementNodes>& kinds) {
  return sort_into_buckets<std::int32_t>(nodes, [&](auto put) {
    std::int32_t number = 0;
    for (const ElementNodes& kind : kinds) {
      for (std::int32_t element = 0; element < kind.count(); ++element, ++number) {
        for (const std::int32_t node : kind[element]) {
          CLEAVE_EXPECT(node >= 0 && node < nodes);
          put(node, number);
        }
      }
    }
  });
}

std::span<const std::int32_t> nodes_of(const std::vector<ElementNodes>& kinds, std::int32_t element) {
  auto kind = kinds.begin();
  for (; kind + 1 != kinds.end() && element >= kind->count(); ++kind) element -= kind->count();
  return (*kind)[element];
}

Pattern couple_nodes(std::int32_t nodes, const std::vector<ElementNodes>& kinds) {
  const Buckets<std::int32_t> node_to_elements = elements_at_nodes(nodes, kinds);
  Pattern pattern{.first = {0}};
  std::vector<std::int32_t> listed_by(nodes, kNone);
  for (std::int32_t node = 0; node < nodes; ++node) {
    const auto list = [&](std::int32_t other) {
      if (std::exchange(listed_by[other], node) != node) pattern.items.push_back(other);
    };
    list(node);
    std::int32_t previous = kNone;
    for (const std::int32_t element : node_to_elements[node]) {
      CLEAVE_EXPECT(std::exchange(previous, element) != element);
      std::ranges::for_each(nodes_of(kinds, element), list);
    }
    std::sort(pattern.items.begin() + pattern.first.back(), pattern.items.end());
    expect_countable(pattern.items.size());
    pattern.first.push_back(static_cast<std::int32_t>(pattern.items.size()));
  }
  return pattern;
}

}  // namespace

Pattern make_pattern(std::int32_t nodes, int unknowns_per_node, const std::vector<ElementNodes>& kinds) {
  Pattern of_nodes = couple_nodes(nodes, kinds);
  if (unknowns_per_node == 1) return of_nodes;
  const std::size_t entries = of_nodes.items.size() * unknowns_per_node * unknowns_per_node;
  expect_countable(entries);
  Pattern pattern{.first = {0}};
  pattern.items.reserve(entries);
  for (std::int32_t row = 0; row < nodes * unknowns_per_node; ++row) {
    for (const std::int32_t other : of_nodes[row / unknowns_per_node]) {
      for (int k = 0; k < unknowns_per_node; ++k) pattern.items.push_back(other * unknowns_per_node + k);
    }
    pattern.first.push_back(static_cast<std::int32_t>(pattern.items.size()));
  }
  return pattern;
}

Buckets<std::int32_t> elements_by_color(std::int32_t nodes, const ElementNodes& elements) {
  constexpr int kColorsPerPass = 64;  // a bit for each at every node
  std::vector<std::int32_t> color_of(elements.count());
  std::vector<std::int32_t> waiting(elements.count());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::int32_t colors = 0;
  while (!waiting.empty()) {
    const std::int32_t first_color = colors;
    std::vector<std::uint64_t> taken_at(nodes);
    std::erase_if(waiting, [&](std::int32_t element) {
      std::uint64_t taken = 0;
      for (const std::int32_t node : elements[element]) taken |= taken_at[node];
      const int bit = std::countr_one(taken);
      if (bit == kColorsPerPass) return false;
      for (const std::int32_t node : elements[element]) taken_at[node] |= std::uint64_t{1} << bit;
      color_of[element] = first_color + bit;
      colors = std::max(colors, color_of[element] + 1);
      return true;
    });
  }
  return sort_into_buckets<std::int32_t>(colors, [&](auto put) {
    for (std::int32_t element = 0; element < elements.count(); ++element) put(color_of[element], element);
  });
}

}  // namespace cleave::algebra
