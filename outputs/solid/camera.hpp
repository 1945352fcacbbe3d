#pragma once

#include <array>
#include <cmath>
#include <span>

#include "topology/core/space_box.hpp"

namespace cleave::render {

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
