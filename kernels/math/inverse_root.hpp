#pragma once

#include "topology/core/elementary.hpp"

namespace cleave {

/// 1 / sqrt(x) of a finite x, with the same bits on any device. One round gives five digits, and two give all but the
/// last. At zero it is large but finite. A GPU's own root and division each end in a branch, which no other work
/// overlaps.
template <int kRounds = 2>
CLEAVE_HD double inverse_root(double x) {
  using namespace portable::detail;
  // Halving the bits halves the logarithm, to within 3.5%. Each round then takes the error to its fourth power.
  double root = from_bits((0x5fe6eb51 - (to_bits(x) >> 33)) << 32);
  CLEAVE_UNROLL
  for (int round = 0; round < kRounds; ++round) {
    const double lack = mul_add(-(x * root), root, 1);
    root = mul_add(root * lack, polynomial(lack, 1.0 / 2, 3.0 / 8, 5.0 / 16), root);
  }
  return root;
}

}  // namespace cleave
