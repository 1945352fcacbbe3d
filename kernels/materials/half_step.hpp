#pragma once

#include "kernels/materials/cohesive_point.hpp"
#include "kernels/math/mat2.hpp"

// A cohesive point of a given stiffness in the conserving step. Its traction works through the change of the *mean*
// of two steps' jumps, so it is the traction whose work is just the change of the energy that the point holds at that
// mean. See docs/conserving_step.md.
namespace cleave {

/// What a point remembers of its last step. Both jumps are as its law saw them: it would create energy from the
/// little by which those of the nodes differ.
struct HalfStep {
  FacetVector mean;
  FacetVector jump;  // at the step's end
  double rebound;    // the energy that stopping its faces took, per area, which the next step gives back
};

/// All that decides a point's traction, but for its stiffness.
struct HalfStepLoad {
  HalfStep last;
  FacetVector aim;  // the next mean, were it to carry nothing
  double compliance, friction;
  bool may_overlap;  // since general contact keeps its faces apart
};

struct HalfStepResponse {
  FacetVector mean, traction;
  double contact_traction, friction_traction;  // the parts that are not the law's
  double rebound;
  Mat2 yielding;  // the slope of `mean` by `aim`, with the normal first
};

/// A stiffness K enters as its *give*, 1 / (1 + K compliance / 4), which is 0 where it is rigid and 1 where it is gone.
/// A stiffer point than this keeps no rebound. It would only ring, and turn that into damage.
inline constexpr double kLeastGiveToRebound = 2.0 / 7;

namespace half_step {

struct Opening {
  double mean, slope;
  bool touches;
};

/// The positive root of x^2 = b x + c, with its slope for those of b and c.
CLEAVE_HD Opening positive_root(double b, double c, double b_slope, double c_slope) {
  const double root = std::sqrt(mul_add(b, b, 4 * c));
  if (!(root > 0)) return {0, 0, false};
  const double x = b > 0 ? 0.5 * (b + root) : 2 * c / (root - b);
  return {x, mul_add(b_slope, x, c_slope) / root, false};
}

/// Faces that would overlap stop, and part again in the next step with the energy that this took.
CLEAVE_HD Opening opening_with_contact(const HalfStepLoad& load, double give) {
  if (load.last.rebound > 0) {
    const Opening parted =
        positive_root(give * load.aim.normal, 0.5 * give * load.compliance * load.last.rebound, give, 0);
    return {parted.mean, parted.slope, true};
  }
  const double mean = mul_add(give, load.aim.normal, (give - 1) * load.last.mean.normal);
  return mean < 0 ? Opening{0, 0, true} : Opening{mean, give, false};
}

/// The law acts only on the part of the step in which they are apart.
CLEAVE_HD Opening opening_without_contact(const HalfStepLoad& load, double give) {
  const double last = load.last.mean.normal, aim = load.aim.normal;
  if (last <= 0 && aim <= 0) return {aim, 1, false};
  if (last < 0) return positive_root(give * (aim + last), -give * aim * last, give, -give * last);
  const double mean = mul_add(give, aim, (give - 1) * last);
  if (mean >= 0) return {mean, give, false};
  const double held = give > 0 ? (1 - give) / give * last * last : 0;
  const Opening depth = positive_root(-(aim + last), held - aim * last, -1, -last);
  return {-depth.mean, -depth.slope, false};
}

}  // namespace half_step

CLEAVE_HD HalfStepResponse respond(const HalfStepLoad& load, FacetVector give) {
  const FacetVector last = load.last.mean;
  const double inertia = 2 / load.compliance;  // the traction that holds the mean back by a unit
  const half_step::Opening opening = load.may_overlap ? half_step::opening_without_contact(load, give.normal)
                                                      : half_step::opening_with_contact(load, give.normal);
  HalfStepResponse response{.yielding = {{opening.slope, 0}, {0, give.shear}}};
  response.mean.normal = opening.mean;
  response.traction.normal = inertia * (load.aim.normal - opening.mean);
  if (opening.touches) {
    const double by_law = give.normal > 0 ? inertia * (1 / give.normal - 1) * (last.normal + opening.mean) : 0;
    response.contact_traction = response.traction.normal - by_law;
    if (give.normal >= kLeastGiveToRebound) response.rebound = positive_part(-response.contact_traction * last.normal);
  }

  const double limit = load.friction * positive_part(-response.traction.normal);
  if (limit > 0) {
    const double to_stick = inertia * (load.aim.shear - (give.shear > 0 ? last.shear / give.shear : 0));
    response.friction_traction = clamped(to_stick, -limit, limit);
    if (std::fabs(to_stick) < limit) {
      response.yielding.y.y = 0;
    } else {
      response.yielding.x.y = (to_stick > 0 ? give.shear : -give.shear) * load.friction * (1 - opening.slope);
    }
  }
  response.mean.shear =
      mul_add(give.shear, load.aim.shear - response.friction_traction / inertia, (give.shear - 1) * last.shear);
  response.traction.shear = inertia * (load.aim.shear - response.mean.shear);
  return response;
}

}  // namespace cleave
