#pragma once

#include "kernels/materials/cohesive_point.hpp"

// What the laws share that measure a jump by one effective opening.
namespace cleave {

/// The share of the squared_opening which is the slip's.
template <class Real>
CLEAVE_HD Real slip_share(FacetComponents<Real> jump, std::type_identity_t<Real> weight) {
  const Real slip = weight * jump.shear * jump.shear;
  if (!any_lane(slip > 0)) return 0;
  return choose(slip > 0, slip / squared_opening(jump, weight), 0);
}

/// A point that unloads to the origin from the effective traction `bound`, at the effective opening `peak`.
template <class Real>
struct EffectivePeak {
  Real bound, peak;
  Real opening_weight;   // of the squared slip in the effective opening
  Real traction_weight;  // the ratio of the shear stiffness to the normal one
};

template <class Real>
CLEAVE_HD Spring<Real> spring_at(const EffectivePeak<Real>& point, Real compliance) {
  const Real reach = mul_add(compliance, point.bound, point.peak);
  const Real secant = point.bound * (1 / reach);  // a GPU is slow to divide zero
  if (!any_lane(!(point.traction_weight == 1))) return {{secant, secant}, {reach, reach}, point.opening_weight};
  const Real shear_bound = point.traction_weight * point.bound;
  const Real shear_reach = mul_add(compliance, shear_bound, point.peak);
  const Real ratio = reach / shear_reach;
  return {{secant, shear_bound * (1 / shear_reach)}, {reach, shear_reach}, point.opening_weight * ratio * ratio};
}

/// The share of its secants that is left to a point past its peak, if its two reaches are equal.
template <class Real>
CLEAVE_HD Real share_past_peak(const Spring<Real>& spring, Real squared_free_opening) {
  return spring.reach.normal / square_root(squared_free_opening);
}

/// Past the peak both reaches grow by what the opening gains, g, and a^2 / (1 + g / p)^2 + b^2 / (1 + g / q)^2 = 1. One
/// over the square root of the left side is concave and nearly straight in g, so Newton's steps from below rise to the
/// root and never pass it.
CLEAVE_HD Secants effective_secants(const Spring<double>& spring, FacetVector free) {
  constexpr int kMostIterations = 12;
  const auto [p, q] = spring.reach;
  if (spring.is_within_reach(free)) return {spring.secant.normal, spring.secant.shear, 0};
  if (!(p < q || p > q)) {  // a form that a compiler can settle
    const double share = share_past_peak(spring, squared_opening(free, spring.slip_weight));
    return {share * spring.secant.normal, share * spring.secant.shear, 1};
  }
  const double a2 = positive_part(free.normal) * positive_part(free.normal);
  const double b2 = spring.slip_weight * free.shear * free.shear * (q * q / (p * p));
  double gain = 0;
  for (int iteration = 0;; ++iteration) {
    const double per_normal = 1 / (gain + p);
    const double per_shear = 1 / (gain + q);
    const double x2 = a2 * per_normal * per_normal;
    const double y2 = b2 * per_shear * per_shear;
    if (x2 + y2 <= 1 + 1e-9 || iteration == kMostIterations)
      return {p * per_normal * spring.secant.normal, q * per_shear * spring.secant.shear, iteration > 0 ? 1 : 0};
    gain += (std::sqrt(x2 + y2) - 1) * (x2 + y2) / mul_add(x2, per_normal, y2 * per_shear);
  }
}

}  // namespace cleave
