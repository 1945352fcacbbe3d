#pragma once

#include <limits>

#include "kernels/dynamics/step/point_records.hpp"
#include "kernels/dynamics/step/point_setup.hpp"
#include "kernels/dynamics/step/tolerances.hpp"

// The damped cohesive step, without a penalty: a point's traction is the one that its law gives for the jump that this
// very traction leaves at the end of the step. See docs/theory.md.
namespace cleave::dynamics {

/// When the iterations of a kind of point take a step of Newton's method, and when they give up.
template <class Point>
struct IterationPlan {
  static constexpr double kTolerance = kIterationTolerance;
  static constexpr int kMost = 32;
  static constexpr int kFirstLate = 12, kLateSolves = 4;

  static CLEAVE_HD bool may_solve(int iteration) {
    return iteration == 0 || (iteration >= kFirstLate && iteration < kFirstLate + kLateSolves);
  }

  /// The tolerance would let a faint wave sink into undamaged points, for which one solve is exact. Otherwise plain
  /// iterations are cheaper until they have proved slow. With friction, Newton's method finds forces that create
  /// energy.
  static CLEAVE_HD auto wants_solve(const Point& point, int iteration) {
    const auto stiffness = smaller(point.spring.secant.normal, point.spring.secant.shear) * point.compliance;
    return iteration == 0 ? stiffness > kNearlyRigid : point.friction == 0;
  }
};

/// A turn of the facet makes faces that have slipped overlap. Pushing that out would create energy, so only as much is
/// pushed out as the iterations can have left. Free faces keep all of theirs, or the law would pull them into it.
template <class Real>
CLEAVE_HD void limit_overlap(CohesivePoint<Real>& point) {
  point.jump.normal =
      choose(point.is_free, point.jump.normal, larger(point.jump.normal, -point.compliance * point.tolerance));
}

template <class Real, class X>
CLEAVE_HD void prepare_point(const StepView<X>& s, const PointInputs<Real>& inputs, const PointEnds<Real>& ends,
                             CohesivePoint<Real>& point) {
  place_point<false>(s, inputs, ends, point);
  point.tolerance = kIterationTolerance * inputs.strength.normal;
  if (s.elements.finite) limit_overlap(point);

  Spring<Real> spring{{0, 0}, {0, 0}, 0};
  point.recoverable = 0;
  if (any_lane(!has_flag(inputs.flags, inputs.kNotLinear))) {
    const EffectivePeak<Real> peak = LinearLaw::peak_of(inputs.strength, inputs.peak);
    spring = spring_at(peak, point.compliance);
    if (s.clock.measuring) point.recoverable = LinearLaw::recoverable(peak, point.jump);
  }
  const std::uint32_t unusual = inputs.kNotLinear | CohesiveStatus::marks_of_softening(3);
  for_each_lane(point.has_law && has_flag(inputs.flags, unusual), [&](int lane) {
    const PointLabel label = point.labels[lane];
    const FacetLaw law = s.cohesive.law_of(label.spoke.facet());
    const FacetVector jump = in_lane(point.jump, lane);
    History history = s.cohesive.history_of(label.spoke.facet(), label.spoke.point());
    CohesiveLaws::visit(label.law, [&](auto kind) {
      if (s.clock.measuring) set_lane(point.recoverable, lane, kind.energy(law, history, jump).recoverable);
      const int softening = CohesiveStatus::softening_of(label.marks);
      if (softening != 0) kind.update_history(law, history, softening, jump, s.clock.dt);
      set_lane(spring, lane, kind.prepare_step(law, history, in_lane(point.compliance, lane)));
    });
  });
  const Real endless = std::numeric_limits<double>::infinity();
  point.spring = {choose(point.has_law, spring.secant, {0, 0}), choose(point.has_law, spring.reach, {endless, endless}),
                  choose(point.has_law, spring.slip_weight, 1)};
  point.secant = point.spring.secant;
}

/// `relative_velocity` is the second copy's less the first's.
template <class Real>
CLEAVE_HD FacetComponents<Real> next_jump(const CohesivePoint<Real>& point, Vector2<Real> relative_velocity,
                                          double dt) {
  const FacetComponents<Real> rate = point.frame.resolve(relative_velocity);
  return {mul_add(dt, rate.normal, point.jump.normal), mul_add(dt, rate.shear, point.jump.shear)};
}

/// The traction for its free jump, from its secants, with contact and friction if the faces close. The solver asks for
/// it in every lane, but only where it `is_new` has the free jump changed.
template <class Real, class X>
CLEAVE_HD FacetComponents<Real> find_traction(const StepView<X>& s, CohesivePoint<Real>& point, MaskOf<Real> /*is_new*/,
                                              int /*iteration*/) {
  const FacetComponents<Real> free = point.free;
  FacetComponents<Real> traction{choose(free.normal > 0, point.secant.normal, point.contact_stiffness) * free.normal,
                                 point.secant.shear * free.shear};
  if (s.cohesive.has_friction) {
    const Real limit = choose(free.normal < 0, -point.friction * traction.normal, 0);
    const Real to_stick = (free.shear - point.jump.shear) * point.contact_stiffness - traction.shear;
    point.friction_traction = clamped(to_stick, -limit, limit);
    traction.shear = traction.shear + point.friction_traction;
  }
  return traction;
}

/// Lets the law set the secants of a point that has passed its peak, or has come back. True if there may be any. Few
/// do, so this is asked once in an iteration, and the visits need no branch.
template <class Real>
CLEAVE_HD bool revise_secants(CohesivePoint<Real>& point, MaskOf<Real> wanted) {
  const MaskOf<Real> passes = !point.spring.is_within_reach(point.free);
  if (!any_lane(wanted & (passes | point.softens))) return false;
  point.secant = choose(wanted, point.spring.secant, point.secant);
  point.softens = (wanted && passes) || (!wanted && point.softens);
  for_each_lane(wanted && passes, [&](int lane) {
    const Secants found = CohesiveLaws::visit(point.labels[lane].law, [&](auto law) {
      return law.secants(in_lane(point.spring, lane), in_lane(point.free, lane));
    });
    set_lane(point.secant, lane, {found.normal, found.shear});
    point.labels[lane].softening = static_cast<std::uint8_t>(found.softening);
  });
  return true;
}

/// Of the traction by the free jump, with the normal first. It leaves friction out. Past its peak a traction does not
/// grow along the jump, which is exact for the linear law with one strength, and near enough for the others.
template <class Real, class X>
CLEAVE_HD Matrix2<Real> slope_of(const StepView<X>& /*s*/, const CohesivePoint<Real>& point) {
  const Real normal = choose(point.free.normal > 0, point.secant.normal, point.contact_stiffness);
  const Matrix2<Real> secants{{normal, 0}, {0, point.secant.shear}};
  if (!any_lane(point.softens)) return secants;
  const Vector2<Real> opening{positive_part(point.free.normal), point.free.shear};
  const Vector2<Real> outward{opening.x, point.spring.slip_weight * opening.y};
  const Matrix2<Real> softer = add_outer(secants, secants * opening, -1 / dot(opening, outward) * outward);
  return {choose(point.softens, softer.x, secants.x), choose(point.softens, softer.y, secants.y)};
}

/// What unloading would give back; call it after the iterations. A traction answers the next jump, so a point that is
/// closing already carries less than its law has at the present one, and unloads from there. Like the kinetic energy,
/// this product of two steps' values is negative where they have opposite signs.
template <class Real>
CLEAVE_HD Real recoverable_energy(const CohesivePoint<Real>& point) {
  const Real by_traction = 0.5 * mul_add(positive_part(point.traction.normal), positive_part(point.jump.normal),
                                         (point.traction.shear - point.friction_traction) * point.jump.shear);
  return choose(point.has_law, point.area * smaller(point.recoverable, by_traction), 0);
}

/// After the iterations: returns the traction's power, and lets the law remember the jump that results. The velocities
/// are the second copy's less the first's.
template <class Real, class X>
CLEAVE_HD PointPower<Real> finish_point(const StepView<X>& s, const CohesivePoint<Real>& point,
                                        Vector2<Real> old_velocity, Vector2<Real> velocity) {
  PointPower<Real> power{};
  const FacetComponents<Real> traction = point.traction;
  const FacetComponents<Real> old_rate = point.frame.resolve(old_velocity), rate = point.frame.resolve(velocity);
  power.contact.add(point.area * smaller(traction.normal, 0), old_rate.normal, rate.normal);
  power.cohesive.add(point.area * positive_part(traction.normal), old_rate.normal, rate.normal);
  power.cohesive.add(point.area * (traction.shear - point.friction_traction), old_rate.shear, rate.shear);
  power.friction.add(point.area * point.friction_traction, old_rate.shear, rate.shear);
  record_traction(s, point);

  const FacetComponents<Real> reached = choose(point.is_free, point.jump, next_jump(point, velocity, s.clock.dt));
  for_each_lane(point.has_law && (point.softens || point.is_free), [&](int lane) {
    const PointLabel label = point.labels[lane];
    const int now = in_lane(point.softens, lane) ? label.softening : 0;
    // Contact may yet stop free faces, so their damage waits a step, for the jump that they have made. It may also part
    // them, but that damages nothing until the traction has worked against it.
    const int due = in_lane(point.is_free, lane) ? CohesiveStatus::softening_of(label.marks) : now;
    if (due != now) {
      const auto marks = [&](int flags) { return CohesiveStatus::marks_of_softening(flags) << label.spoke.point(); };
      atomic_clear(s.cohesive.status[label.spoke.facet()].marks, marks(due));
      atomic_or(s.cohesive.status[label.spoke.facet()].marks, marks(now));
    }
    if (due != 0) advance_damage(s, label, due, in_lane(reached, lane));
  });
  return power;
}

}  // namespace cleave::dynamics
