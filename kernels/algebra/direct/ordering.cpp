#include "kernels/algebra/direct/ordering.hpp"

#include <algorithm>

#include "topology/core/ids.hpp"

namespace cleave::algebra {
namespace {

Ordering measure_band(const Pattern& pattern, std::vector<std::int32_t> unknowns) {
  Ordering order{.unknown_of = std::move(unknowns), .place_of = std::vector<std::int32_t>(pattern.count(), kNone)};
  for (std::int32_t place = 0; place < order.size(); ++place) order.place_of[order.unknown_of[place]] = place;
  order.reach.resize(order.size());
  std::int32_t last = 0;
  for (std::int32_t place = 0; place < order.size(); ++place) {
    for (const std::int32_t other : pattern[order.unknown_of[place]]) last = std::max(last, order.place_of[other]);
    order.reach[place] = last + 1;
    const std::int32_t height = last + 1 - place;
    order.half_band = std::max(order.half_band, height);
    order.entries += height;
    order.operations += static_cast<double>(height) * height;
  }
  return order;
}

/// The unknowns that can be reached from one, breadth first, with each one's new neighbors by rising degree.
struct LevelWalk {
  std::vector<std::int32_t> unknowns;
  std::size_t last_level = 0;  // where it starts
  std::int32_t levels = 0;
};

/// Passes over what is `taken`, and leaves that as it was.
LevelWalk walk_levels(const Pattern& pattern, std::int32_t root, std::vector<std::uint8_t>& taken) {
  LevelWalk walk{.unknowns = {root}};
  std::vector<std::int32_t>& queue = walk.unknowns;
  taken[root] = 1;
  for (std::size_t next = 0, level_end = 0; next < queue.size(); ++next) {
    if (next == level_end) {
      walk.last_level = next;
      level_end = queue.size();
      ++walk.levels;
    }
    const auto known = std::ssize(queue);
    for (const std::int32_t other : pattern[queue[next]]) {
      if (taken[other] != 0) continue;
      taken[other] = 1;
      queue.push_back(other);
    }
    std::ranges::sort(queue.begin() + known, queue.end(), {},
                      [&](std::int32_t unknown) { return std::pair(pattern.size(unknown), unknown); });
  }
  for (const std::int32_t unknown : queue) taken[unknown] = 0;
  return walk;
}

/// George and Liu's search for a root at one end of its piece.
LevelWalk walk_from_an_end(const Pattern& pattern, std::int32_t start, std::vector<std::uint8_t>& taken) {
  for (LevelWalk walk = walk_levels(pattern, start, taken);;) {
    const auto farthest = std::span(walk.unknowns).subspan(walk.last_level);
    const std::int32_t root =
        std::ranges::min(farthest, {}, [&](std::int32_t unknown) { return pattern.size(unknown); });
    LevelWalk back = walk_levels(pattern, root, taken);
    if (back.levels <= walk.levels) return back;
    walk = std::move(back);
  }
}

}  // namespace

Ordering given_order(const Pattern& pattern, const std::vector<std::uint8_t>& held) {
  std::vector<std::int32_t> unknowns;
  for (std::int32_t unknown = 0; unknown < pattern.count(); ++unknown) {
    if (held[unknown] == 0) unknowns.push_back(unknown);
  }
  return measure_band(pattern, std::move(unknowns));
}

Ordering narrow_order(const Pattern& pattern, const std::vector<std::uint8_t>& held) {
  std::vector<std::uint8_t> taken = held;
  std::vector<std::int32_t> unknowns;
  std::int32_t levels = 0;
  for (std::int32_t start = 0; start < pattern.count(); ++start) {
    if (taken[start] != 0) continue;
    const LevelWalk piece = walk_from_an_end(pattern, start, taken);
    for (const std::int32_t unknown : piece.unknowns) taken[unknown] = 1;
    unknowns.insert(unknowns.end(), piece.unknowns.rbegin(), piece.unknowns.rend());
    levels = std::max(levels, piece.levels);
  }
  Ordering order = measure_band(pattern, std::move(unknowns));
  if (Ordering given = given_order(pattern, held); given.operations <= order.operations) order = std::move(given);
  order.levels = levels;
  return order;
}

}  // namespace cleave::algebra
