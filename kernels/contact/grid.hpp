#pragma once

#include "kernels/contact/lattice.hpp"
#include "kernels/math/lanes.hpp"
#include "topology/core/ids.hpp"
#include "topology/exec/array.hpp"

// Finds the boxes that may hold a place. A box is filed in the cells that it covers, on the level whose cells are about
// its size, so a graded mesh costs no more than an even one. Cells share a table of buckets, so empty space costs
// nothing.
namespace cleave::contact {

/// Those on level k are 2^k of the lattice's units wide.
struct Cells {
  static constexpr int kLevels = 29;
  static constexpr std::int32_t kFewestBuckets = 64;
  static constexpr float kFinest = 0.5F;

  std::int32_t buckets;  // a power of two
  /// The least width of a box's cells, as a share of its own. It covers at most three each way, or two once this is 1.
  float coarseness = kFinest;

  /// kLevels if there is none, as in an unstable run.
  [[nodiscard]] CLEAVE_HD int level_of(const LatticeBox& box) const {
    const int level = highest_bit(coarseness * static_cast<float>(box.size())) + 1;
    return level < kLevels ? level : kLevels;
  }

  /// Rows lie about the golden section of the table apart, so a straight boundary spreads over it whichever way it
  /// runs. That distance is 5 more than a multiple of 16. So the cells of one box never share a bucket, even where the
  /// lattice wraps around.
  [[nodiscard]] CLEAVE_HD std::int32_t bucket_at(LatticePoint place, int level) const {
    const auto count = static_cast<std::uint32_t>(buckets);
    const std::uint32_t row = (static_cast<std::uint32_t>(count * std::uint64_t{0x9E37'79B9} >> 32) & ~15U) | 5U;
    return static_cast<std::int32_t>(((place.x >> level) + (place.y >> level) * row + level * (row / 3)) & (count - 1));
  }

  /// Of the cells that a box covers, in x or y.
  static CLEAVE_HD std::uint32_t count_along(std::uint32_t low, std::uint32_t size, int level) {
    return (((low & ((1U << level) - 1)) + size) >> level) + 1;
  }

  template <class Visit>
  CLEAVE_HD void for_each_bucket(const LatticeBox& box, int level, const Visit& visit) const {
    const std::uint32_t columns = count_along(box.low.x, box.width, level),
                        rows = count_along(box.low.y, box.height, level);
    for (std::uint32_t y = 0; y < rows; ++y) {
      for (std::uint32_t x = 0; x < columns; ++x)
        visit(bucket_at({box.low.x + (x << level), box.low.y + (y << level)}, level));
    }
  }
};

/// Entries are counted from 1, so that an empty grid is all zeros.
struct alignas(8) GridEntry {
  std::uint64_t next : 31, level : 5, item : 28;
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
  static CLEAVE_HD std::int32_t count_entries(const LatticeBox& box, int level) {
    if (level == Cells::kLevels) return 0;
    return static_cast<std::int32_t>(Cells::count_along(box.low.x, box.width, level) *
                                     Cells::count_along(box.low.y, box.height, level));
  }

  /// The first of so many entries, or kNone if there is no room.
  [[nodiscard]] CLEAVE_HD std::int32_t take_entries(std::int32_t count) const {
    const std::int32_t place = atomic_add(counters->entries, count);
    return place < 0 || place > room - count ? kNone : place;
  }

  /// In the entries from `place` on, which it advances.
  CLEAVE_HD void file(const LatticeBox& box, int level, std::int32_t item, std::int32_t& place) const {
    if (level == Cells::kLevels) return;
    if ((atomic_peek(counters->levels) >> level & 1U) == 0) atomic_or(counters->levels, 1U << level);
    cells.for_each_bucket(box, level, [&](std::int32_t bucket) {
      const auto field = [](std::int32_t value) { return static_cast<std::uint64_t>(value); };
      entries[place] = {field(atomic_swap(heads[bucket], place + 1)), field(level), field(item)};
      ++place;
    });
  }

  /// Calls `visit(item)` once for each box that holds `place` and passes the `test`, which takes an item in each lane.
  /// It also tries others.
  template <class Real, class Test, class Visit>
  CLEAVE_HD void for_each_at(LatticePoint place, const Test& test, const Visit& visit) const {
    for (std::uint32_t levels = counters->levels; levels != 0; levels &= levels - 1) {
      const int level = highest_bit(static_cast<float>(levels & -levels));
      for (std::int32_t link = heads[cells.bucket_at(place, level)]; link != 0;) {
        // Lanes past the chain's end repeat its last item.
        PerLane<std::int32_t, Real> items;
        PerLane<std::uint32_t, Real> are_due;
        GridEntry entry{};
        for_all_lanes<Real>([&](int lane) {
          if (link != 0) entry = entries[link - 1];
          are_due[lane] = link != 0 && static_cast<int>(entry.level) == level ? 1 : 0;
          items[lane] = static_cast<std::int32_t>(entry.item);
          link = static_cast<std::int32_t>(entry.next);
        });
        const MaskOf<Real> is_due = has_flag(from_lanes<Real>([&](int lane) { return are_due[lane]; }), 1);
        if (!is_skipped(is_due)) for_each_lane(is_due & test(items), [&](int lane) { visit(items[lane]); });
      }
    }
  }
};

/// A bit for each bucket, on one level alone. The word after the last stands for everywhere.
template <class X>
struct MarksView {
  Cells cells;
  int level;
  View<std::uint32_t, X> words;

  [[nodiscard]] CLEAVE_HD std::uint32_t width() const { return 1U << level; }

  /// All within a cell's width of the box.
  CLEAVE_HD void mark_around(const LatticeBox& box) const {
    if (box.size() > 2 * width()) {
      words[cells.buckets / 32] = 1;
      return;
    }
    cells.for_each_bucket(box.with_rim(width()), level,
                          [&](std::int32_t bucket) { atomic_or(words[bucket / 32], 1U << bucket % 32); });
  }

  /// True if it lies within `range` of a box that was marked, and for some others.
  [[nodiscard]] CLEAVE_HD bool may_be_near(const LatticeBox& box, float range) const {
    const std::int32_t bucket = cells.bucket_at(box.center(), level);
    const bool is_marked = (words[cells.buckets / 32] | (words[bucket / 32] >> bucket % 32 & 1U)) != 0;
    return is_marked | (box.size() / 2 + box.rim_for(1.01F * range) >= width());
  }
};

}  // namespace cleave::contact
