#pragma once

#include "topology/core/vec2.hpp"

namespace cleave {

/// Where a rising function is zero to within `tolerance`, starting from `x`. `steepest` must be at least its slope
/// there. The function is last called at the point that is returned.
template <class Function>
CLEAVE_HD double find_root(const Function& function, double x, double steepest, double tolerance) {
  constexpr int kMostIterations = 60;
  double value = function(x);
  double other = x, other_value = value;
  double next = x - value / steepest;
  bool is_bracketed = false;
  for (int iteration = 0; iteration < kMostIterations && std::fabs(value) > tolerance && next != x; ++iteration) {
    const double next_value = function(next);
    const bool has_crossed = (next_value > 0) != (value > 0);
    if (has_crossed || !is_bracketed) {
      other = x;
      other_value = value;
    } else {
      other_value *= 0.5;  // the Illinois rule, so that both ends of the bracket move
    }
    is_bracketed |= has_crossed;
    x = next;
    value = next_value;
    // The secant's step, as a multiple of the last. Where the function is flat, the steps only grow.
    const double reach = value / (other_value - value);
    next = mul_add(is_bracketed || (reach > 0 && reach < 8) ? reach : 8, x - other, x);
  }
  return x;
}

}  // namespace cleave
