#pragma once

#include <array>
#include <optional>

#include "outputs/lines.hpp"
#include "outputs/raster.hpp"

namespace cleave {

/// A picture before it is colored. In that of a solid, `lines.cracks` holds all that darkens it, the shade included.
struct Sketch {
  Viewport view;
  BodyRaster body;
  LineRaster lines;
};

/// What a Preview is made from.
struct PreviewSketches {
  static constexpr PictureSize kSize{.longest_side = 1100, .area = 2e5, .margin = 2};

  Sketch undeformed;
  std::optional<Bounds> scene;              // if the frame has displacements
  std::optional<Sketch> deformed;           // if it would differ
  std::optional<std::array<Vec2, 3>> axes;  // of a solid, as in Legend

  /// Whether the displacements would show in the undeformed body's view.
  [[nodiscard]] bool shows_motion(const Frame& frame) const {
    constexpr double kLeastVisibleShift = 0.25;  // pixels
    const Vec2 scale = undeformed.view.scale;
    return largest_displacement(frame) * std::max(scale.x, scale.y) > kLeastVisibleShift;
  }
};

}  // namespace cleave
