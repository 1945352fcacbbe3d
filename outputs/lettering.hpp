#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "topology/core/vec2.hpp"

namespace cleave {

/// A line of text as straight strokes, in pixels from the left end of its baseline. Digits are 15 pixels high.
struct Lettering {
  std::vector<std::array<Vec2, 2>> strokes;
  double width = 0;
};

/// Knows small letters, digits and `.,-=%`. Anything else is a space.
Lettering letter(std::string_view text);

}  // namespace cleave
