#pragma once

#include "kernels/materials/effective_opening.hpp"

namespace cleave {

/// Camacho and Ortiz's law. The traction falls linearly with one effective opening, in which slip weighs as the
/// shear strength does against the normal one, and unloads to the origin. It remembers the peak of that opening.
struct LinearLaw {
  static constexpr int kHistory = 1;
  /// With either key, another struct takes the steps: see law_to_step.
  static LawDescription describe() { return {"linear", {{"shear_fracture_energy"}, {"opening_rate"}}}; }

  /// The templates also serve several points at once, since most have this law.
  template <class Real>
  static CLEAVE_HD EffectivePeak<Real> peak_of(const BasicStrength<Real>& strength, Real peak) {
    const Real last = final_opening(strength);
    const Real weight = shear_weight(strength);
    return {strength.normal / last * (last - peak), peak, weight, weight};
  }

  template <class Real>
  static CLEAVE_HD Real recoverable(const EffectivePeak<Real>& point, FacetComponents<Real> jump) {
    const Real squared = smaller(squared_opening(jump, point.opening_weight), point.peak * point.peak);
    return 0.5 * point.bound * squared * (1 / choose(point.peak > 0, point.peak, 1));
  }

  template <class Real>
  static CLEAVE_HD BasicSpending<Real> advance_peak(const BasicStrength<Real>& strength, Real& peak,
                                                    FacetComponents<Real> jump) {
    const Real before = 0.5 * strength.normal * peak;
    const Real weight = shear_weight(strength);
    peak = smaller(larger(peak, square_root(squared_opening(jump, weight))), final_opening(strength));
    return {before, 0.5 * strength.normal * peak, slip_share(jump, weight)};
  }

  template <class Real>
  static CLEAVE_HD Real final_opening(const BasicStrength<Real>& strength) {
    return 2 * strength.fracture_energy / strength.normal;
  }

  static CLEAVE_HD Spring<double> prepare_step(const FacetLaw& law, const History& history, double compliance) {
    return spring_at(peak_of(law.strength, history[0]), compliance);
  }

  static CLEAVE_HD Secants secants(const Spring<double>& spring, FacetVector free) {
    return effective_secants(spring, free);
  }

  static CLEAVE_HD Spending update_history(const FacetLaw& law, History& history, int /*softening*/, FacetVector jump,
                                           double /*dt*/) {
    return advance_peak(law.strength, history[0], jump);
  }

  static CLEAVE_HD PointEnergy energy(const FacetLaw& law, const History& history, FacetVector jump) {
    return {0.5 * law.strength.normal * history[0], recoverable(peak_of(law.strength, history[0]), jump)};
  }

  static CLEAVE_HD double damage(const FacetLaw& law, const History& history) {
    return history[0] == 0 ? 0 : history[0] / final_opening(law.strength);  // a GPU is slow to divide zero
  }

  static CLEAVE_HD double stiffness_ratio(const FacetLaw& law) { return shear_weight(law.strength); }

 private:
  template <class Real>
  static CLEAVE_HD Real shear_weight(const BasicStrength<Real>& strength) {
    if (!any_lane(strength.shear < strength.normal || strength.shear > strength.normal)) return 1;
    const Real ratio = strength.shear / strength.normal;
    return ratio * ratio;
  }
};

}  // namespace cleave
