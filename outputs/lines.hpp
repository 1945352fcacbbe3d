#pragma once

#include <array>
#include <vector>

#include "outputs/pose.hpp"
#include "outputs/viewport.hpp"

namespace cleave {

/// How opaque the lines over each pixel are, from 0 to 1.
struct LineRaster {
  std::vector<float> cracks;  // broken facets in full, damaged ones fainter
  std::vector<float> notches;

  /// Gives each rank the lines that any has drawn.
  void join_ranks(Peers peers) {
    peers.raise(cracks);
    peers.raise(notches);
  }
};

/// Antialiased lines, `width` pixels wide, or thinner where there are so many that they would hide the body.
/// A deformed body has one on each face of a crack.
LineRaster rasterize_lines(const Pose& pose, const Viewport& view, double width);

/// With `ends` in pixels. Keeps the greater opacity where lines meet, so that joints are no darker than the lines.
void draw_line(std::vector<float>& opacities, const Viewport& view, const std::array<Vec2, 2>& ends, double width,
               double opacity);

}  // namespace cleave
