#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "outputs/snapshot.hpp"

namespace cleave {

/// One frame of the report's player. The browser colors it, so that all frames can share one scale and one view.
///
/// `json` has the `time`; the ranges `shading` and `speed` as [low, high, levels]; the number of `materials`; the
/// `obstacles` as [x, y, normal x, normal y, radius]; the `scene` that a view of the deformed body should hold; and the
/// pictures `undeformed` and, if it would differ, `deformed`. Each picture has its `box`, the share of the body that is
/// `unseen`, and a gray `png` of 2 to 5 `layers`. Boxes are [xmin, ymin, xmax, ymax]. From the top, the layers are:
///
/// - shading: 0 is outside the body, 1 to `levels` span the range, and 255 is not finite;
/// - lines: 0 to kLineLevels is a crack's opacity, plus kNotch if it is a notch's, plus kOverlap;
/// - speed: as the shading;
/// - pieces: the place in kPieceColors of the fragment, plus 16 times that of the material;
/// - plastic strain, only with a range `plasticStrain`: as the shading.
///
/// A solid's boxes lie in the plane of its picture, and `axes` has where its x, y and z point there. Its lines also
/// hold its shade and its obstacles, and have as many levels as its pictures' `lineLevels` says.
struct Preview {
  static constexpr int kShadingLevels = 64;
  static constexpr int kSpeedLevels = 32;
  static constexpr int kLineLevels = 15;
  static constexpr int kSolidLineLevels = 40;
  static constexpr int kOverlap = 64;
  static constexpr int kNotch = 128;

  double time = 0;
  std::string json;  // on one line, and safe inside a script element
};

Preview draw_preview(const Frame& frame);

/// Takes a preview's `json`, or the "low high png" of earlier releases, whose one picture has two layers and no box.
std::optional<Preview> parse_preview(double time, std::string_view text);

}  // namespace cleave
