#pragma once

#include <optional>

#include "outputs/caption.hpp"
#include "outputs/sketch.hpp"
#include "outputs/solid/scene.hpp"

namespace cleave::render {

/// The paper for a picture of a solid. Each pixel is the mean of two by two samples, which smooths the edges.
class Sheet {
 public:
  Sheet(const SolidScene& scene, LastStage stage);

  /// Has a pixel for each sample.
  [[nodiscard]] Viewport samples() const { return view_.refined(2); }

  /// `color_of(column, row)` gives a sample's. With no `colors`, the legend says that they are the fragments'.
  template <class ColorOf>
  [[nodiscard]] Picture paint(const std::optional<ColorScale>& colors, const ColorOf& color_of) const {
    Legend below = legend(colors);
    if (!scene_.pose.frame.peers().is_first()) return {};
    return paint_above(std::move(below), view_, [&](int row, std::uint8_t* bytes) {
      const auto pair_at = [&](int left, int up) { return mix(color_of(left, up), color_of(left + 1, up), 0.5F); };
      for (int column = 0; column < view_.width; ++column) {
        for (const float channel : mix(pair_at(2 * column, 2 * row), pair_at(2 * column, 2 * row + 1), 0.5F))
          *bytes++ = nearest_byte(channel);
      }
    });
  }

 private:
  [[nodiscard]] Legend legend(const std::optional<ColorScale>& colors) const;

  const SolidScene& scene_;
  LastStage stage_;
  Viewport view_;
};

/// A color under the lines of one pixel.
inline Rgb inked(const Rgb& color, const LineRaster& lines, std::size_t pixel) {
  return mix(mix(color, kCrackColor, lines.cracks[pixel]), kNotchColor, lines.notches[pixel]);
}

}  // namespace cleave::render
