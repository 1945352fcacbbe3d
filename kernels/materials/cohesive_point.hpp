#pragma once

#include <array>

#include "kernels/materials/cohesive_parameters.hpp"
#include "topology/core/vec2.hpp"

// What every cohesive law provides. A law is a struct, listed in cohesive_laws.hpp, with:
//
//   kHistory                                      how many numbers a point remembers, up to 3; they start at zero
//   describe()                                    its name and its own keys in a case file
//   StepConstants                                 what stays fixed through one step's iterations
//   prepare_step(law, history, compliance)        makes those
//   secants(constants, free, compliance)          the traction over `free`, the jump that no traction would leave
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
// update_traction, in dynamics/step/cohesive_step.hpp, turns the secants into a traction.
namespace cleave {

/// Components along a facet's normal, positive when opening or in tension, and along the facet.
struct FacetVector {
  double normal, shear;
};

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
struct Spending {
  double before, after;  // in all
  double slip_share;     // of the difference
};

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
