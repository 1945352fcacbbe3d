#pragma once

#include <array>
#include <cmath>
#include <span>

#include "topology/core/vec3.hpp"

namespace cleave::render {

/// A box with sides along the axes, empty until it is given a point.
struct SpaceBox {
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(Vec3 point, double margin = 0) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = smaller(point[axis] - margin, low[axis]);
      high[axis] = larger(point[axis] + margin, high[axis]);
    }
  }
  [[nodiscard]] bool contains(Vec3 point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y && point.z >= low.z &&
           point.z <= high.z;
  }
  [[nodiscard]] Vec3 middle() const { return 0.5 * (low + high); }
  [[nodiscard]] double longest_side() const { return larger(high.x - low.x, larger(high.y - low.y, high.z - low.z)); }
};

SpaceBox box_around(std::span<const Vec3> points);

inline Vec3 unit_along(Vec3 vector) { return 1 / norm(vector) * vector; }

/// An orthographic view. As it sees things, x runs to the right, y upward, and z toward the viewer.
struct Camera {
  Vec3 right, up, toward;

  [[nodiscard]] Vec3 seen(Vec3 point) const { return {dot(right, point), dot(up, point), dot(toward, point)}; }
  /// The point that is seen there.
  [[nodiscard]] Vec3 place_of(Vec3 at) const { return at.x * right + at.y * up + at.z * toward; }
  /// Where the body's x, y and z axes point in the picture.
  [[nodiscard]] std::array<Vec2, 3> axes() const { return {{{right.x, up.x}, {right.y, up.y}, {right.z, up.z}}}; }
};

/// Looks at a box's broad side, from a little above and to the right. z is up, unless the box is a slab thin in z.
Camera camera_for(const SpaceBox& box);

}  // namespace cleave::render
