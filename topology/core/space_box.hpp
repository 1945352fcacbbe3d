#pragma once

#include <cmath>

#include "topology/core/vec3.hpp"

namespace cleave {

/// A box with sides along the axes, empty until it is given a point.
struct SpaceBox {
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(Vec3 point, double margin = 0) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = smaller(point[axis] - margin, low[axis]);
      high[axis] = larger(point[axis] + margin, high[axis]);
    }
  }
  [[nodiscard]] SpaceBox with(const SpaceBox& other) const {
    SpaceBox both;
    for (int axis = 0; axis < 3; ++axis) {
      both.low[axis] = smaller(other.low[axis], low[axis]);
      both.high[axis] = larger(other.high[axis], high[axis]);
    }
    return both;
  }
  [[nodiscard]] bool meets(const SpaceBox& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
           low.z <= other.high.z && other.low.z <= high.z;
  }
  [[nodiscard]] bool contains(Vec3 point) const { return meets({point, point}); }
  [[nodiscard]] Vec3 middle() const { return 0.5 * (low + high); }
  [[nodiscard]] int longest_axis() const {
    const Vec3 size = high - low;
    return size.x >= larger(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  }
  [[nodiscard]] double longest_side() const { return larger(high.x - low.x, larger(high.y - low.y, high.z - low.z)); }
};

}  // namespace cleave
