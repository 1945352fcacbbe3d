#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "outputs/pictures.hpp"

// What the pictures of plane bodies and of solids have in common.

namespace cleave {

/// What a legend must tell about its picture.
struct Caption {
  LastStage stage = LastStage::kTime;
  double time = 0;
  double magnification = 0;  // as in Pose
  double explosion = 1;      // how many times as far from the center the fragments are drawn as they are
  Vec2 scale{1, 1};          // as in Viewport
  double unseen = 0;         // as in BodyRaster
  bool is_by_fragment = false;
  bool has_overlap = false;
  bool has_obstacles = false;
  bool has_notches = false;

  [[nodiscard]] std::vector<Legend::Note> notes() const;
};

/// `paint_row(row, bytes)` gives the red, green and blue of each pixel in a row of the view. Threads share the rows.
Picture paint_above(Legend legend, const Viewport& view, const std::function<void(int, std::uint8_t*)>& paint_row);

/// A round factor that brings the largest displacement to at most a twentieth of `size`, or 1 if it shows as it is.
double visible_magnification(const Frame& frame, double size);

}  // namespace cleave
