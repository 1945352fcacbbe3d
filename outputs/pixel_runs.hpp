#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "outputs/bands.hpp"
#include "topology/core/box.hpp"

// Triangles are painted in runs of eight pixels, which fill a vector register.

namespace cleave {

inline constexpr int kRunLength = 8;
using RunFloats = float __attribute__((vector_size(4 * kRunLength)));
using RunInts = std::int32_t __attribute__((vector_size(4 * kRunLength)));  // as a mask, -1 or 0

inline constexpr RunFloats kRunOffsets{0, 1, 2, 3, 4, 5, 6, 7};

/// Replaces the pixels that `mask` picks. It also rewrites the others as they are.
template <class Pixel, class Values>
void paint_run(Pixel* pixels, const RunInts& mask, const Values& values) {
  Values run;
  std::memcpy(&run, pixels, sizeof run);
  run = mask ? values : run;
  std::memcpy(pixels, &run, sizeof run);
}

/// Eight pixels of a row, and where their middles lie in a triangle.
struct PixelRun {
  std::size_t start;
  std::array<RunFloats, 3> weights;  // of the corners
  RunInts is_covered;                // inside or on a side
  RunInts is_within;                 // inside and on no side
};

/// The pixels of a band whose middles lie in the box around a triangle.
struct PixelBox {
  PixelRange rows, columns;

  PixelBox(const std::array<Vec2, 3>& corners, const Viewport& view, PixelRange band) {
    Box box;
    for (const Vec2 corner : corners) box.add(corner);
    rows = band.between(box.low.y, box.high.y);
    columns = all_columns(view).between(box.low.x, box.high.x);
  }

  [[nodiscard]] bool is_empty() const { return rows.is_empty() || columns.is_empty(); }
};

/// Calls `visit(run)` for runs that hold each pixel of a triangle's box once. The view is at least a run wide.
template <class Visit>
void for_each_run(const std::array<Vec2, 3>& corners, const Viewport& view, const PixelBox& box, const Visit& visit) {
  const auto [rows, columns] = box;
  const double inverse_area = 1 / cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (!std::isfinite(inverse_area)) return;

  constexpr double kSlack = 1e-5;  // pixels, so that round-off leaves no gap between neighbors
  std::array<Vec2, 3> slopes{};
  std::array<float, 3> slacks{};
  for (int k = 0; k < 3; ++k) {
    slopes[k] = inverse_area * turn_right(corners[(k + 1) % 3] - corners[(k + 2) % 3]);
    slacks[k] = static_cast<float>(kSlack * (std::abs(slopes[k].x) + std::abs(slopes[k].y)));
  }
  for (int wanted = columns.first; wanted <= columns.last; wanted += kRunLength) {
    const int column = std::min(wanted, view.width - kRunLength);
    const RunInts is_wanted = (kRunOffsets >= static_cast<float>(wanted - column)) &
                              (kRunOffsets <= static_cast<float>(columns.last - column));
    for (int row = rows.first; row <= rows.last; ++row) {
      PixelRun run{view.index(column, row), {}, is_wanted, is_wanted};
      for (int k = 0; k < 3; ++k) {
        const double first = dot(slopes[k], Vec2{column + 0.5, row + 0.5} - corners[(k + 1) % 3]);
        run.weights[k] = static_cast<float>(first) + static_cast<float>(slopes[k].x) * kRunOffsets;
        run.is_covered &= run.weights[k] >= -slacks[k];
        run.is_within &= run.weights[k] > slacks[k];
      }
      visit(run);
    }
  }
}

}  // namespace cleave
