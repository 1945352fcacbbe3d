#pragma once

#include <cstdint>
#include <vector>

#include "outputs/pose.hpp"
#include "outputs/viewport.hpp"

namespace cleave {

/// What lies at the middle of each pixel.
struct BodyRaster {
  static constexpr std::int32_t kOutside = -1;
  std::vector<std::int32_t> fragment;  // or kOutside
  std::vector<float> shading;          // see Frame::shading
  std::vector<float> speed;            // empty unless asked for
  std::vector<std::int32_t> material;  // with the speed
  std::vector<float> plastic_strain;   // with the speed, if the frame has it
  /// 1 where a deformed body lies on itself or on another, over at least two pixels each way: faces that merely touch
  /// do not count.
  std::vector<std::uint8_t> overlap;
  double unseen = 0;  // the share of the body's area that is out of view, or that cannot be drawn
};

/// Parts thinner than a pixel are drawn one pixel wide.
BodyRaster rasterize_body(const Pose& pose, const Viewport& view, bool with_speed = false);

/// Whether a pixel of the body has another fragment to its right or above it.
inline bool is_between_fragments(const BodyRaster& body, const Viewport& view, int column, int row) {
  if (column + 1 == view.width || row + 1 == view.height) return false;
  const std::int32_t here = body.fragment[view.index(column, row)];
  const auto differs = [&](std::int32_t next) { return next != here && next != BodyRaster::kOutside; };
  return differs(body.fragment[view.index(column + 1, row)]) || differs(body.fragment[view.index(column, row + 1)]);
}

}  // namespace cleave
