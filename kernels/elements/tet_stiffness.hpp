#pragma once

#include "kernels/elements/tetrahedron.hpp"
#include "kernels/materials/elastic.hpp"
#include "kernels/math/spectrum.hpp"

namespace cleave::solids {

/// See frequency_factor. It is Flanagan and Belytschko's bound, with the largest of the spread's principal values in
/// place of their sum where that is enough. The step that it gives is within about 5% of the true limit.
CLEAVE_HD double stiffness_bound(const TetShape& shape, Lame<double> lame) {
  const Symmetric3 spread = shape.spread();
  return positive_part(lame.lambda) * spread.trace() + 2 * lame.mu * Spectrum(spread).largest();
}

/// The same in the shape that `u` gives it, with what compression and stretch add, as in stiffness_measure.hpp.
template <int kOrder>
CLEAVE_HD double stiffness_bound(const TetShape& shape, Lame<double> lame, double sharing,
                                 const NodeVectors<kOrder>& u) {
  const PointTensors<kOrder> h = point_gradients<kOrder>(shape, u);
  double volume = 0;
  for (const Mat3& gradient : h) volume += gradient.plus_identity().determinant() / gauss_points(kOrder);
  const double undeformed = Spectrum(shape.spread()).largest();
  double most = 0;
  CLEAVE_NO_UNROLL
  for (const Mat3& gradient : h) {
    const Mat3 f = gradient.plus_identity();
    if (!(f.determinant() > 0)) return std::numeric_limits<double>::infinity();
    const Symmetric3 spread = shape.spread().pushed_by(1 / f.determinant() * f.cofactors());
    const double now = Spectrum(spread).largest();
    const double stretched = sharing < 1 ? 0.5 * sharing * lame.mu * positive_part(f.squared_norm() - 3) : 0;
    most = larger(most, (positive_part(lame.lambda) / smaller(volume, 1) + stretched) * spread.trace() +
                            lame.mu * (now + larger(now, undeformed)));
  }
  return most;
}

}  // namespace cleave::solids
