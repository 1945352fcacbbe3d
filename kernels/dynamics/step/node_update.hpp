#pragma once

#include "kernels/dynamics/step/views.hpp"

// Central differences for one node, and the work of the forces on it.
namespace cleave::dynamics {

/// v(n + 1/2) under a force, gravity and damping.
CLEAVE_HD Vec2 kicked(const Clock& clock, Vec2 old_velocity, Vec2 force, double inverse_mass) {
  return mul_add(clock.kick * inverse_mass, force, mul_add(clock.retention, old_velocity, clock.gravity_kick));
}

/// The forces of step n work through dt (v(n - 1/2) + v(n + 1/2)) / 2, and row n of the ledger has only the first half.
/// This holds force . velocity for each half.
struct Power {
  double before = 0, after = 0;

  CLEAVE_HD void add(double force, double old_speed, double speed) {
    before = mul_add(force, old_speed, before);
    after = mul_add(force, speed, after);
  }
  CLEAVE_HD void add(Vec2 force, Vec2 old_velocity, Vec2 velocity) {
    before += dot(force, old_velocity);
    after += dot(force, velocity);
  }

  CLEAVE_HD void add(const Power& other) {
    before += other.before;
    after += other.after;
  }

  /// Adds the step's work to `total`, and returns the total as row n has it.
  CLEAVE_HD double book(const Clock& clock, double& total) const {
    const double row = clock.first ? total : mul_add(0.5 * clock.dt, before, total);
    total = mul_add(0.5 * clock.dt, after, row);
    return row;
  }
};

CLEAVE_HD void add_damping(const Clock& clock, Vec2 old_velocity, Vec2 velocity, double inverse_mass, Power& power) {
  power.add(clock.damping / inverse_mass * clock.mean(old_velocity, velocity), old_velocity, velocity);
}

/// m v(n - 1/2) . v(n + 1/2) / 2, the form that central differences conserve.
CLEAVE_HD double kinetic_energy(const Clock& clock, Vec2 old_velocity, Vec2 velocity, double mass) {
  return 0.5 * mass * dot(clock.first ? 2.0 * old_velocity - velocity : old_velocity, velocity);
}

CLEAVE_HD void measure_node(const Clock& clock, Vec2 displacement, Vec2 old_velocity, Vec2 velocity,
                            double inverse_mass, SiteTerms& terms) {
  const double mass = 1 / inverse_mass;
  terms.at(kKineticSum) += kinetic_energy(clock, old_velocity, velocity, mass);
  terms.at(kGravitySum) += mass * dot(clock.gravity, displacement);
}

/// `sums` has x and y of each of several vectors.
template <class Sums>
CLEAVE_HD void add_vector(const Sums& sums, std::int32_t which, Vec2 vector) {
  sums[2 * which].add(vector.x);
  sums[2 * which + 1].add(vector.y);
}

template <class X>
CLEAVE_HD Vec2 take_force(const NodesView<X>& nodes, NodeId node) {
  const Vec2 force = nodes.force[node];
  if (nodes.accumulates_force) nodes.force[node] = {0, 0};
  return force;
}

template <class X>
CLEAVE_HD void move_node(const StepView<X>& s, NodeId node, Vec2 displacement, Vec2 velocity) {
  s.nodes.velocity[node] = velocity;
  s.nodes.next_displacement[node] = mul_add(s.clock.dt, velocity, displacement);
}

/// What a plain site's update reads, wherever the caller keeps it.
struct PlainNode {
  Vec2 displacement, old_velocity, force;
  double inverse_mass;
};

/// The first three of SiteTerms. At a plain site the others are zero.
using PlainTerms = std::array<double, 3>;

template <bool kMeasure, class X>
CLEAVE_HD PlainTerms advance_plain_site(const StepView<X>& s, SiteId site, const PlainNode& node) {
  const Vec2 force = s.nodes.added_force.empty() ? node.force : node.force + s.nodes.added_force[site];
  const Vec2 velocity = kicked(s.clock, node.old_velocity, force, node.inverse_mass);
  move_node(s, site, node.displacement, velocity);
  SiteTerms terms{};
  if (!s.sites.damping_work.empty()) {
    Power damping;
    add_damping(s.clock, node.old_velocity, velocity, node.inverse_mass, damping);
    terms.at(kDampingSum) = damping.book(s.clock, s.sites.damping_work[site]);
  }
  if (kMeasure) measure_node(s.clock, node.displacement, node.old_velocity, velocity, node.inverse_mass, terms);
  return {terms.at(kKineticSum), terms.at(kGravitySum), terms.at(kDampingSum)};
}

struct PointPower {
  Power cohesive, contact, friction;
};

/// The forces at one site that is split or driven, by where the ledger books their work.
struct SitePower {
  Power cohesive, contact, friction, external, damping;

  CLEAVE_HD void add(const PointPower& point) {
    cohesive.add(point.cohesive);
    contact.add(point.contact);
    friction.add(point.friction);
  }
};

}  // namespace cleave::dynamics
