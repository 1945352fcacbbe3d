#pragma once

#include "kernels/elements/bulk_element.hpp"

namespace cleave {

/// In proportion to an element's highest squared frequency times its density, in the shape that `u` gives it. For a T3
/// with no stress it is Flanagan and Belytschko's bound. The other terms cover what compression and stretch add.
template <int kOrder>
CLEAVE_HD double stiffness_measure(const Shape<double>& shape, Lame<double> lame, double sharing,
                                   const NodalVectors<kOrder>& u) {
  const auto spread = [](const Shape<double>& of) {
    return PrincipalAxes(add_outer(add_outer(outer(of.gradient(0), of.gradient(0)), of.g1, of.g1), of.g2, of.g2))
        .values();
  };
  const auto h = side_gradients<kOrder>(shape, u);
  double area = 0;
  for (const Mat2& gradient : h) area += 1.0 / 3 * cross(plus_identity(gradient).x, plus_identity(gradient).y);
  const double undeformed = spread(shape).x;
  double most = 0;
  constexpr int kPoints = stress_points(kOrder);
  CLEAVE_UNROLL
  for (int k = 0; k < kPoints; ++k) {
    const Mat2 f = plus_identity(h[k]);
    if (!(cross(f.x, f.y) > 0)) return portable::detail::infinity();
    const Mat2 inverse_transpose = 1 / cross(f.x, f.y) * cofactors(f);
    const Vec2 now = spread({inverse_transpose * shape.g1, inverse_transpose * shape.g2});
    // An elastic law that shares its pressure feels a change of volume through its stretch as well.
    const double stretched = sharing < 1 ? 0.5 * sharing * lame.mu * positive_part(squared_norm(f) - 2) : 0;
    most = larger(most, (positive_part(lame.lambda) / smaller(area, 1) + stretched) * (now.x + now.y) +
                            lame.mu * (now.x + larger(now.x, undeformed)));
  }
  return most;
}

}  // namespace cleave
