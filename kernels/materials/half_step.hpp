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
  double rebound;    // the energy per area that it took to stop its faces, if they have just closed
};

/// All that decides a point's traction, but for its stiffness.
struct HalfStepLoad {
  HalfStep last;
  FacetVector aim;  // the next mean, were it to carry nothing
  double compliance, friction;
};

struct HalfStepResponse {
  FacetVector mean, traction;
  double contact_traction, friction_traction;  // the parts that are not the law's
  double rebound;
  Mat2 yielding;  // the slope of `mean` by `aim`, with the normal first
};

/// The same from a point's law, which picks the stiffness.
struct LawResponse {
  HalfStepResponse response;
  FacetVector give;
  bool softens;  // so the response's slope is only that of a point which has stopped doing so
};

/// A stiffness K enters as its *give*, 1 / (1 + K compliance / 4), which is 0 where it is rigid and 1 where it is gone.
/// A stiffer point than this keeps no rebound. It would only ring, and turn that into damage.
inline constexpr double kLeastGiveToRebound = 2.0 / 7;

struct MeanOpening {
  double mean, slope;
  bool touches;
};

/// Faces that would overlap stop, and part again in the next step with the energy that this took.
CLEAVE_HD MeanOpening mean_opening(const HalfStepLoad& load, double give) {
  const double aim = give * load.aim.normal;
  if (load.last.rebound > 0) {
    // The positive root of x^2 = aim x + push.
    const double push = 0.5 * give * load.compliance * load.last.rebound;
    const double root = std::sqrt(mul_add(aim, aim, 4 * push));
    if (!(root > 0)) return {0, 0, true};
    const double mean = aim > 0 ? 0.5 * (aim + root) : 2 * push / (root - aim);
    return {mean, give * mean / root, true};
  }
  const double mean = mul_add(give - 1, load.last.mean.normal, aim);
  return mean < 0 ? MeanOpening{0, 0, true} : MeanOpening{mean, give, false};
}

CLEAVE_HD HalfStepResponse respond(const HalfStepLoad& load, FacetVector give) {
  const FacetVector last = load.last.mean;
  const double inertia = 2 / load.compliance;  // the traction that holds the mean back by a unit
  const MeanOpening opening = mean_opening(load, give.normal);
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
