#pragma once

#include "kernels/materials/cohesive_point.hpp"
#include "topology/core/elementary.hpp"

namespace cleave {

/// The extrinsic form of Park, Paulino and Roesler's potential (2009). Both tractions are taken at the peaks of
/// opening and slip, and each unloads to the origin: neither can stiffen again, so no cycle gains energy.
/// It remembers those two peaks and the energy spent.
struct PprLaw {
  static constexpr int kHistory = 3;
  static LawDescription describe() {
    return {"ppr", {{"shear_fracture_energy", {}, 0}, {"alpha", 2, 1}, {"beta", 2, 1}}};
  }

  /// Each direction has a reach of its own, so the spring's ellipse lies within their box.
  static CLEAVE_HD Spring<double> prepare_step(const FacetLaw& law, const History& history, double compliance) {
    const FacetVector bound = bounds(law, history);
    const FacetVector reach{mul_add(compliance, bound.normal, history[kOpening]),
                            mul_add(compliance, bound.shear, history[kSlip])};
    const FacetVector per_reach{reach.normal > 0 ? 1 / reach.normal : 0, 1 / reach.shear};
    const double ratio = reach.normal > 0 ? reach.normal * per_reach.shear : 1;
    return {
        {bound.normal * per_reach.normal, bound.shear > 0 ? bound.shear * per_reach.shear : 0}, reach, ratio * ratio};
  }

  static CLEAVE_HD Secants secants(const Spring<double>& spring, FacetVector free) {
    const double slip = std::fabs(free.shear);
    const bool opens = free.normal > spring.reach.normal, slips = slip > spring.reach.shear;
    return {opens ? spring.secant.normal * (spring.reach.normal / free.normal) : spring.secant.normal,
            slips ? spring.secant.shear * (spring.reach.shear / slip) : spring.secant.shear,
            (opens ? 1 << kOpening : 0) | (slips ? 1 << kSlip : 0)};
  }

  static CLEAVE_HD Spending update_history(const FacetLaw& law, History& history, int softening, FacetVector jump,
                                           double /*dt*/) {
    const History old = history;
    const FacetVector last = final_jumps(law);
    if ((softening >> kOpening & 1) != 0) history[kOpening] = smaller(larger(old[kOpening], jump.normal), last.normal);
    if ((softening >> kSlip & 1) != 0) history[kSlip] = smaller(larger(old[kSlip], std::fabs(jump.shear)), last.shear);
    const FacetVector before = bounds(law, old);
    const FacetVector after = bounds(law, history);
    const FacetVector share = loaded_share(history, jump);
    // The triangle between the old unloading line and the new, as far out as the point now is.
    const double by_opening = share.normal * (before.normal * history[kOpening] - after.normal * old[kOpening]);
    const double by_slip = share.shear * (before.shear * history[kSlip] - after.shear * old[kSlip]);
    history[kSpent] += 0.5 * (by_opening + by_slip);
    return {old[kSpent], history[kSpent], by_slip > 0 ? by_slip / (positive_part(by_opening) + by_slip) : 0};
  }

  static CLEAVE_HD PointEnergy energy(const FacetLaw& law, const History& history, FacetVector jump) {
    const FacetVector bound = bounds(law, history);
    const FacetVector share = loaded_share(history, jump);
    return {history[kSpent],
            0.5 * (share.normal * bound.normal * history[kOpening] + share.shear * bound.shear * history[kSlip])};
  }

  /// The share of strength lost, in the direction that has lost less.
  static CLEAVE_HD double damage(const FacetLaw& law, const History& history) {
    const FacetVector bound = bounds(law, history);
    return positive_part(1 - larger(bound.normal / law.strength.normal, bound.shear / law.strength.shear));
  }

  static CLEAVE_HD double stiffness_ratio(const FacetLaw& /*law*/) { return 0; }

 private:
  enum { kOpening, kSlip, kSpent };

  static CLEAVE_HD FacetVector energies(const FacetLaw& law) {
    const double shear = law.shared->parameters[0];
    return {law.strength.fracture_energy, shear > 0 ? shear : law.strength.fracture_energy};
  }
  static CLEAVE_HD FacetVector exponents(const FacetLaw& law) {
    return {law.shared->parameters[1], law.shared->parameters[2]};
  }
  static CLEAVE_HD FacetVector final_jumps(const FacetLaw& law) {
    return {exponents(law).normal * energies(law).normal / law.strength.normal,
            exponents(law).shear * energies(law).shear / law.strength.shear};
  }

  /// Out of line: inlined at each use, it would be most of the site kernels' code.
  static CLEAVE_HD_OUTLINED double power(double base, double exponent) {
    return portable::exp(exponent * portable::log(base));
  }

  /// base^(exponent - 1), and 0 once the base is.
  static CLEAVE_HD double slope(double base, double exponent) {
    if (!(base > 0)) return 0;
    return exponent == 2 ? base : power(base, exponent - 1);
  }

  /// The potential's gradient. The direction with the smaller energy runs out early, at its conjugate final jump.
  static CLEAVE_HD FacetVector bounds(const FacetLaw& law, const History& history) {
    const FacetVector phi = energies(law);
    const FacetVector last = final_jumps(law);
    const double a = 1 - history[kOpening] / last.normal;
    const double b = 1 - history[kSlip] / last.shear;
    const double slope_a = slope(a, exponents(law).normal);
    const double slope_b = slope(b, exponents(law).shear);
    const double most = larger(phi.normal, phi.shear);
    return {law.strength.normal * slope_a * positive_part(1 - most / phi.normal * (1 - slope_b * b)),
            law.strength.shear * slope_b * positive_part(1 - most / phi.shear * (1 - slope_a * a))};
  }

  /// (jump / peak)^2 in each direction, at most 1.
  static CLEAVE_HD FacetVector loaded_share(const History& history, FacetVector jump) {
    const auto share = [](double now, double peak) { return now >= peak ? 1 : now * now / (peak * peak); };
    return {share(positive_part(jump.normal), history[kOpening]), share(std::fabs(jump.shear), history[kSlip])};
  }
};

}  // namespace cleave
