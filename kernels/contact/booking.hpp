#pragma once

#include "kernels/contact/last_forces.hpp"
#include "kernels/contact/solver.hpp"

// Moves the nodes that contact has pushed, and books the work. Their sites have already booked every other force with
// the velocity before contact, so each of those gets its work through the change as well.
namespace cleave::contact {

using dynamics::Power;

/// Two sums for each term of Work, for the halves of the step, and then the change of the kinetic energy.
inline constexpr int kWorkSums = 11;
using WorkTerms = std::array<double, kWorkSums>;

CLEAVE_HD WorkTerms terms_of(const dynamics::SitePower& power, double kinetic = 0) {
  return {power.contact.before,
          power.contact.after,
          power.friction.before,
          power.friction.after,
          power.cohesive.before,
          power.cohesive.after,
          power.external.before,
          power.external.after,
          power.damping.before,
          power.damping.after,
          kinetic};
}

/// What contact has added to the velocity of a point's node.
CLEAVE_HD Vec2 change_of(const Mover& mover, double quantum) {
  return components(mover.freedom(), gain_of(mover, quantum));
}

/// With the components that supports take.
CLEAVE_HD Vec2 force_on(const Mover& mover, double kick, double quantum) {
  return 1 / (kick * mover.inverse_mass) * gain_of(mover, quantum);
}

/// It also books their cracks. An item for each point.
template <class X, bool kConserving>
struct MoveNodes {
  static constexpr int kResidentBlocks = 6;
  StepView<X> s;
  ContactView<X> c;

  /// The first six of WorkTerms.
  CLEAVE_HD std::array<double, 6> operator()(std::int32_t point) const {
    const NodeId node = c.outline.node(point);
    const Mover mover = c.outline.mover(point);
    if (mover.crowd == 0 || !c.outline.owns(point)) return {};
    const Vec2 site_velocity = s.nodes.velocity[node], displacement = s.nodes.displacement[node];
    const auto cracks = s.nodes.crack_forces.empty() ? dynamics::NodeCrackForces{} : s.nodes.crack_forces[node];
    const Vec2 change = change_of(mover, c.scales.quantum), old_velocity = c.outline.old_velocity(point);
    note_push(c, point, s.clock.dt * norm(change));
    dynamics::move_node(s, node, displacement, site_velocity + change);
    if constexpr (kConserving) mark_cohesive_points(point, node);
    const auto power = [&](RoughVec2 force) { return -dot(widened(force), change); };
    // The constraints book their work with the old velocities as floats.
    const double unbooked =
        -dot(force_on(mover, s.clock.kick, c.scales.quantum), mover.refined(old_velocity) - old_velocity);
    return {unbooked, power(cracks.contact), 0, power(cracks.friction), 0, power(cracks.cohesive)};
  }

 private:
  /// Those at which the node's fan ends.
  CLEAVE_HD void mark_cohesive_points(std::int32_t point, NodeId node) const {
    const auto mark = [&](FacetId facet, int facet_point) {
      if (s.cohesive.facet_to_law[facet] >= 0)
        atomic_or(s.cohesive.status[facet].marks, CohesiveStatus::kPushed << facet_point);
    };
    const std::int32_t side = c.outline.face_at(point).side;
    const int element_node = c.outline.element_node(point);
    if (element_node >= 3) return mark(s.mesh.element_to_facets[side], 2);
    const Star star = Star::of(s.mesh, s.mesh.site_of(side / 3, element_node));
    for (int k = 0; k < star.spokes; ++k) {
      const Spoke spoke = s.mesh.spokes[star.first_spoke + k];
      const auto has_node = [&](int face) {
        return star.node(s.mesh.leaders[star.first_incidence + spoke.slot[face]]) == node;
      };
      if (has_node(0) != has_node(1)) mark(spoke.facet(), spoke.point());
    }
  }
};

/// Books the loads, supports, obstacles and damping, once the nodes have moved. An item for each point, or for each
/// that is selected.
template <class X>
struct BookOtherForces {
  StepView<X> s;
  ContactView<X> c;

  /// Whether it has anything to do at points that are not driven.
  static CLEAVE_HD bool concerns_all(const StepView<X>& s) {
    return s.clock.measuring || s.clock.damping > 0 || !s.nodes.obstacle_force.empty();
  }

  [[nodiscard]] CLEAVE_HD std::int32_t point_of(std::int32_t item) const {
    return concerns_all(s) ? item : c.selected[item];
  }

  CLEAVE_HD WorkTerms operator()(std::int32_t item) const {
    const std::int32_t point = point_of(item);
    const Mover mover = c.outline.mover(point);
    if (mover.crowd == 0 || !c.outline.owns(point)) return {};
    const Vec2 change = change_of(mover, c.scales.quantum);
    const Vec2 old_velocity = mover.refined(c.outline.old_velocity(point));
    const Vec2 velocity = s.nodes.velocity[c.outline.node(point)], site_velocity = velocity - change;

    dynamics::SitePower power{};
    const Vec2 reaction = -force_on(mover, s.clock.kick, c.scales.quantum);
    book_actions(point, reaction, old_velocity, velocity, change, power.external);
    if (!s.nodes.obstacle_force.empty()) book_obstacles(point, change, power);
    if (s.clock.damping > 0) {
      const auto force = [&](Vec2 next) {
        return dynamics::damping_force(s.clock, old_velocity, next, mover.inverse_mass);
      };
      Power booked{};
      booked.add(force(site_velocity), old_velocity, site_velocity);
      power.damping.add(force(velocity), old_velocity, velocity);
      power.damping.add(Power{-booked.before, -booked.after});
    }
    if (!s.clock.measuring) return terms_of(power);
    const auto kinetic = [&](Vec2 next) {
      return dynamics::kinetic_energy(s.clock, old_velocity, next, 1 / mover.inverse_mass);
    };
    return terms_of(power, kinetic(velocity) - kinetic(site_velocity));
  }

 private:
  /// The first support of a component takes `reaction` there.
  CLEAVE_HD void book_actions(std::int32_t point, Vec2 reaction, Vec2 old_velocity, Vec2 velocity, Vec2 change,
                              Power& external) const {
    unsigned unclaimed = 3;
    for_each_action_on(s, c.outline, point, [&](const Star& star, const dynamics::Action& action, const auto& sample) {
      if (action.is_load()) external.after += dot(dynamics::load_force(s, star, action, sample.now), change);
      if (!action.is_support()) return;
      const Vec2 force = components(unclaimed & 1U << action.part, reaction);
      unclaimed &= ~(1U << action.part);
      external.add(force, old_velocity, velocity);
      if (s.clock.measuring) dynamics::add_vector(s.drives.boundary_force, action.boundary, force);
    });
  }

  /// The nearest obstacle tells the push from the drag.
  CLEAVE_HD void book_obstacles(std::int32_t point, Vec2 change, dynamics::SitePower& power) const {
    const Vec2 force = s.nodes.obstacle_force[c.outline.node(point)];
    if (force == Vec2{0, 0}) return;
    const Vec2 position = position_in_mesh(s, c.outline, point);
    const auto surface = [&](int obstacle) { return dynamics::locate(s, obstacle, position); };
    int nearest = 0;
    for (int obstacle = 1; obstacle < s.drives.obstacle_count; ++obstacle) {
      if (surface(obstacle).gap < surface(nearest).gap) nearest = obstacle;
    }
    const Vec2 tangent = turn_right(surface(nearest).normal);
    const Vec2 drag = s.drives.obstacles[nearest].friction > 0 ? dot(force, tangent) * tangent : Vec2{0, 0};
    power.contact.after -= dot(force - drag, change);
    power.friction.after -= dot(drag, change);
  }
};

/// Once the nodes have moved. An item for each constraint.
template <class X>
struct BookConstraints {
  static constexpr int kResidentBlocks = 4;
  StepView<X> s;
  ContactView<X> c;

  /// The first eight of WorkTerms.
  CLEAVE_HD std::array<double, 8> operator()(std::int32_t item) const {
    return c.constraints.with(item, [&](const Constraint& constraint) { return book(item, constraint); });
  }

 private:
  [[nodiscard]] CLEAVE_HD std::array<double, 8> book(std::int32_t item, const Constraint& constraint) const {
    const bool has_pushed = constraint.status == Constraint::Status::kPushing;
    const Vec2 force = has_pushed ? constraint.force - force_at_site(s, c.outline, constraint) : Vec2{0, 0};
    if (force == Vec2{0, 0} && !(constraint.force.x > 0)) return {};
    Vec2 old_velocity = relative(constraint, [&](std::int32_t k) { return c.outline.old_velocity(k); });
    Vec2 velocity = relative(constraint, [&](std::int32_t k) { return s.nodes.velocity[c.outline.node(k)]; });
    const bool is_own = c.outline.owns(constraint.movers[0]);
    Power external{};
    if (constraint.pair.kind() == PairKind::kObstacle) {
      const int obstacle = constraint.pair.target();
      const Vec2 old_own = s.drives.obstacle_motion[obstacle].last_velocity,
                 own = dynamics::obstacle_velocity(s, obstacle);
      external.add(from_frame(constraint, force), old_own, own);
      old_velocity -= old_own;
      velocity -= own;
      if (s.clock.measuring || s.drives.obstacles[obstacle].mass > 0)
        dynamics::add_vector(s.drives.obstacle_force, obstacle, from_frame(constraint, force));
    } else if (s.clock.measuring && is_own && constraint.pair.kind() != PairKind::kStop) {
      report(constraint);
    }
    const Vec2 before = to_frame(constraint, old_velocity), after = to_frame(constraint, velocity);
    const double taken = -0.5 * s.clock.dt * force.x * (before.x + after.x);
    if (constraint.force.x > 0)
      keep_force(c, item, constraint.pair, {rough(constraint.force), rough(constraint.credit + taken)});
    if (!is_own) return {};
    return {-force.x * before.x, -force.x * after.x, -force.y * before.y, -force.y * after.y, 0, 0,
            external.before,     external.after};
  }

  CLEAVE_HD void report(const Constraint& constraint) const {
    const ElementId own = c.outline.element_of(constraint.pair.point),
                    other = c.outline.element_of(constraint.pair.target());
    const std::uint64_t on_own = c.rules_from(own, other), on_other = c.rules_from(other, own);
    for (int rule = 0; rule < c.rule_count; ++rule) {
      const double sign = static_cast<double>(on_own >> rule & 1U) - static_cast<double>(on_other >> rule & 1U);
      if (c.rules[rule].force_sum == kNone || sign == 0) continue;
      dynamics::add_vector(s.drives.boundary_force, c.rules[rule].force_sum,
                           sign * from_frame(constraint, constraint.force));
    }
  }
};

/// Adds the step's work to the totals, and gives those to a measured step's ledger. An item for each term of Work, and
/// one for the rest.
template <class X>
struct CloseBooks {
  dynamics::Clock clock;
  SharedSum* ledger;  // null if the totals are not to enter it
  ContactView<X> c;

  CLEAVE_HD void operator()(int term) const {
    Counters& counters = *c.counters;
    if (term == kWorkSums / 2) {
      const double kinetic = c.sums[kWorkSums - 1].take();
      if (ledger != nullptr) ledger[dynamics::kKineticSum].add(kinetic);
      counters.convergence.solves += counters.closing_speed > 0 ? 1 : 0;
      counters.convergence.unconverged +=
          counters.closing_speed > 0 && counters.last_stir == c.scales.most_iterations ? 1 : 0;
      counters.closing_speed = counters.last_stir = 0;
      return;
    }
    Work& work = counters.work;
    double* const totals[] = {&work.contact, &work.friction, &work.cohesive, &work.external, &work.damping};
    const dynamics::LedgerSum sums[] = {dynamics::kContactSum, dynamics::kFrictionSum, dynamics::kCohesiveWorkSum,
                                        dynamics::kExternalSum, dynamics::kDampingSum};
    const double row = Power{c.sums[2 * term].take(), c.sums[2 * term + 1].take()}.book(clock, *totals[term]);
    if (ledger != nullptr) ledger[sums[term]].add(row);
  }
};

}  // namespace cleave::contact
