#pragma once

#include "kernels/materials/effective_opening.hpp"

namespace cleave {

/// A point of a softening curve, which falls from (0, 1) to (1, 0).
struct CurvePoint {
  double place;     // the opening over the final one
  double traction;  // over the strength
};

/// What does not depend on the shape of the curve. It has the first two parameters of the law.
struct CurvedLawBase {
  static constexpr int kHistory = 3;

  static CLEAVE_HD Spring<double> prepare_step(const FacetLaw& law, const History& history, double compliance) {
    return spring_at(peak_of(law, history), compliance);
  }

  /// Out of line, so that these laws add little to the site kernels of cases that have none of them.
  static CLEAVE_HD_OUTLINED Secants secants(Spring<double> spring, FacetVector free) {
    return effective_secants(spring, free);
  }

  static CLEAVE_HD PointEnergy energy(const FacetLaw& law, const History& history, FacetVector jump) {
    if (history[kPeak] == 0) return {0, 0};
    const auto [bound, peak, opening_weight, traction_weight] = peak_of(law, history);
    const double within_peak = peak / larger(squared_opening(jump, opening_weight), peak * peak);
    return {history[kSpent], 0.5 * bound * within_peak * squared_opening(jump, traction_weight)};
  }

  static CLEAVE_HD double damage(const FacetLaw& /*law*/, const History& history) { return history[kDamage]; }

  static CLEAVE_HD double stiffness_ratio(const FacetLaw& law) { return weights(law).traction; }

  static bool has_one_energy(const CohesiveLaw& law) { return law.parameters[kShearEnergy] == 0; }

 protected:
  enum { kPeak, kDamage, kSpent };
  enum { kShearEnergy, kOpeningRate };

  struct Weights {
    double opening, traction;
  };

  /// With these, pure slip starts at the shear strength and takes the shear fracture energy.
  static CLEAVE_HD Weights weights(const FacetLaw& law) {
    const double shear_energy = law.shared->parameters[kShearEnergy];
    const double strengths = law.strength.shear / law.strength.normal;
    const double scale = shear_energy > 0 ? strengths * law.strength.fracture_energy / shear_energy : strengths;
    return {scale * scale, scale * strengths};
  }

  static CLEAVE_HD EffectivePeak<double> peak_of(const FacetLaw& law, const History& history) {
    const auto [opening_weight, traction_weight] = weights(law);
    return {law.strength.normal * (1 - history[kDamage]), history[kPeak], opening_weight, traction_weight};
  }
};

/// Softening along any curve, with its own fracture energy in shear, and one that rises with the rate of opening. A
/// point remembers its peak opening, its damage and the energy spent. Its stiffness only ever falls, so no cycle gains
/// energy. See docs/cohesive_laws.md.
///
/// A `Curve` is made from the law's parameters. It has `describe()`, `traction_at(place)`, `place_of(traction)`, the
/// `area_to(point)` under it, and its `initial_slope()`, downward.
template <class Curve>
struct CurvedLaw : CurvedLawBase {
  static LawDescription describe() {
    LawDescription description = Curve::describe();
    description.keys.insert(description.keys.begin(), {{"shear_fracture_energy"}, {"opening_rate"}});
    return description;
  }

  static CLEAVE_HD Spending update_history(const FacetLaw& law, History& history, int /*softening*/, FacetVector jump,
                                           double dt) {
    const double before = history[kSpent];
    const Softened softened = soften(law, history, jump, dt);
    history = softened.history;
    return {before, history[kSpent], softened.slip_share};
  }

  /// Its first slope over that of the linear law with the same strength and energy.
  static double steepness(const CohesiveLaw& law) {
    const Curve curve(law);
    return 2 * curve.area_to({1, 0}) * curve.initial_slope();
  }

 private:
  struct Softened {
    History history;
    double slip_share;
  };

  /// It takes and returns values, which a GPU can keep in registers across the call.
  static CLEAVE_HD_OUTLINED Softened soften(FacetLaw law, History history, FacetVector jump, double dt) {
    const Weights weight = weights(law);
    const double squared = squared_opening(jump, weight.opening);
    const double peak = history[kPeak];
    const double gain = std::sqrt(squared) - peak;
    if (!(gain > 0) || history[kDamage] >= 1) return {history, 0};

    // The rate stretches what is left of the curve, and never gives back strength that is lost.
    const Curve curve(*law.shared);
    const double rate = law.shared->parameters[kOpeningRate];
    const double length = (rate > 0 ? 1 + gain / (dt * rate) : 1) * law.strength.fracture_energy /
                          (law.strength.normal * curve.area_to({1, 0}));
    const CurvePoint from{curve.place_of(1 - history[kDamage]), 1 - history[kDamage]};
    const double advance = smaller(gain / length, 1 - from.place);
    const bool fails = advance < gain / length;
    const double traction = fails ? 0 : positive_part(curve.traction_at(from.place + advance));
    const CurvePoint to{from.place + advance, smaller(traction, from.traction)};
    const double new_peak = fails ? mul_add(length, advance, peak) : peak + gain;

    // The work along the curve, less what unloading would now give back, plus what it would have before.
    const double work = length * (curve.area_to(to) - curve.area_to(from));
    const double spent =
        law.strength.normal * positive_part(work - 0.5 * (to.traction * new_peak - from.traction * peak));
    const double mixity = squared_opening(jump, weight.traction) / squared;
    return {{new_peak, larger(history[kDamage], 1 - to.traction), mul_add(mixity, spent, history[kSpent])},
            slip_share(jump, weight.traction)};
  }
};

}  // namespace cleave
