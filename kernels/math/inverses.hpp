#pragma once

#include "topology/core/elementary.hpp"

// A GPU's division and square root each branch to a routine for extreme numbers. That costs a kernel registers, and
// keeps it from overlapping them with other work. These have no branch, and are within two units in the last place for
// sizes from 1e-300 to 1e300. Each guesses from the bits of its argument, and corrects by a series in the error.
namespace cleave {

/// 1 / x
CLEAVE_HD double inverse_of(double x) {
  using namespace portable::detail;
  const double guess = from_bits(0x7fde623800000000ULL - (to_bits(x) >> 32 << 32));  // within 5.1%
  const double error = mul_add(-x, guess, 1), square = error * error;
  const double first = mul_add(guess, error, guess), second = mul_add(first, square, first);
  const double close = mul_add(second, square * square, second);
  return mul_add(close, mul_add(-x, close, 1), close);
}

/// 1 / sqrt(x). It is finite at 0, so x times it is the root there too.
CLEAVE_HD double inverse_root(double x) {
  using namespace portable::detail;
  const auto corrected = [x](double guess, auto... terms) {
    const double error = mul_add(-x * guess, guess, 1);
    return mul_add(guess * error, polynomial(error, terms...), guess);
  };
  const double guess = from_bits(0x5fe6eb5000000000ULL - (to_bits(x) >> 33 << 32));  // within 3.5%
  return corrected(corrected(guess, 1.0 / 2, 3.0 / 8, 5.0 / 16, 35.0 / 128), 1.0 / 2, 3.0 / 8);
}

}  // namespace cleave
