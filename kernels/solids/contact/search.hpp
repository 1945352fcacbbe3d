#pragma once

#include "kernels/solids/contact/views.hpp"

// Lists every pair of cells that can come within range before a node has moved by the skin.
//
// A cell's box is filed by its lowest corner, on the level of a grid whose cubes are about half its size, so a graded
// mesh costs no more than an even one. The cubes share a table of buckets, so pieces may fly any distance.
namespace cleave::solids {

struct FiledCell {
  Vec3 low, high;
  std::uint64_t cube;  // see CellGridView::cube_at
  std::int32_t cell, level;
};

template <class X>
struct CellGridView {
  View<std::int32_t, X> starts;  // of each bucket's entries, and then where the last one's end
  View<FiledCell, X> entries;
  std::uint32_t mask;
  double finest;  // the widest box on the lowest level
  int levels;     // a cell that fits none has been torn apart, as in an unstable run

  [[nodiscard]] CLEAVE_HD double widest(int level) const { return finest * static_cast<double>(1U << level); }

  [[nodiscard]] CLEAVE_HD std::array<std::int64_t, 3> indices_of(Vec3 place, int level) const {
    const auto index = [scale = 2 / widest(level)](double coordinate) {
      return static_cast<std::int64_t>(clamped(std::floor(scale * coordinate), -0x1p50, 0x1p50));
    };
    return {index(place.x), index(place.y), index(place.z)};
  }

  /// It tells apart all cubes that are near each other.
  static CLEAVE_HD std::uint64_t cube_at(std::int64_t x, std::int64_t y, std::int64_t z, int level) {
    const auto wrapped = [](std::int64_t index) { return static_cast<std::uint64_t>(index) & 0x7ffff; };
    return wrapped(x) | wrapped(y) << 19 | wrapped(z) << 38 | static_cast<std::uint64_t>(level) << 57;
  }

  /// A row of cubes has a row of buckets.
  [[nodiscard]] CLEAVE_HD std::uint32_t bucket_of(std::uint64_t cube) const {
    return static_cast<std::uint32_t>(cube + ((cube >> 19) * 0x9e3779b97f4a7c15ULL >> 32)) & mask;
  }

  [[nodiscard]] CLEAVE_HD FiledCell entry_of(const SurfaceView<X>& surface, std::int32_t place) const {
    const Cell& cell = surface.cells[place];
    const double margin = 1.001 * (range_of(cell, cell) + surface.skin);
    FiledCell entry{.cell = place};
    double width = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto at = [&](int corner) { return cell.searched_at[corner][axis]; };
      entry.low[axis] = smaller(smaller(at(0), at(1)), smaller(at(2), at(3))) - margin;
      entry.high[axis] = larger(larger(at(0), at(1)), larger(at(2), at(3))) + margin;
      width = larger(width, entry.high[axis] - entry.low[axis]);
    }
    const Vec3 middle = surface.moving[place].hull.centroid();
    if (!(dot(middle, middle) < HUGE_VAL)) entry.level = levels;
    while (entry.level < levels && width > 0.999 * widest(entry.level)) ++entry.level;
    if (entry.level == levels) return entry;
    const auto [x, y, z] = indices_of(entry.low, entry.level);
    entry.cube = cube_at(x, y, z, entry.level);
    return entry;
  }

  /// Calls `visit(other)` once for each entry on that level whose box meets that of `own`.
  template <class Visit>
  CLEAVE_HD void for_each_near(const FiledCell& own, int level, const Visit& visit) const {
    const auto first = indices_of(own.low - widest(level) * Vec3{1, 1, 1}, level), last = indices_of(own.high, level);
    for (std::int64_t z = first[2]; z <= last[2]; ++z) {
      for (std::int64_t y = first[1]; y <= last[1]; ++y) {
        for (std::int64_t x = first[0]; x <= last[0]; ++x) for_each_in(cube_at(x, y, z, level), own, visit);
      }
    }
  }

 private:
  template <class Visit>
  CLEAVE_HD void for_each_in(std::uint64_t cube, const FiledCell& own, const Visit& visit) const {
    const std::uint32_t bucket = bucket_of(cube);
    for (std::int32_t k = starts[bucket]; k < starts[bucket + 1]; ++k) {
      const FiledCell& other = entries[k];
      const Vec3 above = other.low - own.high, below = own.low - other.high;
      const double gap = larger(larger(larger(above.x, below.x), larger(above.y, below.y)), larger(above.z, below.z));
      if (gap <= 0 && other.cube == cube) visit(other);
    }
  }
};

/// A counting sort: this `counts`, a scan finds where each bucket ends, and this fills each from there. An item for
/// each cell.
template <class X>
struct FileCells {
  SurfaceView<X> surface;
  CellGridView<X> grid;
  bool counts;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const FiledCell entry = grid.entry_of(surface, item);
    if (entry.level == grid.levels) return;
    const std::int32_t end = atomic_add(grid.starts[grid.bucket_of(entry.cube)], counts ? 1 : -1);
    if (counts) return raise_flag(surface.counters->levels, 1U << entry.level);
    grid.entries[end - 1] = entry;
  }
};

/// An item for each cell, which looks among those on its own level and above.
template <class X>
struct ListCellPairs {
  SurfaceView<X> surface;
  CellGridView<X> grid;
  int cells_in_element;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const FiledCell own = grid.entry_of(surface, item);
    for (int level = own.level; level < grid.levels; ++level) {
      if ((surface.counters->levels >> level & 1U) == 0) continue;
      grid.for_each_near(own, level, [&](const FiledCell& other) {
        if (level > own.level || other.cell > item)
          consider(other.cell > item ? CellPair{item, other.cell} : CellPair{other.cell, item});
      });
    }
  }

 private:
  CLEAVE_HD void consider(CellPair pair) const {
    const Cell &a = surface.cells[pair.first], &b = surface.cells[pair.second];
    if (are_joined(a, b)) return;
    const Hull &first = surface.moving[pair.first].hull, &second = surface.moving[pair.second].hull;
    const double farthest = 1.001 * (range_of(a, b) + 2 * surface.skin);
    PartingSide widest = 0;
    double most = -HUGE_VAL;
    CLEAVE_UNROLL
    for (PartingSide side = 0; side < 2 * kSides; ++side) {
      const Reach gap = clearance_of(side, first, second);
      if (gap.sharp > farthest) return;
      widest = gap.blunt > most ? side : widest;
      most = larger(gap.blunt, most);
    }
    raise_flag(surface.is_paired[pair.first]);
    raise_flag(surface.is_paired[pair.second]);
    const std::int32_t place = take_place(surface.counters->pairs);
    if (place >= surface.pair_room) return;
    surface.pairs[place] = pair;
    surface.parting_sides[place] = widest;
  }

  /// Those that meet at a site which no free facet reaches cannot turn against each other. So an intact body has few
  /// pairs.
  [[nodiscard]] CLEAVE_HD bool are_joined(const Cell& a, const Cell& b) const {
    bool joined = a.id / cells_in_element == b.id / cells_in_element;
    for (int corner = 0; corner < kCorners; ++corner) {
      if ((a.joints >> corner & 1U) == 0) continue;
      for (const SiteId site : b.sites) joined |= site == a.sites[corner];
    }
    return joined;
  }
};

}  // namespace cleave::solids
