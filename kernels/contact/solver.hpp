#pragma once

#include "kernels/contact/integers.hpp"
#include "kernels/contact/outline.hpp"
#include "kernels/contact/stencil.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"

// What a constraint must achieve in a step, and how its force moves its nodes. jacobi.hpp finds that force.
namespace cleave::contact {

/// Calls `visit(star, action, sample)` for each support and load that acts on a point's node in this step.
template <class X, class Visit>
CLEAVE_HD void for_each_action_on(const StepView<X>& s, const OutlineView<X>& outline, std::int32_t point,
                                  const Visit& visit) {
  if (!outline.is_driven(point)) return;
  const SiteId id = site_at(s, outline.face_at(point).side, outline.element_node(point));
  const dynamics::ListedSite site =
      dynamics::driven_site(s, dynamics::place_of_site(s.drives.sites, s.drives.with_ghosts, id));
  dynamics::for_each_action(s, site.actions, [&](const dynamics::Action& action, const dynamics::DriveSample& sample) {
    if (site.star.node(s.mesh.leaders[site.star.first_incidence + action.slot]) == outline.node(point))
      visit(site.star, action, sample);
  });
}

/// Before the sites move. The constraints have been found, so the movers may take the place of the poses. An item for
/// each point.
template <class X>
struct ReadyMovers {
  static constexpr int kResidentBlocks = 8;
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t point) const {
    const OutlineView<X>& outline = c.outline;
    const Vec2 velocity = s.nodes.velocity[outline.node(point)], stored = outline.old_velocity(point);
    const double inverse_mass = s.nodes.inverse_mass[outline.node(point)];
    unsigned held = 0;
    bool has_action = false;
    for_each_action_on(s, outline, point,
                       [&](const Star& /*star*/, const dynamics::Action& action, const auto& /*sample*/) {
                         has_action = true;
                         if (action.is_support()) held |= 1U << action.part;
                       });
    outline.mover(point) = {
        {0, 0}, inverse_mass, 0, held, remainder_of(velocity.x, stored.x), remainder_of(velocity.y, stored.y)};
    if (has_action) c.selected[atomic_add(c.counters->selected, 1)] = point;
    c.stirred[point] = 0;
    if (outline.place_of(point) == 0) c.last.first_links[outline.face_of(point)] = 0;
  }
};

CLEAVE_HD Vec2 components(unsigned bits, Vec2 vector) {
  return {(bits & 1) != 0 ? vector.x : 0, (bits & 2) != 0 ? vector.y : 0};
}

CLEAVE_HD Vec2 gain_of(const Mover& mover, double quantum) {
  return {quantum * static_cast<double>(mover.gain[0]), quantum * static_cast<double>(mover.gain[1])};
}

/// The force, in its frame, that a constraint's obstacle has already put on the node at its site. The constraint takes
/// that over, since it may drag the wrong way once the node has been pushed. Between two obstacles it only adds to it.
template <class X>
CLEAVE_HD Vec2 force_at_site(const StepView<X>& s, const OutlineView<X>& outline, const Touch& touch) {
  if (touch.pair.kind() != PairKind::kObstacle) return {0, 0};
  const std::int32_t point = touch.pair.point;
  for (int other = 0; other < s.drives.obstacle_count; ++other) {
    if (other != touch.pair.target() &&
        dynamics::locate(s, other, position_in_mesh(s, outline, point)).gap < kDeepest * outline.face_at(point).size)
      return {0, 0};
  }
  return to_frame(touch, s.nodes.obstacle_force[outline.node(point)]);
}

/// Gives the movers the change of a constraint's force, and counts it in their crowds if it has just joined.
template <class X>
CLEAVE_HD void share_out(const ContactView<X>& c, double kick, const Constraint& constraint, Vec2 change) {
  // All are read first, since a read could not pass an atomic.
  std::array<double, kMostMovers> shares{};
  for_each_weight(constraint, [&](int k, double weight) {
    shares[k] = weight * c.outline.mover(constraint.movers[k]).inverse_mass;
  });
  const Vec2 impulse = kick / c.scales.quantum * from_frame(constraint, change);
  const bool joins = constraint.status == Constraint::Status::kJoining;
  for_each_weight(constraint, [&](int k, double weight) {
    const auto crowd = static_cast<std::int32_t>(joins ? std::ceil(std::fabs(weight) / kCrowdUnit) : 0);
    const std::array gain{whole(shares[k] * impulse.x), whole(shares[k] * impulse.y)};
    add_to_mover<X>(c.outline.mover(constraint.movers[k]), gain, crowd, c.has_one_thread);
  });
}

/// Once the sites have found their velocities. An item for each constraint.
template <class X, bool kConserving>
struct StartConstraints {
  static constexpr int kResidentBlocks = 6;
  StepView<X> s;
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    c.constraints.with(item, [&](const Constraint& found) { start_and_share(item, found); });
  }

 private:
  CLEAVE_HD void start_and_share(std::int32_t item, const Constraint& found) const {
    Constraint constraint = found;
    constraint.status = Constraint::Status::kIdle;
    if (!start(constraint)) {
      constraint.status = Constraint::Status::kVoid;
      constraint.force = {0, 0};
    } else if (const Vec2 given = force_at_site(s, c.outline, constraint);
               given.x > 0 || constraint.force.x > 0 || constraint.slack.x < 0) {
      constraint.status = Constraint::Status::kJoining;
      if (constraint.force.x == 0) constraint.force = rounded(given);
      share_out(c, s.clock.kick, constraint, constraint.force - given);
      constraint.status = Constraint::Status::kPushing;
      // The bits of positive floats rise with them.
      const auto speed = bits_as<std::int32_t>(static_cast<float>(-constraint.slack.x / c.scales.speed));
      if (speed > atomic_peek(c.counters->closing_speed) && constraint.slack.x < 0)
        atomic_raise(c.counters->closing_speed, speed);
    } else if (const double next_overlap = constraint.gap - 2 * s.clock.dt * constraint.slack.x;
               may_strike(c, next_overlap)) {
      for_each_weight(constraint, [&](int k, double weight) {
        note_push(c, constraint.movers[k], std::fabs(weight) * next_overlap);
      });
    }
    c.constraints.put_started(item, found, constraint);
  }

  /// False if supports decide the matter.
  [[nodiscard]] CLEAVE_HD bool start(Constraint& constraint) const {
    const OutlineView<X>& outline = c.outline;
    if (constraint.pair.kind() == PairKind::kStop && !aim_stop(constraint)) return false;
    if constexpr (kConserving) {
      if (constraint.pair.kind() == PairKind::kStop)
        constraint.gap += kConservingPlay * outline.face_at(constraint.pair.point).size;
    }
    bool is_driven = false;
    Vec2 velocity{0, 0};
    for_each_weight(constraint, [&](int k, double weight) {
      const std::int32_t point = constraint.movers[k];
      is_driven |= outline.is_driven(point);
      velocity = mul_add(weight, s.nodes.velocity[outline.node(point)], velocity);
    });
    if (constraint.pair.kind() == PairKind::kObstacle) {
      const auto obstacle =
          dynamics::approach(s, constraint.pair.target(), position_in_mesh(s, outline, constraint.pair.point));
      constraint.normal = rounded(obstacle.normal);
      constraint.slack = to_frame(constraint, velocity) + Vec2{obstacle.clearance, obstacle.slide};
    } else {
      // A force works through the change of the gap from the last step to the next. So if an overlap need only be no
      // deeper than it was in the last step, no push does positive work.
      const double gap = constraint.gap;
      double last_gap = mul_add(-s.clock.dt, constraint.old_speed, gap);
      // One that is found only once it overlaps is held there, since undoing the last step would be a rebound.
      if (s.clock.first) last_gap = gap;
      if (constraint.force.x == 0) last_gap = smaller(last_gap, gap);
      constraint.slack = to_frame(constraint, velocity) + Vec2{(gap - smaller(last_gap, 0)) / s.clock.dt, 0};
      // What the iterations leave undone would add up. So it is mended, gently, and with no more energy than it took.
      if (constraint.credit > 0 && last_gap < -kUnmended * c.scales.least_size() && constraint.slack.x < 0) {
        const double sunk = smaller(-last_gap, constraint.credit / constraint.force.x);
        const double depth = positive_part(sunk - kUnmended * outline.face_at(constraint.pair.point).size);
        constraint.slack.x -= kMending * smaller(-constraint.slack.x, depth / s.clock.dt);
      }
    }
    return !is_driven || may_yield(constraint);
  }

  /// False if the supports leave it no way to.
  [[nodiscard]] CLEAVE_HD bool may_yield(const Constraint& constraint) const {
    double yields = 0;
    for_each_weight(constraint, [&](int k, double weight) {
      const unsigned freedom = c.outline.mover(constraint.movers[k]).freedom();
      yields += std::fabs(weight) * dot(components(freedom, constraint.normal), constraint.normal);
    });
    return yields > 1e-4;
  }

  /// A face that is held at both ends stands for a wall, in the components that are held. It is as wide as its support.
  [[nodiscard]] CLEAVE_HD bool aim_stop(Constraint& constraint) const {
    const OutlineView<X>& outline = c.outline;
    const std::int32_t start = constraint.pair.target() - outline.place_of(constraint.pair.target());
    const std::int32_t end = start + outline.order;
    const unsigned held = outline.mover(start).held & outline.mover(end).held;
    const auto corner = [&](std::int32_t point) {
      return undeformed_position(s, outline.element_of(point), outline.element_node(point));
    };
    const Vec2 inward = components(held, turn_left(unit(corner(end) - corner(start))));
    if (dot(inward, inward) < 0.25) return false;
    constraint.normal = rounded(unit(inward));
    const Vec2 place = position_in_mesh(s, outline, constraint.movers[0]);
    const Vec2 offset = place - position_in_mesh(s, outline, constraint.movers[1]);
    constraint.gap = dot(offset, constraint.normal);
    constraint.old_speed = old_speed_of(outline, constraint);

    const Face& face = outline.face_at(start);
    const std::int32_t entry = lower_bound(c.pad_count, face.side, [&](std::int32_t k) { return c.pads[k].side; });
    if (entry == c.pad_count || c.pads[entry].side != face.side) return false;
    const Pad& pad = c.pads[entry];
    const Vec2 along = turn_left(constraint.normal);
    const double width = std::fabs(pad.half.x * along.x) + std::fabs(pad.half.y * along.y) + face.size;
    const auto is_over_pad = [&](Vec2 point) { return std::fabs(dot(point - pad.center, along)) < width; };
    // The pad may have moved along with the face, or the face may have slid off without it.
    return constraint.gap > -kDeepest * face.size &&
           (is_over_pad(place) || is_over_pad(corner(constraint.pair.target()) + offset));
  }
};

}  // namespace cleave::contact
