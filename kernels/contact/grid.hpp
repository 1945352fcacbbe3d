#pragma once

#include "kernels/math/lanes.hpp"
#include "topology/core/box.hpp"
#include "topology/core/ids.hpp"
#include "topology/exec/array.hpp"

// Finds the boxes that may hold a place. A box is filed in the cells that it covers, on the level whose cells are about
// its size, so a graded mesh costs no more than an even one. Cells share a table of buckets, so pieces may fly any
// distance.
namespace cleave::contact {

struct Cells {
  static constexpr int kLevels = 32;
  static constexpr std::int32_t kFewestBuckets = 64;

  double finest;
  std::int32_t buckets;  // a power of two

  /// The lowest on which it covers at most three cells each way. kLevels if there is none, as in an unstable run.
  [[nodiscard]] CLEAVE_HD int level_of(const Box& box) const {
    const Vec2 size = box.high - box.low;
    int level = 0;
    while (level < kLevels && !(size.x < 2 * cell(level) && size.y < 2 * cell(level))) ++level;
    return level;
  }

  [[nodiscard]] CLEAVE_HD std::int32_t bucket_at(Vec2 place, int level) const {
    return bucket_of(cell_of(place.x, level), cell_of(place.y, level), level);
  }

  template <class Visit>
  CLEAVE_HD void for_each_bucket(const Box& box, int level, const Visit& visit) const {
    const std::int64_t left = cell_of(box.low.x, level), right = cell_of(box.high.x, level);
    const std::int64_t bottom = cell_of(box.low.y, level), top = cell_of(box.high.y, level);
    for (std::int64_t y = bottom; y <= top && y < bottom + 4; ++y) {
      for (std::int64_t x = left; x <= right && x < left + 4; ++x) visit(bucket_of(x, y, level));
    }
  }

 private:
  [[nodiscard]] CLEAVE_HD double cell(int level) const { return finest * static_cast<double>(1U << level); }

  [[nodiscard]] CLEAVE_HD std::int64_t cell_of(double coordinate, int level) const {
    const double index = std::floor(coordinate * (1 / cell(level)));
    return index > -0x1p50 && index < 0x1p50 ? static_cast<std::int64_t>(index) : 0;
  }

  /// Rows lie the golden section of the table apart. So the cells of one box never share a bucket, and a straight
  /// boundary spreads over the table whichever way it runs.
  [[nodiscard]] CLEAVE_HD std::int32_t bucket_of(std::int64_t x, std::int64_t y, int level) const {
    const std::int64_t row = static_cast<std::int64_t>(0.618 * buckets) | 1;
    const std::uint64_t mixed = static_cast<std::uint64_t>(x) + static_cast<std::uint64_t>(y) * row + level * (row / 3);
    return static_cast<std::int32_t>(mixed & (buckets - 1));
  }
};

/// Entries are counted from 1, so that an empty grid is all zeros.
struct alignas(8) GridEntry {
  std::int32_t item, next;
};

struct GridCounters {
  std::int32_t entries;  // with any that had no room
  std::uint32_t levels;  // that hold any box, a bit each
};

template <class X>
struct GridView {
  Cells cells;
  View<std::int32_t, X> heads;  // for each bucket, the first of its chain of entries
  View<GridEntry, X> entries;
  std::int32_t room;
  GridCounters* counters;

  /// Of a box, on its level. One that is given kLevels for that is left out.
  [[nodiscard]] CLEAVE_HD std::int32_t count_entries(const Box& box, int level) const {
    std::int32_t count = 0;
    if (level < Cells::kLevels) cells.for_each_bucket(box, level, [&](std::int32_t /*bucket*/) { ++count; });
    return count;
  }

  /// The first of so many entries, or kNone if there is no room.
  [[nodiscard]] CLEAVE_HD std::int32_t take_entries(std::int32_t count) const {
    const std::int32_t place = atomic_add(counters->entries, count);
    return place < 0 || place > room - count ? kNone : place;
  }

  /// In the entries from `place` on, which it advances.
  CLEAVE_HD void file(const Box& box, int level, std::int32_t item, std::int32_t& place) const {
    if (level == Cells::kLevels) return;
    if ((atomic_peek(counters->levels) >> level & 1U) == 0) atomic_or(counters->levels, 1U << level);
    cells.for_each_bucket(box, level, [&](std::int32_t bucket) {
      entries[place] = {item, atomic_swap(heads[bucket], place + 1)};
      ++place;
    });
  }

  [[nodiscard]] CLEAVE_HD bool has_one_level() const { return (counters->levels & (counters->levels - 1)) == 0; }

  /// Calls `visit(item, level)` once on its own level for each box that holds `place` and passes the `test`, which
  /// takes an item in each lane. It also tries others.
  template <class Real, class Test, class Visit>
  CLEAVE_HD void for_each_at(Vec2 place, const Test& test, const Visit& visit) const {
    const std::uint32_t levels = counters->levels;
    for (int level = 0; level < Cells::kLevels && levels >> level != 0; ++level) {
      if ((levels >> level & 1U) == 0) continue;
      for (std::int32_t link = heads[cells.bucket_at(place, level)]; link != 0;) {
        // Lanes past the chain's end repeat its last item.
        PerLane<std::int32_t, Real> items, links;
        GridEntry entry{};
        for_all_lanes<Real>([&](int lane) {
          links[lane] = link;
          if (link != 0) entry = entries[link - 1];
          items[lane] = entry.item;
          link = entry.next;
        });
        const MaskOf<Real> exists = from_lanes<Real>([&](int lane) { return links[lane]; }) > 0;
        for_each_lane(exists & test(items), [&](int lane) { visit(items[lane], level); });
      }
    }
  }
};

/// A bit for each bucket, on the lowest level alone. The word after the last stands for everywhere.
template <class X>
struct MarksView {
  Cells cells;
  View<std::uint32_t, X> words;

  CLEAVE_HD void mark(const Box& box) const {
    if (cells.level_of(box) > 0) words[cells.buckets / 32] = 1;
    cells.for_each_bucket(box, 0, [&](std::int32_t bucket) { atomic_or(words[bucket / 32], 1U << bucket % 32); });
  }

  /// True if it meets a box that was marked, and for some others.
  [[nodiscard]] CLEAVE_HD bool is_marked(const Box& box) const {
    std::uint32_t marks = cells.level_of(box) + words[cells.buckets / 32];
    cells.for_each_bucket(box, 0, [&](std::int32_t bucket) { marks |= words[bucket / 32] >> bucket % 32 & 1U; });
    return marks != 0;
  }
};

}  // namespace cleave::contact
