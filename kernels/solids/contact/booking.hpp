#pragma once

#include "kernels/solids/contact/movers.hpp"
#include "kernels/solids/contact/solver.hpp"

// Moves the nodes that contact has pushed, and books the work.
namespace cleave::solids {

/// The part of the step's half_work from one LedgerSum up to the external work.
template <LedgerSum kFirst>
struct HalfWorkTerms {
  std::array<double, 2 * (dynamics::kExternalSum + 1 - kFirst)> terms{};

  static SharedSum* within(SharedSum* half_work) { return half_work + half_of(kFirst, false); }

  CLEAVE_HD void book(const Clock& clock, LedgerSum sum, Power power) {
    terms[half_of(sum - kFirst, false)] = half_step_work(clock, false, power.before);
    terms[half_of(sum - kFirst, true)] = half_step_work(clock, true, power.after);
  }
};

/// A site has booked its forces with the velocity before contact, so this books their work through the change as well.
/// An item for each mover.
template <class X>
struct MoveTouchedNodes {
  using Terms = HalfWorkTerms<dynamics::kKineticSum>;
  StepView<X> s;
  ConstraintsView<X> c;

  CLEAVE_HD decltype(Terms::terms) operator()(std::int32_t item) const {
    const TouchedNode touched = c.nodes[item];
    const Mover mover = c.movers[item];
    const NodeMotion before = c.before[item];
    c.node_to_mover[touched.node] = 0;
    if (mover.crowd == 0 || !s.mesh.own.has_site(touched.site)) return {};

    const Vec3 site_velocity = s.nodes.velocity[touched.node];
    Copy copy{.old_velocity = before.velocity, .held = mover.held, .node = touched.node};
    copy.velocity = site_velocity;
    copy.mobility = s.clock.kick * mover.inverse_mass;
    const Vec3 site_force = force_at_site(touched, copy);
    copy.push(c.scales.quantum / copy.mobility * gain_of(mover));
    Power external{};
    for_each_restraint_on(s, touched,
                          [&](const Restraint& restraint) { book_restraint(s, restraint, copy, external); });

    const auto move = [&](Vec3 velocity) {
      s.nodes.displacement[touched.node] = before.displacement;
      return move_node(s, touched.node, before.velocity, velocity, s.clock.measuring);
    };
    const NodeTerms booked = move(site_velocity), owed = move(copy.velocity);
    Terms work{{owed.kinetic - booked.kinetic}};
    work.book(s.clock, dynamics::kDampingSum,
              {owed.damping.before - booked.damping.before, owed.damping.after - booked.damping.after});
    const Vec3 slowing = site_velocity - copy.velocity;
    const auto [by_law, crack_friction] = forces_of_cracks(touched);
    const Vec3 friction = crack_friction + s.notes.obstacles[item].drag;
    work.book(s.clock, dynamics::kCohesiveWorkSum, {0, dot(by_law, slowing)});
    work.book(s.clock, dynamics::kFrictionSum, {0, dot(friction, slowing)});
    work.book(s.clock, dynamics::kContactSum, {0, dot(site_force - by_law - friction, slowing)});
    work.book(s.clock, dynamics::kExternalSum, external);
    return work.terms;
  }

 private:
  /// That of its cohesive points and obstacles, in the free components. It follows from the velocity that they left.
  [[nodiscard]] CLEAVE_HD Vec3 force_at_site(TouchedNode touched, const Copy& copy) const {
    if (s.sites.kind[touched.site] == dynamics::kPlainSite) return {0, 0, 0};
    const Star star = Star::of(s.mesh, touched.site);
    Vec3 known{0, 0, 0};
    for_each_in_fan(s.mesh, star, slot_of_node(star, touched.node),
                    [&](std::int32_t incidence) { known += s.elements.forces[incidence]; });
    for_each_restraint_on(s, touched, [&](const Restraint& restraint) {
      if (restraint.kind != Restraint::kDashpot) return;
      const PlacedDashpot& dashpot = s.drives.dashpots[static_cast<std::int32_t>(restraint.amount)];
      known += dashpot.held + dashpot.drag;
    });
    return 1 / copy.mobility *
           (copy.velocity - kicked(s.clock, copy.old_velocity, known, s.nodes.inverse_mass[touched.node]));
  }

  /// The parts of that which are their laws', and their friction.
  [[nodiscard]] CLEAVE_HD std::array<Vec3, 2> forces_of_cracks(TouchedNode touched) const {
    std::array<Vec3, 2> sums{};
    if (s.notes.points.empty() || (s.sites.kind[touched.site] & dynamics::kSplitSite) == 0) return sums;
    const Star star = Star::of(s.mesh, touched.site);
    for (int k = 0; k < s.mesh.link_counts[star.site]; ++k) {
      const Spoke spoke = s.mesh.spokes[star.first_spoke + s.mesh.links[star.first_spoke + k].spoke];
      const auto is_on = [&](int face) { return star.node(leader_of(s.mesh, star, spoke.slot[face])) == touched.node; };
      if (is_on(0) == is_on(1) || (s.cracks.status[spoke.facet()].marks >> spoke.point() & Marks::kReleased) != 0)
        continue;
      const double area =
          (is_on(0) ? 1 : -1) * point_weight(s.mesh.order, spoke.point()) * s.cracks.pose[spoke.facet()].area;
      const PointShares shares = s.notes.points[s.cracks.index(spoke.facet(), spoke.point())];
      sums = {mul_add(area, PointShares::unpack(shares.by_law), sums[0]),
              mul_add(area, PointShares::unpack(shares.friction), sums[1])};
    }
    return sums;
  }
};

/// Once the nodes have moved. It also keeps the force for the next step. An item for each constraint.
template <class X>
struct CloseConstraints {
  using Terms = HalfWorkTerms<dynamics::kContactSum>;
  StepView<X> s;
  ConstraintsView<X> c;

  CLEAVE_HD decltype(Terms::terms) operator()(std::int32_t item) const {
    const Constraint& constraint = c.list[item];
    LastForce& force = c.last.forces[item] = constraint.force;
    if (constraint.status != Constraint::Status::kPushing) return {};
    const ObstacleShare given = taken_over(s, constraint);
    const Vec3 added_push = (force.push - given.push) * constraint.normal, added_drag = force.drag - given.drag;
    Vec3 old_velocity = constraint.relative([&](std::int32_t mover) { return c.before[mover].velocity; });
    Vec3 velocity = constraint.relative([&](std::int32_t mover) { return s.nodes.velocity[c.nodes[mover].node]; });
    const bool is_own = s.mesh.own.has_site(c.nodes[constraint.movers[0]].site);
    Power external{}, push{}, drag{};
    if (is_on_obstacle(force.name)) {
      const int obstacle = force.name.other;
      const Vec3 old_own = s.drives.obstacle_motion[obstacle].last_velocity,
                 own = dynamics::obstacle_velocity(s, obstacle);
      external.add(added_push + added_drag, old_own, own);
      old_velocity -= old_own;
      velocity -= own;
      if (s.clock.measuring || s.drives.obstacles[obstacle].mass > 0)
        dynamics::add_vector(s.drives.obstacle_force, obstacle, added_push + added_drag);
    } else if (s.clock.measuring && is_own && !is_on_stop(force.name)) {
      report(constraint);
    }
    push.add(-added_push, old_velocity, velocity);
    drag.add(-added_drag, old_velocity, velocity);
    force.credit += 0.5 * s.clock.dt * (push.before + push.after);
    c.last.chain(item);
    if (!is_own) return {};

    Terms work;
    work.book(s.clock, dynamics::kContactSum, push);
    work.book(s.clock, dynamics::kFrictionSum, drag);
    work.book(s.clock, dynamics::kExternalSum, external);
    return work.terms;
  }

 private:
  CLEAVE_HD void report(const Constraint& constraint) const {
    const ElementId base = element_of_cell(s, constraint.force.name.cell),
                    pushed = element_of_cell(s, constraint.force.name.other);
    const std::uint64_t on_pushed = c.rules.from(pushed, base), on_base = c.rules.from(base, pushed);
    for (int rule = 0; rule < c.rules.count; ++rule) {
      const double sign = static_cast<double>(on_pushed >> rule & 1U) - static_cast<double>(on_base >> rule & 1U);
      if (c.rules.rules[rule].force_sum != kNone && sign != 0)
        dynamics::add_vector(s.drives.boundary_force, c.rules.rules[rule].force_sum, sign * constraint.whole_force());
    }
  }
};

/// Of a state that a run starts from. An item for each force.
template <class X>
struct ChainLastForces {
  LastForcesView<X> last;

  CLEAVE_HD void operator()(std::int32_t item) const { last.chain(item); }
};

}  // namespace cleave::solids
