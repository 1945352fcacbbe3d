#include "outputs/viewport.hpp"

namespace cleave {

Bounds bounds_of(std::span<const Vec2> points) {
  Bounds bounds;
  for (const Vec2 point : points) bounds.add(point);
  return bounds;
}

Viewport fit_viewport(Bounds bounds, PictureSize size) {
  if (!bounds.has_area()) bounds = {{0, 0}, {4, 1}};
  const Vec2 extent = bounds.high - bounds.low;
  const double longest = bounds.longest_side();
  const Vec2 shape{std::max(extent.x / longest, kThinnestShown), std::max(extent.y / longest, kThinnestShown)};
  const Vec2 body = std::min(size.longest_side, std::sqrt(size.area / (shape.x * shape.y))) * shape;
  return {.width = static_cast<int>(std::lround(body.x)) + 2 * size.margin,
          .height = static_cast<int>(std::lround(body.y)) + 2 * size.margin,
          .center = 0.5 * (bounds.low + bounds.high),
          .scale = {body.x / extent.x, body.y / extent.y}};
}

}  // namespace cleave
