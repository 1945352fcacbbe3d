#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "topology/core/buckets.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {

/// For each of `count` items, the first with the same corners. `corners(item)` gives an array, padded with kNone.
template <class Corners>
std::vector<std::int32_t> first_with_same_corners(std::int32_t count, std::size_t points, Corners corners) {
  const auto buckets = sort_into_buckets<std::int32_t>(points, [&](auto put) {
    for (std::int32_t item = 0; item < count; ++item) put(std::ranges::max(corners(item)), item);
  });
  constexpr std::int32_t kPiece = 4096;
  std::vector<std::int32_t> first(count);
  parallel_for((buckets.count() + kPiece - 1) / kPiece, 1, [&](std::int32_t piece) {
    std::vector<std::pair<decltype(corners(0)), std::int32_t>> alike;
    for (std::int32_t point = piece * kPiece; point < std::min((piece + 1) * kPiece, buckets.count()); ++point) {
      alike.clear();
      for (const std::int32_t item : buckets[point]) std::ranges::sort(alike.emplace_back(corners(item), item).first);
      std::ranges::sort(alike);
      for (std::size_t k = 0; k < alike.size(); ++k) {
        first[alike[k].second] =
            k > 0 && alike[k].first == alike[k - 1].first ? first[alike[k - 1].second] : alike[k].second;
      }
    }
  });
  return first;
}

}  // namespace cleave
