#pragma once

#include "kernels/math/mat2.hpp"

namespace cleave {

/// One of the equations x(k) = before x(k - 1) + after x(k + 1) + value, which close in a ring.
template <class Real>
struct RingRow {
  Matrix2<Real> before, after;
  Vector2<Real> value;
};

/// Gauss's elimination, without pivoting, of two rows or more. `row(k)` gives each. It is spent, and its `value` is
/// left as the solution.
template <class Rows>
CLEAVE_HD void solve_ring(const Rows& row, int count) {
  // Each row comes to have the last unknown in the place of the one before it...
  CLEAVE_NO_UNROLL
  for (int k = 1; k < count; ++k) {
    auto& own = row(k);
    const auto gain = resolvent(own.before * row(k - 1).after);
    own.after = gain * own.after;
    const auto back = gain * own.before;
    own.value = gain * own.value + back * row(k - 1).value;
    own.before = back * row(k - 1).before;
  }
  // ...and then that one alone.
  row(count - 2).before = row(count - 2).before + row(count - 2).after;
  CLEAVE_NO_UNROLL
  for (int k = count - 3; k >= 0; --k) {
    row(k).before = row(k).before + row(k).after * row(k + 1).before;
    row(k).value += row(k).after * row(k + 1).value;
  }
  auto& last = row(count - 1);
  last.value = resolvent(last.before + last.after * row(0).before) * (last.value + last.after * row(0).value);
  CLEAVE_NO_UNROLL
  for (int k = 0; k < count - 1; ++k) row(k).value += row(k).before * last.value;
}

}  // namespace cleave
