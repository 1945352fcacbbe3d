#pragma once

#include "kernels/dynamics/step/cohesive_step.hpp"
#include "kernels/materials/half_step_softening.hpp"

// The conserving step at one point: the functions of cohesive_step.hpp once more, for a ConservingPoint. See
// docs/conserving_step.md.
namespace cleave::dynamics {

/// Nothing damps what the iterations leave, so they must leave far less than kIterationTolerance.
inline constexpr double kConservingTolerance = 1e-5;

template <class X>
CLEAVE_HD bool prepare_point(const StepView<X>& s, const PointInputs& inputs, Vec2 jump, const Copy& a, const Copy& b,
                             ConservingPoint& point) {
  if (!place_point<true>(s, inputs, jump, a, b, point)) return false;
  point.tolerance = kConservingTolerance * inputs.law.strength.normal;
  point.old_change = point.frame.resolve(s.clock.dt * (b.old_velocity - a.old_velocity));
  point.give = {1, 1};
  point.may_only_stiffen = false;
  if (point.law != kNone) {
    point.facet_law = inputs.law;
    point.history = inputs.history;
    CohesiveLaws::visit(point.law, [&]<class Law>(Law /*law*/) {
      const auto constants = Law::prepare_step(inputs.law, point.history, middle_compliance(point.compliance));
      point.constants.set(constants);
      point.give = give_at_rest<Law>(constants, point.compliance);
    });
  }
  const HalfStep last = s.cohesive.half_steps[s.cohesive.index(inputs.spoke.facet(), inputs.spoke.point())];
  point.load = {last, {}, point.compliance, point.friction};
  // An overlap stays if it comes from a turn of the facet, as in the damped step, or from a push of general contact.
  if ((s.elements.finite || point.is_free()) && point.jump.normal < 0)
    point.jump.normal = larger(point.jump.normal, last.jump.normal - point.compliance * point.tolerance);
  return true;
}

struct LawResponse {
  HalfStepResponse response;
  FacetVector give;
  bool softens;  // so the response's slope is only that of a point which has stopped doing so
};

template <class Laws = CohesiveLaws>
CLEAVE_HD_OUTLINED LawResponse respond_by_law(const ConservingPoint& point, const HalfStepLoad& load, double dt) {
  const LawResponse at_rest{respond(load, point.give), point.give, false};
  if (point.law == kNone) return at_rest;
  return Laws::visit(point.law, [&]<class Law>(Law law) -> LawResponse {
    if (!passes_peak<Law>(point.constants.get(law), point.compliance, point.give, at_rest.response)) return at_rest;
    FacetVector give = softened_give<Law>(point.facet_law, point.history, load, point.give, dt);
    if (point.may_only_stiffen)
      give = {smaller(give.normal, point.last_give.normal), smaller(give.shear, point.last_give.shear)};
    return {respond(load, give), give, true};
  });
}

/// Finds its response to the copies' present velocities, and returns what its traction lacks of that.
CLEAVE_HD Vec2 find_residual(ConservingPoint& point, const Copy& a, const Copy& b, double dt) {
  const FacetVector free = free_jump(point, b.velocity - a.velocity, dt);
  point.load.aim = {0.5 * (free.normal + point.load.last.jump.normal), 0.5 * (free.shear + point.load.last.jump.shear)};
  const auto [response, give, softens] = respond_by_law(point, point.load, dt);
  point.response = response;
  point.last_give = give;
  point.friction_traction = response.friction_traction;
  point.softening = softens ? kAnySoftening : 0;
  return {response.traction.normal - point.traction.normal, response.traction.shear - point.traction.shear};
}

CLEAVE_HD bool is_notable(const CohesivePoint& point, Vec2 change) {
  return !(std::fabs(change.x) <= point.tolerance && std::fabs(change.y) <= point.tolerance);
}

/// `change` has the normal part first.
CLEAVE_HD void add_traction(CohesivePoint& point, Vec2 change, Copy& a, Copy& b) {
  point.traction = {point.traction.normal + change.x, point.traction.shear + change.y};
  const Vec2 force = point.frame.compose({point.area * change.x, point.area * change.y});
  a.push(force);
  b.push(-force);
}

CLEAVE_HD bool relax_point(ConservingPoint& point, Copy& a, Copy& b, double dt) {
  const Vec2 residual = find_residual(point, a, b, dt);
  add_traction(point, residual, a, b);
  return is_notable(point, residual);
}

/// What it held at the last mean, and the work since then.
template <class X>
CLEAVE_HD double recoverable_energy(const StepView<X>& /*s*/, const ConservingPoint& point) {
  const HalfStep& last = point.load.last;
  const double by_law = point.law == kNone ? 0 : CohesiveLaws::visit(point.law, [&](auto law) {
    return law.energy(point.facet_law, point.history, last.mean).recoverable;
  });
  const double since =
      0.5 * mul_add(point.traction.normal, point.old_change.normal, point.traction.shear * point.old_change.shear);
  return point.area * (by_law + last.rebound + since);
}

template <class X>
CLEAVE_HD PointPower finish_point(const StepView<X>& s, const ConservingPoint& point, const Copy& a, const Copy& b) {
  const HalfStep& last = point.load.last;
  const HalfStepResponse& response = point.response;
  const FacetVector old_rate = point.frame.resolve(b.old_velocity - a.old_velocity);
  const FacetVector rate = point.frame.resolve(b.velocity - a.velocity);
  PointPower power;
  power.cohesive.add(point.area * point.traction.normal, old_rate.normal, rate.normal);
  power.cohesive.add(point.area * point.traction.shear, old_rate.shear, rate.shear);
  // These two count by whole steps, since closed faces may rattle within one. Contact loses what it will not give back.
  power.friction.after = point.area * point.friction_traction * (old_rate.shear + rate.shear);
  const double stopping = 0.5 * s.clock.dt * response.contact_traction * (old_rate.normal + rate.normal);
  // Some of the closing that the law saw may have been a turn of the facet, which did no work.
  const double rebound = smaller(response.rebound, positive_part(stopping));
  power.contact.after = 2 / s.clock.dt * point.area * (stopping + last.rebound - rebound);
  power.cohesive.after -= power.contact.after + power.friction.after;

  s.cohesive.half_steps[s.cohesive.index(point.spoke.facet(), point.spoke.point())] = {
      response.mean, {2 * response.mean.normal - last.jump.normal, 2 * response.mean.shear - last.jump.shear}, rebound};
  record_traction(s, point);
  if (point.law == kNone) return power;
  set_aside_if_held(s, point, a, b);
  if (point.softening == 0) return power;
  // By the path that softened_give has paid for.
  const double ratio = CohesiveLaws::visit(point.law, [&](auto law) { return law.stiffness_ratio(point.facet_law); });
  if (ratio == 0) advance_damage(s, point, kAnySoftening, {response.mean.normal, last.mean.shear});
  advance_damage(s, point, kAnySoftening, response.mean);
  return power;
}

}  // namespace cleave::dynamics
