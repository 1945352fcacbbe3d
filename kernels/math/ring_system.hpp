#pragma once

#include "kernels/math/mat2.hpp"
#include "topology/core/ids.hpp"

namespace cleave {

/// A row of a system of 2 x 2 blocks, with a neighbor at each of its two ends at most. So the rows form rings and
/// chains, in any order.
struct RingRow {
  Mat2 diagonal;
  Vec2 value;            // the right side, and then the solution
  Mat2 coupling[2];      // to the neighbor at each end
  std::int32_t link[2];  // twice that neighbor, plus its end that faces this row; or kNone
};

/// Gauss's elimination, without pivoting. Taking a row out joins its two neighbors, so it takes linear time.
/// `row(k)` gives each row, and they are all spent.
template <class Rows>
CLEAVE_HD void solve_rings(const Rows& row, int count) {
  for (int k = 0; k < count; ++k) {
    RingRow& own = row(k);
    if (own.link[0] == 2 * k + 1) {  // the last of a ring
      own.diagonal = own.diagonal + own.coupling[0] + own.coupling[1];
      own.link[0] = own.link[1] = kNone;
    }
    const Mat2 inverse = 1 / cross(own.diagonal.x, own.diagonal.y) * transposed(cofactors(own.diagonal));
    own.value = inverse * own.value;
    for (Mat2& coupling : own.coupling) coupling = -1.0 * inverse * coupling;
    for (int end = 0; end < 2; ++end) {
      if (own.link[end] == kNone) continue;
      RingRow& neighbor = row(own.link[end] / 2);
      Mat2& toward = neighbor.coupling[own.link[end] % 2];
      neighbor.diagonal = neighbor.diagonal + toward * own.coupling[end];
      neighbor.value -= toward * own.value;
      toward = toward * own.coupling[1 - end];
      neighbor.link[own.link[end] % 2] = own.link[1 - end];
    }
  }
  for (int k = count - 1; k >= 0; --k) {
    RingRow& own = row(k);
    for (int end = 0; end < 2; ++end) {
      if (own.link[end] != kNone) own.value += own.coupling[end] * row(own.link[end] / 2).value;
    }
  }
}

}  // namespace cleave
