#pragma once

#include "kernels/materials/half_step.hpp"
#include "kernels/math/root.hpp"

// The stiffness of a point that softens within a conserving step: the one with which its traction does just the work
// that the law asks for the new mean. That needs only the law's energy, so it serves every law.
namespace cleave {

/// Below this a give is lost in round-off, and the point is taken to be rigid.
inline constexpr double kLeastGive = 1e-6;
/// For update_history, to advance whatever the jump has passed.
inline constexpr int kAnySoftening = 3;

/// The laws' step is that of the middle of two means, which has a quarter of the jump's compliance.
CLEAVE_HD double middle_compliance(double compliance) { return 0.25 * compliance; }

/// While it stays within its peak. `spring` is that of the middle_compliance.
CLEAVE_HD FacetVector give_at_rest(const Spring<double>& spring, double compliance) {
  const auto give = [&](double secant) {
    const double share = mul_add(-middle_compliance(compliance), secant, 1);
    return share < kLeastGive ? 0 : share;
  };
  return {give(spring.secant.normal), give(spring.secant.shear)};
}

/// Whether a response with the `give` of a point at rest would take it past its peak.
template <class Law>
CLEAVE_HD bool passes_peak(const Spring<double>& spring, double compliance, FacetVector give,
                           const HalfStepResponse& response) {
  const double middle = middle_compliance(compliance);
  // The free jump with which the law would come to that mean, or to that traction where it is rigid.
  const FacetVector free{give.normal > 0 ? response.mean.normal / give.normal : middle * response.traction.normal,
                         give.shear > 0 ? response.mean.shear / give.shear
                                        : middle * (response.traction.shear - response.friction_traction)};
  return Law::secants(spring, free).softening != 0;
}

/// Lowers one stiffness, which acts with a `weight` in each direction. One of weight 0 keeps its give.
template <class Law>
CLEAVE_HD FacetVector soften_along(FacetVector weight, const FacetLaw& law, const History& history,
                                   const HalfStepLoad& load, FacetVector give, double dt) {
  constexpr double kTolerance = 1e-7;
  const double rest_give = weight.normal > 0 ? give.normal : give.shear;
  if (rest_give == 1) return give;
  const auto part_of = [&](FacetVector mean) {
    return FacetVector{weight.normal > 0 ? positive_part(mean.normal) : 0, weight.shear > 0 ? mean.shear : 0};
  };
  const auto square_of = [&](FacetVector part) {
    return mul_add(weight.normal * part.normal, part.normal, weight.shear * part.shear * part.shear);
  };
  // The unknown is the flexibility, 4 / (K compliance), in which the excess below is nearly straight.
  const auto give_with = [&](double flexibility) {
    return FacetVector{weight.normal > 0 ? flexibility / (flexibility + weight.normal) : give.normal,
                       weight.shear > 0 ? flexibility / (flexibility + weight.shear) : give.shear};
  };
  const FacetVector last = part_of(load.last.mean);
  const PointEnergy before = Law::energy(law, history, last);
  const double start = larger(kLeastGive, rest_give / (1 - rest_give));
  // Of the stiffness that the law asks over the one that is tried.
  const auto excess = [&](double flexibility) {
    const FacetVector mean = part_of(respond(load, give_with(flexibility)).mean);
    const double square = square_of(mean), growth = square - square_of(last);
    if (square == 0) return 0.0;
    History reached = history;
    Law::update_history(law, reached, kAnySoftening, mean, dt);
    const PointEnergy after = Law::energy(law, reached, mean);
    const double work = (after.spent - before.spent) + (after.recoverable - before.recoverable);
    const double stiffness = 2 * larger(after.recoverable / square, growth > 0 ? work / growth : 0);
    const double found = mul_add(flexibility * middle_compliance(load.compliance), stiffness, -1);
    return flexibility == start ? smaller(found, 0) : found;
  };
  const double found = find_root(excess, start, 1 / (rest_give == 0 ? 1 + start : start), kTolerance);
  return found > start ? give_with(found) : give;
}

/// `give` is that at rest. Where the two stiffnesses fall each on its own, the point opens first and slips after.
template <class Law>
CLEAVE_HD_OUTLINED FacetVector softened_give(const FacetLaw& law, History history, const HalfStepLoad& load,
                                             FacetVector give, double dt) {
  const double ratio = Law::stiffness_ratio(law);
  if (ratio > 0) return soften_along<Law>({1, ratio}, law, history, load, give, dt);
  give = soften_along<Law>({1, 0}, law, history, load, give, dt);
  Law::update_history(law, history, kAnySoftening, {respond(load, give).mean.normal, 0}, dt);
  const Spring<double> spring = Law::prepare_step(law, history, middle_compliance(load.compliance));
  give.shear = give_at_rest(spring, load.compliance).shear;
  return soften_along<Law>({0, 1}, law, history, load, give, dt);
}

}  // namespace cleave
