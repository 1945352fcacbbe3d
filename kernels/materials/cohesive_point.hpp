#pragma once

#include <array>

#include "kernels/materials/cohesive_parameters.hpp"
#include "kernels/math/lanes.hpp"

// What every cohesive law provides. A law is a struct, listed in cohesive_laws.hpp, with:
//
//   kHistory                                      how many numbers a point remembers, up to 3; they start at zero
//   describe()                                    its name and its own keys in a case file
//   prepare_step(law, history, compliance)        the Spring that it is in this step
//   secants(spring, free)                         the traction over `free`, the jump that no traction would leave
//   update_history(law, history, softening, jump, dt)   returns its Spending
//   energy(law, history, jump)
//   damage(law, history)                          from 0 to exactly 1, at which it carries nothing
//   stiffness_ratio(law)                          in shear over normal; 0 if the two fall each on its own
//
// and, if it differs from the linear law in this:
//
//   steepness(shared)                             its first slope over the linear law's, for the advice on the mesh
//
// `compliance` is the jump that a unit traction takes back in one step. Contact and friction are not the law's concern.
// find_traction, in dynamics/step/cohesive_step.hpp, turns the secants into a traction.
namespace cleave {

/// Components along a facet's normal, positive when opening or in tension, and along the facet.
template <class Real>
struct FacetComponents {
  Real normal, shear;

  friend CLEAVE_HD FacetComponents choose(MaskOf<Real> mask, const FacetComponents& yes, const FacetComponents& no) {
    return {choose(mask, yes.normal, no.normal), choose(mask, yes.shear, no.shear)};
  }
};
using FacetVector = FacetComponents<double>;

template <class Real>
CLEAVE_HD FacetVector in_lane(const FacetComponents<Real>& vector, int lane) {
  return {in_lane(vector.normal, lane), in_lane(vector.shear, lane)};
}

template <class Real>
CLEAVE_HD void set_lane(FacetComponents<Real>& target, int lane, FacetVector value) {
  set_lane(target.normal, lane, value.normal);
  set_lane(target.shear, lane, value.shear);
}

/// The square of the effective opening, in which the square of the slip counts `weight` times.
template <class Real>
CLEAVE_HD Real squared_opening(FacetComponents<Real> jump, std::type_identity_t<Real> weight) {
  return mul_add(weight * jump.shear, jump.shear, choose(jump.normal > 0, jump.normal * jump.normal, 0));
}

/// Whatever its law, a point is linear until it passes its peak. Most do not in a step, and so need no more than this.
template <class Real>
struct Spring {
  FacetComponents<Real> secant;  // of the traction over the free jump
  FacetComponents<Real> reach;   // the free jump at which the stiffness in each direction starts to fall
  Real slip_weight;

  /// If not, only the law can tell.
  [[nodiscard]] CLEAVE_HD MaskOf<Real> is_within_reach(FacetComponents<Real> free) const {
    return squared_opening(free, slip_weight) <= reach.normal * reach.normal;
  }
};

template <class Real>
CLEAVE_HD Spring<double> in_lane(const Spring<Real>& spring, int lane) {
  return {in_lane(spring.secant, lane), in_lane(spring.reach, lane), in_lane(spring.slip_weight, lane)};
}

template <class Real>
CLEAVE_HD void set_lane(Spring<Real>& target, int lane, const Spring<double>& value) {
  set_lane(target.secant, lane, value.secant);
  set_lane(target.reach, lane, value.reach);
  set_lane(target.slip_weight, lane, value.slip_weight);
}

/// Checkpoints store this many numbers for each point, so a longer history needs a new format.
using History = std::array<double, 3>;

template <class Law>
concept FitsHistory = Law::kHistory >= 1 && Law::kHistory <= std::tuple_size_v<History>;

/// One facet's law.
struct FacetLaw {
  FacetStrength strength;
  const CohesiveLaw* shared;
};

struct Secants {
  double normal, shear;
  int softening;  // the law's own two flags: what `update_history` must advance, if anything
};

/// Per unit area.
struct PointEnergy {
  double spent, recoverable;
};

/// What one update of a point's history has spent for good, per unit area.
template <class Real>
struct BasicSpending {
  Real before, after;  // in all
  Real slip_share;     // of the difference
};
using Spending = BasicSpending<double>;

/// The stress criterion, with `traction` in the facet's frame.
CLEAVE_HD bool reaches_strength(FacetVector traction, const FacetStrength& strength, double friction) {
  const double tension = positive_part(traction.normal);
  const double shear = positive_part(std::fabs(traction.shear) - friction * positive_part(-traction.normal)) *
                       (strength.normal / strength.shear);
  return mul_add(tension, tension, shear * shear) >= strength.normal * strength.normal;
}

/// The same criterion as a number, which is 1 at the strength.
CLEAVE_HD double share_of_strength(FacetVector traction, const FacetStrength& strength, double friction) {
  return norm({positive_part(traction.normal) / strength.normal,
               positive_part(std::fabs(traction.shear) - friction * positive_part(-traction.normal)) / strength.shear});
}

}  // namespace cleave
