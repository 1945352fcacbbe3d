#pragma once

#include <cstring>

#include "kernels/contact/outline.hpp"
#include "kernels/contact/stencil.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"

// The forces that keep the next step's gaps open, by projected Jacobi iteration. Each node's mass is split among the
// constraints that push on it, which keeps the iteration stable whatever the masses are.
namespace cleave::contact {

/// Calls `visit(star, action, sample)` for each support and load that acts on a point's node in this step.
template <class X, class Visit>
CLEAVE_HD void for_each_action_on(const StepView<X>& s, const OutlineView<X>& outline, std::int32_t point,
                                  const Visit& visit) {
  if (outline.driven[point] == kNone) return;
  const dynamics::ListedSite site = dynamics::driven_site(s, outline.driven[point]);
  dynamics::for_each_action(s, site.actions, [&](const dynamics::Action& action, const dynamics::DriveSample& sample) {
    if (site.star.node(s.mesh.leaders[site.star.first_incidence + action.slot]) == outline.movers[point].node)
      visit(site.star, action, sample);
  });
}

/// A bit for each component that no support holds.
template <class X>
CLEAVE_HD unsigned freedom_of(const StepView<X>& s, const OutlineView<X>& outline, std::int32_t point) {
  unsigned freedom = 3;
  for_each_action_on(s, outline, point,
                     [&](const Star& /*star*/, const dynamics::Action& action, const auto& /*sample*/) {
                       if (action.kind >= dynamics::Action::kVelocity) freedom &= ~(1U << action.part);
                     });
  return freedom;
}

CLEAVE_HD Vec2 components(unsigned bits, Vec2 vector) {
  return {(bits & 1) != 0 ? vector.x : 0, (bits & 2) != 0 ? vector.y : 0};
}

CLEAVE_HD Vec2 gain_of(const Mover& mover, double quantum) {
  return {quantum * static_cast<double>(mover.gain[0]), quantum * static_cast<double>(mover.gain[1])};
}

/// Bounded, since devices differ on a number that does not fit.
CLEAVE_HD std::int64_t whole(double value) {
  return static_cast<std::int64_t>(std::nearbyint(clamped(value, -0x1p62, 0x1p62)));
}

/// Gives the movers the change of a constraint's force, and counts it in their crowds if it has just joined.
template <class X>
CLEAVE_HD void share_out(const ContactView<X>& c, double kick, Constraint& constraint) {
  if (constraint.status == Constraint::Status::kJoining) {
    constraint.status = Constraint::Status::kPushing;
    for_each_weight(constraint, [&](int k, double weight) {
      atomic_add(c.outline.movers[constraint.movers[k]].crowd,
                 static_cast<std::int32_t>(std::ceil(std::fabs(weight) / kCrowdUnit)));
    });
  }
  if (constraint.change == Vec2{0, 0}) return;
  const Vec2 impulse = kick / c.scales.quantum * from_frame(constraint, constraint.change);
  for_each_weight(constraint, [&](int k, double weight) {
    if (weight == 0) return;
    Mover& mover = c.outline.movers[constraint.movers[k]];
    const Vec2 gain = weight * mover.inverse_mass * impulse;
    atomic_add(mover.gain[0], whole(gain.x));
    atomic_add(mover.gain[1], whole(gain.y));
  });
}

/// Once the sites have found their velocities. An item for each constraint.
template <class X>
struct StartConstraints {
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    Constraint constraint = c.constraints[item];
    if (!start(constraint)) {
      constraint.status = Constraint::Status::kVoid;
      constraint.force = {0, 0};
    } else if (constraint.force.x > 0 || constraint.slack.x < 0) {
      constraint.status = Constraint::Status::kJoining;
      constraint.change = constraint.force;
      share_out(c, s.clock.kick, constraint);
    }
    c.constraints[item] = constraint;
  }

 private:
  /// False if supports decide the matter.
  [[nodiscard]] CLEAVE_HD bool start(Constraint& constraint) const {
    const OutlineView<X>& outline = c.outline;
    if (constraint.pair.kind() == PairKind::kStop && !aim_stop(constraint)) return false;
    const Vec2 velocity =
        relative(constraint, [&](std::int32_t k) { return s.nodes.velocity[outline.movers[k].node]; });
    if (constraint.pair.kind() == PairKind::kObstacle) {
      const auto obstacle = dynamics::approach(s, constraint.pair.target(), outline.position(constraint.pair.point), 0);
      constraint.normal = obstacle.normal;
      constraint.slack = to_frame(constraint, velocity) + Vec2{obstacle.clearance, obstacle.slide};
    } else {
      // A force works through the change of the gap from the last step to the next. So if an overlap need only be no
      // deeper than it was in the last step, no push does positive work.
      const double gap = constraint.slack.x;
      const Vec2 old_velocity = relative(constraint, [&](std::int32_t k) { return outline.points[k].old_velocity; });
      const double last_gap = s.clock.first ? gap : mul_add(-s.clock.dt, dot(old_velocity, constraint.normal), gap);
      constraint.slack = to_frame(constraint, velocity) + Vec2{(gap - smaller(last_gap, 0)) / s.clock.dt, 0};
    }
    double yields = 0;
    for_each_weight(constraint, [&](int k, double weight) {
      const unsigned freedom = freedom_of(s, outline, constraint.movers[k]);
      constraint.freedom |= static_cast<std::uint16_t>(freedom << 2 * k);
      yields += std::fabs(weight) * dot(components(freedom, constraint.normal), constraint.normal);
    });
    return yields > 1e-4;
  }

  /// A face that is held at both ends stands for a wall, in the components that are held.
  [[nodiscard]] CLEAVE_HD bool aim_stop(Constraint& constraint) const {
    const OutlineView<X>& outline = c.outline;
    const std::int32_t start = constraint.pair.target() - outline.place_of(constraint.pair.target());
    const std::int32_t end = start + outline.order;
    const unsigned held = ~(freedom_of(s, outline, start) | freedom_of(s, outline, end));
    const auto corner = [&](std::int32_t point) {
      return undeformed_position(s, outline.element_of(point), outline.element_node(point));
    };
    const Vec2 inward = components(held, turn_left(unit(corner(end) - corner(start))));
    if (dot(inward, inward) < 0.25) return false;
    constraint.normal = unit(inward);
    constraint.slack.x =
        dot(outline.position(constraint.movers[0]) - outline.position(constraint.movers[1]), constraint.normal);
    return true;
  }
};

/// A method for `iterate`, with an item for each constraint.
template <class X>
struct Jacobi {
  ContactView<X> c;
  double kick;

  CLEAVE_HD void update(int iteration, std::int32_t item) const {
    Constraint& constraint = c.constraints[item];
    if (constraint.status == Constraint::Status::kVoid) return;
    Vec2 gain{0, 0};
    double mobility = 0;  // the velocity that a unit force would give it, were every crowd to push alike
    for_each_weight(constraint, [&](int k, double weight) {
      const Mover mover = c.outline.movers[constraint.movers[k]];
      const unsigned freedom = constraint.freedom >> 2 * k & 3U;
      if (mover.crowd == 0 || freedom == 0) return;
      gain = mul_add(weight, components(freedom, gain_of(mover, c.scales.quantum)), gain);
      mobility = mul_add(std::fabs(weight) * mover.crowd, mover.inverse_mass, mobility);
    });
    const Vec2 slack = constraint.slack + to_frame(constraint, gain);
    if (constraint.status == Constraint::Status::kIdle) {
      // It pushes only from the next iteration, once its movers' crowds count it.
      if (!(slack.x < 0)) return;
      constraint.status = Constraint::Status::kJoining;
      raise(c.counters->largest_change[iteration], -slack.x);
      return;
    }
    mobility *= kick * kCrowdUnit;
    const Vec2 trial = mul_add(-1 / mobility, slack, constraint.force);
    const double push = positive_part(trial.x);
    const Vec2 force{push, clamped(trial.y, -constraint.friction * push, constraint.friction * push)};
    const Vec2 change = constraint.change = force - constraint.force;
    constraint.force = force;
    raise(c.counters->largest_change[iteration], mobility * larger(std::fabs(change.x), std::fabs(change.y)));
    raise(c.counters->largest_force[iteration], mobility * push);
  }

  CLEAVE_HD void exchange(std::int32_t item) const {
    Constraint& constraint = c.constraints[item];
    if (constraint.status == Constraint::Status::kJoining || constraint.status == Constraint::Status::kPushing)
      share_out(c, kick, constraint);
  }

  [[nodiscard]] CLEAVE_HD bool is_done(int iteration) const {
    return iteration + 1 == kMostIterations || value_of(c.counters->largest_change[iteration]) <=
                                                   kTolerance * value_of(c.counters->largest_force[iteration]);
  }

 private:
  /// The bits of positive floats rise with them.
  CLEAVE_HD void raise(std::int32_t& largest, double velocity) const {
    const auto value = static_cast<float>(velocity / c.scales.speed);
    std::int32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    if (value > 0 && bits > atomic_peek(largest)) atomic_raise(largest, bits);
  }

  static CLEAVE_HD double value_of(std::int32_t bits) {
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
};

}  // namespace cleave::contact
