#pragma once

#include "kernels/elements/triangle.hpp"

// A T6's points lie in the middles of its sides, so they do not feel a corner turn inside out. A soft body's surface
// would fold there, and contact would lose it. So a corner that is about to fold gets an elastic energy.
namespace cleave {

/// A corner is held open once it has under this share of the element's mean ratio of areas.
inline constexpr double kLeastCornerShare = 0.1;

CLEAVE_HD Mat2 corner_deformation(const std::array<Mat2, 3>& h, int corner) {
  return mul_add(-2.0, h[next_corner(corner)], plus_identity(h[0] + h[1] + h[2]));
}

CLEAVE_HD bool has_folding_corner(const std::array<Mat2, 3>& h, double area) {
  bool folds = !(area > 0);
  CLEAVE_UNROLL
  for (int corner = 0; corner < 3; ++corner) {
    const Mat2 f = corner_deformation(h, corner);
    folds |= !(cross(f.x, f.y) >= kLeastCornerShare * area);
  }
  return folds;
}

/// Adds to the element's nominal stresses and its energy. `area` is its mean ratio of areas.
CLEAVE_HD void keep_corners_open(const std::array<Mat2, 3>& h, double area, double mu, double volume,
                                 std::array<Mat2, 3>& nominal, double& energy) {
  const double stiffness = 0.1 * mu;  // far above a yield stress, and too little to shorten the step
  CLEAVE_UNROLL
  for (int corner = 0; corner < 3; ++corner) {
    const Mat2 f = corner_deformation(h, corner);
    const double share = cross(f.x, f.y) / area;
    if (share >= kLeastCornerShare) continue;
    const double lack = kLeastCornerShare - share;
    energy += 1.0 / 3 * volume * stiffness * lack * lack;
    const double push = 2 * stiffness * lack / area;
    CLEAVE_UNROLL
    for (int side = 0; side < 3; ++side) {
      nominal[side] = nominal[side] + (opposite_corner(side) == corner ? push : -push) * cofactors(f) +
                      1.0 / 3 * push * share * cofactors(plus_identity(h[side]));
    }
  }
}

}  // namespace cleave
