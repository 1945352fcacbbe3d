#pragma once

#include "topology/core/box.hpp"
#include "topology/exec/array.hpp"

// Finds the boxes that may hold a place. A box is filed in the cells that it covers, on the level whose cells are about
// its size, so a graded mesh costs no more than an even one. Cells share a table of buckets, so pieces may fly any
// distance.
namespace cleave::contact {

template <class X>
struct GridView {
  static constexpr int kLevels = 32;
  static constexpr std::int32_t kFewestBuckets = 64;

  double finest;         // cell
  std::int32_t buckets;  // a power of two
  /// For each bucket and one more: its count, then where it ends, and once it is filled where it begins.
  View<std::int32_t, X> bounds;
  View<std::int32_t, X> entries;
  std::uint32_t* levels;

  /// The lowest on which it covers at most three cells each way. kLevels if there is none, as in an unstable run.
  [[nodiscard]] CLEAVE_HD int level_of(const Box& box) const {
    const Vec2 size = box.high - box.low;
    int level = 0;
    while (level < kLevels && !(size.x < 2 * cell(level) && size.y < 2 * cell(level))) ++level;
    return level;
  }

  CLEAVE_HD void count(const Box& box) const {
    const int level = level_of(box);
    if (level == kLevels) return;
    if ((atomic_peek(*levels) >> level & 1U) == 0) atomic_or(*levels, 1U << level);
    for_each_bucket(box, level, [&](std::int32_t bucket) { atomic_add(bounds[bucket], 1); });
  }

  CLEAVE_HD void file(const Box& box, std::int32_t item) const {
    const int level = level_of(box);
    if (level == kLevels) return;
    for_each_bucket(box, level, [&](std::int32_t bucket) { entries[atomic_add(bounds[bucket], -1) - 1] = item; });
  }

  /// With `bounds` as flags, on the lowest level alone. The last one stands for everywhere.
  CLEAVE_HD void mark(const Box& box) const {
    if (level_of(box) > 0) bounds[buckets] = 1;
    for_each_bucket(box, 0, [&](std::int32_t bucket) { bounds[bucket] = 1; });
  }

  /// True if it meets a box that was marked, and for some others.
  [[nodiscard]] CLEAVE_HD bool is_marked(const Box& box) const {
    std::int32_t marks = level_of(box) + bounds[buckets];
    for_each_bucket(box, 0, [&](std::int32_t bucket) { marks += bounds[bucket]; });
    return marks > 0;
  }

  /// Calls `visit(item, level)` once on its own level for each box that holds `place`. It also calls it for others.
  template <class Visit>
  CLEAVE_HD void for_each_at(Vec2 place, const Visit& visit) const {
    for (int level = 0; level < kLevels && *levels >> level != 0; ++level) {
      if ((*levels >> level & 1U) == 0) continue;
      const std::int32_t bucket = bucket_of(cell_of(place.x, level), cell_of(place.y, level), level);
      for (std::int32_t k = bounds[bucket], end = bounds[bucket + 1]; k < end; ++k) visit(entries[k], level);
    }
  }

 private:
  [[nodiscard]] CLEAVE_HD double cell(int level) const { return finest * static_cast<double>(1U << level); }

  [[nodiscard]] CLEAVE_HD std::int64_t cell_of(double coordinate, int level) const {
    const double index = std::floor(coordinate / cell(level));
    return index > -0x1p50 && index < 0x1p50 ? static_cast<std::int64_t>(index) : 0;
  }

  /// Rows lie the golden section of the table apart. So the cells of one box never share a bucket, and a straight
  /// boundary spreads over the table whichever way it runs.
  [[nodiscard]] CLEAVE_HD std::int32_t bucket_of(std::int64_t x, std::int64_t y, int level) const {
    const std::int64_t row = static_cast<std::int64_t>(0.618 * buckets) | 1;
    const std::uint64_t mixed = static_cast<std::uint64_t>(x) + static_cast<std::uint64_t>(y) * row + level * (row / 3);
    return static_cast<std::int32_t>(mixed & (buckets - 1));
  }

  template <class Visit>
  CLEAVE_HD void for_each_bucket(const Box& box, int level, const Visit& visit) const {
    const std::int64_t left = cell_of(box.low.x, level), right = cell_of(box.high.x, level);
    const std::int64_t bottom = cell_of(box.low.y, level), top = cell_of(box.high.y, level);
    for (std::int64_t y = bottom; y <= top && y < bottom + 4; ++y) {
      for (std::int64_t x = left; x <= right && x < left + 4; ++x) visit(bucket_of(x, y, level));
    }
  }
};

}  // namespace cleave::contact
