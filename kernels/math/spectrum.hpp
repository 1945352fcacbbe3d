#pragma once

#include <numbers>

#include "kernels/math/mat3.hpp"

namespace cleave {

/// The principal values and axes of a symmetric tensor in space. The value that lies farthest from the other two is a
/// well-conditioned root of a cubic, and the rest is a problem in the plane across its axis. So it is accurate however
/// close the values are, and needs no trigonometry.
class Spectrum {
 public:
  CLEAVE_HD explicit Spectrum(const Symmetric3& tensor) {
    const double mean = 1.0 / 3 * tensor.trace();
    const Symmetric3 deviator = tensor.plus(-mean);
    const double scale = std::sqrt(1.0 / 6 * deviator.contract(deviator));
    values_ = {mean, mean, mean};
    if (!(scale > 0x1p-48 * std::fabs(mean))) return;

    // Its values are the roots of x^3 - 3 x = determinant, and the one farthest out is from sqrt(3) to 2 in size.
    const Symmetric3 unit = 1 / scale * deviator;
    const double determinant = unit.matrix().determinant(), size = std::fabs(determinant);
    double root = mul_add(size, mul_add(-0.0132, size, 0.1602), std::numbers::sqrt3);
    for (int k = 0; k < 3; ++k) root -= (root * (root * root - 3) - size) / (3 * (root * root - 1));
    if (determinant < 0) root = -root;

    const Symmetric3 adjugate = Symmetric3::part_of(unit.plus(-root).matrix().cofactors());
    axis_ = 1 / adjugate.trace() * adjugate;
    const Symmetric3 rest = unit.plus(0.5 * root) - 1.5 * root * axis_;
    const double radius = std::sqrt(0.5 * rest.contract(rest));
    if (radius > 0) across_ = 1 / radius * rest;
    values_ = mul_add(scale, Vec3{root, radius - 0.5 * root, -radius - 0.5 * root}, values_);
  }

  /// In no order of size.
  [[nodiscard]] CLEAVE_HD Vec3 values() const { return values_; }
  [[nodiscard]] CLEAVE_HD double largest() const { return larger(values_.x, values_.y); }

  /// The tensor with the same axes and other values, which must be equal where this one's are.
  [[nodiscard]] CLEAVE_HD Symmetric3 compose(Vec3 values) const {
    const double center = 0.5 * (values.y + values.z);
    return ((values.x - center) * axis_ + 0.5 * (values.y - values.z) * across_).plus(center);
  }

 private:
  Vec3 values_;
  Symmetric3 axis_{{1, 0, 0}, {0, 0, 0}};  // projects on the first axis
  Symmetric3 across_{};                    // projects on the second, less on the third
};

}  // namespace cleave
