#include "outputs/solid/camera.hpp"

namespace cleave::render {

SpaceBox box_around(std::span<const Vec3> points) {
  SpaceBox box;
  for (const Vec3 point : points) box.add(point);
  return box;
}

Camera camera_for(const SpaceBox& box) {
  constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};
  const Vec3 sides = box.high - box.low;
  const bool is_slab = sides.z < 0.3 * smaller(sides.x, sides.y);
  const Vec3 across = !is_slab && sides.y > 1.5 * sides.x ? kY : kX;
  const Vec3 upright = is_slab ? kY : kZ;
  // No simple ratios, or some planes of a regular mesh would be seen edge on.
  const Vec3 aside = (is_slab ? 0.7 : 1.0) * (0.613 * across + 0.487 * upright);
  const Vec3 toward = unit_along(cross(across, upright) + aside);
  const Vec3 right = unit_along(cross(upright, toward));
  return {right, cross(toward, right), toward};
}

}  // namespace cleave::render
