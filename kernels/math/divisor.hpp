#pragma once

#include "topology/core/vec2.hpp"

namespace cleave {

/// A number that several others are divided by. Each quotient then takes three operations and no branch, where a GPU's
/// division takes about ten and one. The correction by the remainder makes it round as a division does.
class Divisor {
 public:
  Divisor() = default;
  CLEAVE_HD explicit Divisor(double value) : value_(value), inverse_(1 / value) {}

  friend CLEAVE_HD double operator/(double dividend, const Divisor& divisor) {
    const double quotient = dividend * divisor.inverse_;
    return mul_add(mul_add(-quotient, divisor.value_, dividend), divisor.inverse_, quotient);
  }

 private:
  double value_, inverse_;
};

}  // namespace cleave
