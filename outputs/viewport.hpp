#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "topology/core/vec2.hpp"

namespace cleave {

/// An upright rectangle, empty until it is given a point.
struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec2 low{kFar, kFar};
  Vec2 high{-kFar, -kFar};

  /// Ignores a point that is not finite.
  void add(Vec2 point) {
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) return;
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  [[nodiscard]] Bounds with(Bounds other) const {
    other.add(low);
    other.add(high);
    return other;
  }
  [[nodiscard]] bool contains(Vec2 point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
  }
  [[nodiscard]] double longest_side() const { return std::max(high.x - low.x, high.y - low.y); }
  [[nodiscard]] bool has_area() const { return low.x < high.x && low.y < high.y && std::isfinite(longest_side()); }
};

Bounds bounds_of(std::span<const Vec2> points);

/// Maps the plane onto a grid of pixels. Pixel (i, j) spans i to i + 1 and j to j + 1, with j upward.
struct Viewport {
  int width = 0;
  int height = 0;
  Vec2 center{};
  Vec2 scale{1, 1};  // pixels to a unit of length; they differ only for a body too thin to see

  [[nodiscard]] Vec2 to_pixels(Vec2 point) const {
    return {(point.x - center.x) * scale.x + 0.5 * width, (point.y - center.y) * scale.y + 0.5 * height};
  }
  [[nodiscard]] Vec2 from_pixels(Vec2 at) const {
    return {(at.x - 0.5 * width) / scale.x + center.x, (at.y - 0.5 * height) / scale.y + center.y};
  }
  [[nodiscard]] Bounds bounds() const {
    return {from_pixels({0, 0}), from_pixels({static_cast<double>(width), static_cast<double>(height)})};
  }
  [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  [[nodiscard]] std::size_t index(int column, int row) const { return static_cast<std::size_t>(row) * width + column; }
  /// The same view with each pixel cut in `factor` x `factor`.
  [[nodiscard]] Viewport refined(int factor) const {
    return {width * factor, height * factor, center, static_cast<double>(factor) * scale};
  }
};

/// In pixels, for the body without its margin.
struct PictureSize {
  double longest_side = 0;
  double area = 0;
  int margin = 0;
};

/// Thinner bounds are stretched to this ratio of their sides.
inline constexpr double kThinnestShown = 1.0 / 20;

Viewport fit_viewport(Bounds bounds, PictureSize size);

}  // namespace cleave
