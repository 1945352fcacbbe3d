#pragma once

#include "topology/core/vec2.hpp"

namespace cleave::statics {

/// A number with its derivative along one direction. As the `Real` of a force, it gives the exact stiffness.
struct Dual {
  double value, slope;

  Dual() = default;
  CLEAVE_HD Dual(double constant, double derivative = 0)
      : value(constant), slope(derivative) {}  // NOLINT(*-explicit-*)

  friend CLEAVE_HD Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope}; }
  friend CLEAVE_HD Dual operator-(Dual a, Dual b) { return {a.value - b.value, a.slope - b.slope}; }
  friend CLEAVE_HD Dual operator-(Dual a) { return {-a.value, -a.slope}; }
  friend CLEAVE_HD Dual operator*(Dual a, Dual b) { return {a.value * b.value, a.slope * b.value + a.value * b.slope}; }
  friend CLEAVE_HD Dual operator/(Dual a, Dual b) {
    const double ratio = a.value / b.value;
    return {ratio, (a.slope - ratio * b.slope) / b.value};
  }
  friend CLEAVE_HD Dual mul_add(Dual a, Dual b, Dual c) { return a * b + c; }
  friend CLEAVE_HD Dual larger(Dual a, Dual b) { return a.value > b.value ? a : b; }
};

}  // namespace cleave::statics
