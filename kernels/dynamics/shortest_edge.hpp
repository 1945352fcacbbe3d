#pragma once

#include "kernels/dynamics/geometry.hpp"

namespace cleave {

/// Between the corners of an undeformed element.
inline double shortest_edge(const Problem& problem, ElementId element) {
  double shortest = HUGE_VAL;
  for (int a = 1; a < corners_per_element(problem); ++a) {
    for (int b = 0; b < a; ++b)
      shortest = smaller(shortest, norm(position_of(problem, {element, a}) - position_of(problem, {element, b})));
  }
  return shortest;
}

}  // namespace cleave
