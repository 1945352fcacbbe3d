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
  /// The next mean with which its traction would do no work on the nodes. It differs from the last one by whatever has
  /// changed the jump unseen: a turn of the facet, general contact, or what the iterations left.
  FacetVector idle;
  double floor;  // of the next mean's opening; not positive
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

/// The positive root of x^2 = aim x + push. Its slope by `aim` is for a `push` that falls by `from` times that change.
CLEAVE_HD MeanOpening positive_root(double aim, double push, double from) {
  const double root = std::sqrt(mul_add(aim, aim, 4 * push));
  if (!(root > 0)) return {0, 0, true};
  const double mean = aim > 0 ? 0.5 * (aim + root) : 2 * push / (root - aim);
  return {mean, (mean - from) / root, true};
}

/// Closing faces stop at their floor, and part again in the next step with the energy that this took. The law has no
/// stiffness while they overlap.
CLEAVE_HD MeanOpening mean_opening(const HalfStepLoad& load, double give) {
  const double last = load.last.mean.normal, aim = load.aim.normal;
  const double push = 0.5 * load.compliance * load.last.rebound;
  const double first_give = last < 0 ? 1 : give;
  MeanOpening opening{mul_add(first_give - 1, last, first_give * aim), first_give, false};
  if (push > 0) {
    const MeanOpening rise = positive_root(opening.mean - last, first_give * push, 0);
    opening = {last + rise.mean, first_give * rise.slope, true};
  } else if (opening.mean < 0) {
    if (first_give == 0) return {0, 0, true};
    const double mean = opening.mean / first_give;
    return mean < load.floor ? MeanOpening{load.floor, 0, true} : MeanOpening{mean, 1, false};
  }
  if (last >= 0 || opening.mean <= 0) return opening;
  // They leave their overlap within this step.
  const MeanOpening open = positive_root(give * (aim + last), give * positive_part(push - aim * last), last);
  return {open.mean, give * open.slope, opening.touches};
}

/// The law's part of the normal traction, with the `inertia` of `respond`.
CLEAVE_HD double traction_by_law(double last, double next, double give, double inertia) {
  const double open = positive_part(next);
  return inertia * (1 / give - 1) * (last >= 0 ? last + open : open > 0 ? open * open / (open - last) : 0);
}

CLEAVE_HD HalfStepResponse respond(const HalfStepLoad& load, FacetVector give) {
  const FacetVector last = load.last.mean;
  const double inertia = 2 / load.compliance;  // the traction that holds the mean back by a unit
  const MeanOpening opening = mean_opening(load, give.normal);
  HalfStepResponse response{.yielding = {{opening.slope, 0}, {0, give.shear}}};
  response.mean.normal = opening.mean;
  response.traction.normal = inertia * (load.aim.normal - opening.mean);
  if (opening.touches) {
    response.contact_traction =
        response.traction.normal - (give.normal > 0 ? traction_by_law(last.normal, opening.mean, give.normal, inertia)
                                                    : positive_part(response.traction.normal));
    if (give.normal >= kLeastGiveToRebound && load.last.rebound == 0)
      response.rebound = positive_part(-response.contact_traction) * positive_part(load.idle.normal);
  }

  const double limit = load.friction * positive_part(-response.traction.normal);
  if (limit > 0) {
    const double aim_to_stick = give.shear > 0 ? mul_add(1 - give.shear, last.shear, load.idle.shear) / give.shear : 0;
    const double to_stick = inertia * (load.aim.shear - aim_to_stick);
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
