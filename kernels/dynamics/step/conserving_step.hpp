#pragma once

#include "kernels/dynamics/step/cohesive_step.hpp"
#include "kernels/materials/half_step_softening.hpp"

// The conserving step at one point: the functions of cohesive_step.hpp once more, for a ConservingPoint. See
// docs/conserving_step.md.
namespace cleave::dynamics {

/// Nothing damps what the iterations leave, so they must leave far less than kIterationTolerance.
inline constexpr double kConservingTolerance = 1e-5;

template <>
struct IterationPlan<ConservingPoint> {
  static constexpr double kTolerance = kConservingTolerance;
  static constexpr int kMost = 96;
  static constexpr int kToSoften = 40;

  /// Where Newton's method goes round among the states of the points, plain iterations have a turn.
  static CLEAVE_HD bool may_solve(int iteration) { return iteration % 16 < 8; }
  static CLEAVE_HD bool wants_solve(const ConservingPoint& /*point*/, int /*iteration*/) { return true; }
};

/// All but its aim. Contact and friction count from the idle mean, since undoing a change of the jump that they had no
/// part in would create energy. So an overlap is held, and is not pushed out.
CLEAVE_HD HalfStepLoad load_of(const ConservingPoint& point, HalfStep last) {
  FacetVector idle{0.5 * (last.jump.normal + point.jump.normal - point.old_change.normal),
                   0.5 * (last.jump.shear + point.jump.shear - point.old_change.shear)};
  // Holding the iterations' slightest errors too would let them add up.
  if (idle.normal < 0 && idle.normal > -0.1 * point.compliance * point.tolerance) idle.normal = 0;
  // Closed faces hold none of the law's energy, so their mean is free to move. A stiff point's must not open.
  if (last.mean.normal <= 0 || idle.normal < 0)
    last.mean.normal = point.give.normal >= kLeastGiveToRebound ? idle.normal : smaller(idle.normal, 0);
  double floor = smaller(idle.normal, 0);
  // A push that goes on while general contact parts the faces does work that nothing has paid for. So they give way by
  // twice as much, which soon leaves the load to general contact if it can take that.
  if ((point.labels[0].marks & CohesiveStatus::kPushed) != 0)
    floor -= positive_part(point.jump.normal - last.jump.normal);
  return {last, {}, idle, floor, point.compliance, point.friction};
}

template <class X>
CLEAVE_HD void prepare_point(const StepView<X>& s, const PointInputs<double>& inputs, const PointEnds<double>& ends,
                             ConservingPoint& point) {
  place_point<true>(s, inputs, ends, point);
  point.tolerance = kConservingTolerance * inputs.strength.normal;
  point.last = {};
  if (!point.carries) return;
  const Spoke spoke = point.labels[0].spoke;
  point.old_change = point.frame.resolve(s.clock.dt * ends.old_rate);
  point.give = {1, 1};
  if (point.has_law) {
    point.facet_law = s.cohesive.law_of(spoke.facet());
    point.history = s.cohesive.history_of(spoke.facet(), spoke.point());
    point.spring = CohesiveLaws::visit(point.labels[0].law, [&](auto law) {
      return law.prepare_step(point.facet_law, point.history, middle_compliance(point.compliance));
    });
    point.give = give_at_rest(point.spring, point.compliance);
  }
  point.load = load_of(point, s.cohesive.half_steps[s.cohesive.index(spoke.facet(), spoke.point())]);
}

CLEAVE_HD_OUTLINED LawResponse respond_by_law(const ConservingPoint& point, const HalfStepLoad& load, double dt) {
  const LawResponse at_rest{respond(load, point.give), point.give, false};
  if (!point.has_law) return at_rest;
  return CohesiveLaws::visit(point.labels[0].law, [&]<class Law>(Law /*law*/) -> LawResponse {
    if (!passes_peak<Law>(point.spring, point.compliance, point.give, at_rest.response)) return at_rest;
    FacetVector give = softened_give<Law>(point.facet_law, point.history, load, point.give, dt);
    if (point.may_only_stiffen)
      give = {smaller(give.normal, point.last.give.normal), smaller(give.shear, point.last.give.shear)};
    return {respond(load, give), give, true};
  });
}

template <class X>
CLEAVE_HD FacetVector find_traction(const StepView<X>& s, ConservingPoint& point, bool is_new, int iteration) {
  if (is_new) {
    const FacetVector last = point.load.last.jump;
    point.load.aim = {0.5 * (point.free.normal + last.normal), 0.5 * (point.free.shear + last.shear)};
    point.may_only_stiffen = iteration >= IterationPlan<ConservingPoint>::kToSoften;
    point.last = respond_by_law(point, point.load, s.clock.dt);
    point.friction_traction = point.last.response.friction_traction;
  }
  return point.last.response.traction;
}

/// Each visit has asked its law.
CLEAVE_HD bool revise_secants(ConservingPoint& /*point*/, bool /*wanted*/) { return false; }

template <class X>
CLEAVE_HD Mat2 slope_of(const StepView<X>& s, const ConservingPoint& point) {
  const HalfStepResponse& response = point.last.response;
  Mat2 yielding = response.yielding;
  if (point.last.softens) {
    const double nudge = 10 * point.compliance * point.tolerance;
    const auto slope = [&](double normal, double shear) {
      HalfStepLoad load = point.load;
      load.aim = {load.aim.normal + normal, load.aim.shear + shear};
      const FacetVector mean = respond_by_law(point, load, s.clock.dt).response.mean;
      return 1 / nudge * Vec2{mean.normal - response.mean.normal, mean.shear - response.mean.shear};
    };
    yielding = {slope(nudge, 0), slope(0, nudge)};
  }
  return 1 / point.compliance * plus_identity(-1.0 * yielding);
}

/// What it held at the last mean, and the work since then.
CLEAVE_HD double recoverable_energy(const ConservingPoint& point) {
  if (!point.carries) return 0;
  const HalfStep& last = point.load.last;
  const double by_law = !point.has_law ? 0 : CohesiveLaws::visit(point.labels[0].law, [&](auto law) {
    return law.energy(point.facet_law, point.history, last.mean).recoverable;
  });
  const double since =
      0.5 * mul_add(point.traction.normal, point.old_change.normal, point.traction.shear * point.old_change.shear);
  return point.area * (by_law + last.rebound + since);
}

template <class X>
CLEAVE_HD PointPower<double> finish_point(const StepView<X>& s, const ConservingPoint& point, Vec2 old_velocity,
                                          Vec2 velocity) {
  PointPower<double> power{};
  if (!point.carries) return power;
  const PointLabel label = point.labels[0];
  const HalfStep& last = point.load.last;
  const HalfStepResponse& response = point.last.response;
  const FacetVector old_rate = point.frame.resolve(old_velocity), rate = point.frame.resolve(velocity);
  power.cohesive.add(point.area * point.traction.normal, old_rate.normal, rate.normal);
  power.cohesive.add(point.area * point.traction.shear, old_rate.shear, rate.shear);
  // These two count by whole steps, since closed faces may rattle within one. Contact loses what it will not give back.
  power.friction.after = point.area * point.friction_traction * (old_rate.shear + rate.shear);
  const double stopping = 0.5 * s.clock.dt * response.contact_traction * (old_rate.normal + rate.normal);
  // The iterations may have left the nodes short of what the law saw.
  const double rebound = smaller(response.rebound, positive_part(stopping));
  power.contact.after = 2 / s.clock.dt * point.area * (stopping + last.rebound - rebound);
  power.cohesive.after -= power.contact.after + power.friction.after;

  s.cohesive.half_steps[s.cohesive.index(label.spoke.facet(), label.spoke.point())] = {
      response.mean, {2 * response.mean.normal - last.jump.normal, 2 * response.mean.shear - last.jump.shear}, rebound};
  record_traction(s, point);
  if ((label.marks & CohesiveStatus::kPushed) != 0)
    atomic_clear(s.cohesive.status[label.spoke.facet()].marks, CohesiveStatus::kPushed << label.spoke.point());
  if (!point.last.softens) return power;
  // By the path that softened_give has paid for.
  const double ratio = CohesiveLaws::visit(label.law, [&](auto law) { return law.stiffness_ratio(point.facet_law); });
  if (ratio == 0) advance_damage(s, label, kAnySoftening, {response.mean.normal, last.mean.shear});
  advance_damage(s, label, kAnySoftening, response.mean);
  return power;
}

}  // namespace cleave::dynamics
