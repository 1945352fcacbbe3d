#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "outputs/palette.hpp"
#include "outputs/png.hpp"

namespace cleave {

/// What the strip under a picture says.
struct Legend {
  static constexpr int kLeastWidth = 800;  // pixels
  static constexpr int kLeastWidthWithAxes = 900;

  struct Note {
    std::string text;
    std::optional<Rgb> color;  // of a patch before it
  };

  std::optional<ColorScale> colors;
  std::optional<double> pixels_per_length;  // along x
  std::vector<Note> notes;
  std::optional<std::array<Vec2, 3>> axes;  // where a solid's x, y and z point in the picture
};

/// The longest of 1, 2 or 5 times a power of ten that is at most `most`.
double round_length(double most);
/// "2.5e-6", "0.01", "3e8".
std::string short_number(double value, int digits = 3);

/// A color bar, the axes and a scale bar, above the notes.
Image draw_legend(const Legend& legend, int width);

}  // namespace cleave
