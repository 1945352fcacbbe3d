#pragma once

#include "kernels/materials/cohesive_point.hpp"

// What the laws share that measure a jump by one effective opening.
namespace cleave {

/// The square of the effective opening, in which the square of the slip counts `weight` times.
CLEAVE_HD double squared_opening(FacetVector jump, double weight) {
  const double opening = positive_part(jump.normal);
  return mul_add(opening, opening, weight * jump.shear * jump.shear);
}

/// The share of that square which is the slip's.
CLEAVE_HD double slip_share(FacetVector jump, double weight) {
  const double slip = weight * jump.shear * jump.shear;
  return slip > 0 ? slip / squared_opening(jump, weight) : 0;
}

/// A point that unloads to the origin from the effective traction `bound`, at the effective opening `peak`.
struct EffectivePeak {
  double bound, peak;
  double opening_weight;   // of the squared slip in the effective opening
  double traction_weight;  // the ratio of the shear stiffness to the normal one
};

/// The opening d that results solves a^2 / (d + p)^2 + b^2 / (d + q)^2 = 1. One over the square root of the left side
/// is concave and nearly straight in d, so Newton's steps from below rise to the root and never pass it.
CLEAVE_HD Secants weighted_secants(const EffectivePeak& step, FacetVector free, double compliance) {
  constexpr int kMostIterations = 12;
  const double a2 = positive_part(free.normal) * positive_part(free.normal);
  const double b2 = step.opening_weight * free.shear * free.shear;
  const double p = compliance * step.bound;
  const double q = p * step.traction_weight;
  double opening = step.peak;
  for (int iteration = 0;; ++iteration) {
    const double per_normal = 1 / (opening + p);
    const double per_shear = 1 / (opening + q);
    const double x2 = a2 * per_normal * per_normal;
    const double y2 = b2 * per_shear * per_shear;
    if (x2 + y2 <= 1 + 1e-9 || iteration == kMostIterations) {
      return {step.bound * per_normal, step.traction_weight * step.bound * per_shear, iteration > 0 ? 1 : 0};
    }
    opening += (std::sqrt(x2 + y2) - 1) * (x2 + y2) / mul_add(x2, per_normal, y2 * per_shear);
  }
}

}  // namespace cleave
