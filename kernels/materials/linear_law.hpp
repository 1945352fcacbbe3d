#pragma once

#include "kernels/materials/effective_opening.hpp"

namespace cleave {

/// Camacho and Ortiz's law. The traction falls linearly with one effective opening, in which slip weighs as the
/// shear strength does against the normal one, and unloads to the origin. It remembers the peak of that opening.
struct LinearLaw {
  static constexpr int kHistory = 1;
  /// With either key, another struct takes the steps: see law_to_step.
  static LawDescription describe() { return {"linear", {{"shear_fracture_energy"}, {"opening_rate"}}}; }

  struct StepConstants {
    double bound;  // the effective traction at the peak
    double peak;
    double reach;         // the free jump that just brings it back there
    double rest_secant;   // within reach
    double shear_weight;  // squared
  };

  static CLEAVE_HD StepConstants prepare_step(const FacetLaw& law, const History& history, double compliance) {
    const double bound = law.strength.normal * (1 - damage(law, history));
    const double reach = mul_add(compliance, bound, history[0]);
    return {bound, history[0], reach, bound / reach, shear_weight(law)};
  }

  // These two are for a shear strength equal to the normal one.
  static CLEAVE_HD bool is_within_reach(const StepConstants& step, FacetVector free) {
    return squared_opening(free, 1) <= step.reach * step.reach;
  }
  static CLEAVE_HD Secants rest_secants(const StepConstants& step) { return {step.rest_secant, step.rest_secant, 0}; }

  /// The traction is these times the free jump.
  static CLEAVE_HD Secants secants(const StepConstants& step, FacetVector free, double compliance) {
    if (step.shear_weight != 1)
      return weighted_secants({step.bound, step.peak, step.shear_weight, step.shear_weight}, free, compliance);
    if (is_within_reach(step, free)) return rest_secants(step);
    const double secant = step.bound / std::sqrt(squared_opening(free, 1));
    return {secant, secant, 1};
  }

  static CLEAVE_HD Spending update_history(const FacetLaw& law, History& history, int /*softening*/, FacetVector jump,
                                           double /*dt*/) {
    const double before = 0.5 * law.strength.normal * history[0];
    history[0] = smaller(larger(history[0], std::sqrt(squared_opening(jump, shear_weight(law)))), final_opening(law));
    return {before, 0.5 * law.strength.normal * history[0], slip_share(jump, shear_weight(law))};
  }

  static CLEAVE_HD PointEnergy energy(const FacetLaw& law, const History& history, FacetVector jump) {
    const double peak = history[0];
    if (peak == 0) return {0, 0};
    const double bound = law.strength.normal * (1 - damage(law, history));
    return {0.5 * law.strength.normal * peak,
            0.5 * bound / peak * smaller(squared_opening(jump, shear_weight(law)), peak * peak)};
  }

  static CLEAVE_HD double damage(const FacetLaw& law, const History& history) {
    return history[0] == 0 ? 0 : history[0] / final_opening(law);  // a GPU is slow to divide zero
  }

  static CLEAVE_HD double stiffness_ratio(const FacetLaw& law) { return shear_weight(law); }

 private:
  static CLEAVE_HD double final_opening(const FacetLaw& law) {
    return 2 * law.strength.fracture_energy / law.strength.normal;
  }

  static CLEAVE_HD double shear_weight(const FacetLaw& law) {
    if (law.strength.shear == law.strength.normal) return 1;
    const double ratio = law.strength.shear / law.strength.normal;
    return ratio * ratio;
  }
};

}  // namespace cleave
