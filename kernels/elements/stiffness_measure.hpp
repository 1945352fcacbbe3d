#pragma once

#include "kernels/elements/bulk_element.hpp"

namespace cleave {

/// In proportion to an element's highest squared frequency times its density, in the shape that `u` gives it. For a T3
/// with no stress it is Flanagan and Belytschko's bound. The other terms cover what compression and stretch add.
/// It is good to five digits.
template <int kOrder>
CLEAVE_HD double stiffness_measure(const Shape<double>& shape, Lame<double> lame, double sharing,
                                   const NodalVectors<kOrder>& u) {
  // Of the two principal values of a spread, which is the sum of g g^T over an element's three gradients g.
  const auto largest = [](double mean, double product) {
    const double squared_radius = positive_part(mul_add(mean, mean, -product));
    return mul_add(squared_radius, inverse_root<1>(squared_radius), mean);
  };
  const Mat2 spread =
      add_outer(add_outer(outer(shape.gradient(0), shape.gradient(0)), shape.g1, shape.g1), shape.g2, shape.g2);
  const double product = cross(spread.x, spread.y), undeformed = largest(0.5 * (spread.x.x + spread.y.y), product);

  const auto h = side_gradients<kOrder>(shape, u);
  double area = 0;
  for (const Mat2& gradient : h) area += 1.0 / 3 * cross(plus_identity(gradient).x, plus_identity(gradient).y);
  const double lambda = positive_part(lame.lambda) * (1 / smaller(area, 1));
  double most = 0;
  bool is_inverted = false;
  constexpr int kPoints = stress_points(kOrder);
  CLEAVE_UNROLL
  for (int k = 0; k < kPoints; ++k) {
    const Mat2 f = plus_identity(h[k]);
    const double own_area = cross(f.x, f.y), per_area = inverse_root<1>(own_area * own_area);
    is_inverted |= !(own_area > 0);
    // The gradients are now those of the shape, times the inverse of f's transpose.
    const double xx = dot(f.x, f.x), yy = dot(f.y, f.y), per_square = per_area * per_area;
    const double scaled = mul_add(spread.x.x, yy, mul_add(spread.y.y, xx, -2 * spread.x.y * dot(f.x, f.y)));
    const double now = per_square * largest(0.5 * scaled, own_area * own_area * product), sum = per_square * scaled;
    // An elastic law that shares its pressure feels a change of volume through its stretch as well.
    const double stretched = sharing < 1 ? 0.5 * sharing * lame.mu * positive_part(xx + yy - 2) : 0;
    most = larger(most, mul_add(lambda + stretched, sum, lame.mu * (now + larger(now, undeformed))));
  }
  return is_inverted ? portable::detail::infinity() : most;
}

}  // namespace cleave
