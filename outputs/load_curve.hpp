#pragma once

#include <string>
#include <vector>

#include "topology/core/vec2.hpp"

namespace cleave {

/// The load of a boundary or an obstacle, against its displacement or the opening of a gauge.
struct LoadCurve {
  std::string name;
  std::string against;
  std::vector<Vec2> points;  // in the order of time; y is the load
};

}  // namespace cleave
