#pragma once

#include <cmath>

#include "topology/core/vec2.hpp"

namespace cleave {

/// With sides along the axes. It starts empty.
struct Box {
  Vec2 low{HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL};

  CLEAVE_HD void add(Vec2 point, double margin = 0) {
    low = {smaller(low.x, point.x - margin), smaller(low.y, point.y - margin)};
    high = {larger(high.x, point.x + margin), larger(high.y, point.y + margin)};
  }
};

}  // namespace cleave
