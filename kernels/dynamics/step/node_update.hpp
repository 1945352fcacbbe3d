#pragma once

#include "kernels/dynamics/step/views.hpp"

// Central differences for one node, and the work of the forces on it.
namespace cleave::dynamics {

/// v(n + 1/2) under a force, gravity and damping.
template <class Real>
CLEAVE_HD Vector2<Real> kicked(const Clock& clock, Vector2<Real> old_velocity, Vector2<Real> force, Real inverse_mass) {
  return mul_add(clock.kick * inverse_mass, force,
                 mul_add(clock.retention, old_velocity, in_all_lanes<Real>(clock.gravity_kick)));
}

/// u(n + 1)
template <class Real>
CLEAVE_HD Vector2<Real> drifted(const Clock& clock, Vector2<Real> displacement, Vector2<Real> velocity) {
  return mul_add(clock.dt, velocity, displacement);
}

/// The force that works against the damping.
template <class Real>
CLEAVE_HD Vector2<Real> damping_force(const Clock& clock, Vector2<Real> old_velocity, Vector2<Real> velocity,
                                      Real inverse_mass) {
  return clock.damping / inverse_mass * clock.mean(old_velocity, velocity);
}
/// m v(n - 1/2) . v(n + 1/2) / 2, the form that central differences conserve.
template <class Real>
CLEAVE_HD Real kinetic_energy(const Clock& clock, Vector2<Real> old_velocity, Vector2<Real> velocity, Real mass) {
  return 0.5 * mass * dot(clock.first ? 2.0 * old_velocity - velocity : old_velocity, velocity);
}

/// The work of gravity so far.
template <class Real>
CLEAVE_HD Real gravity_work(const Clock& clock, Vector2<Real> displacement, Real mass) {
  return mass * dot(in_all_lanes<Real>(clock.gravity), displacement);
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
  s.nodes.next_displacement[node] = drifted(s.clock, displacement, velocity);
}

/// What a plain site's update reads, wherever the caller keeps it.
struct PlainNode {
  Vec2 displacement, old_velocity, force;
  double inverse_mass;
};

/// The first three of SiteTerms: kinetic, gravity and damping. At a plain site the others are zero.
using PlainTerms = std::array<double, 3>;

template <bool kMeasure, class X>
CLEAVE_HD PlainTerms advance_plain_site(const StepView<X>& s, SiteId site, const PlainNode& node) {
  const Vec2 force = s.nodes.added_force.empty() ? node.force : node.force + s.nodes.added_force[site];
  const Vec2 velocity = kicked(s.clock, node.old_velocity, force, node.inverse_mass);
  move_node(s, site, node.displacement, velocity);
  PlainTerms terms{};
  if (!s.sites.damping_work.empty()) {
    Power damping{};
    damping.add(damping_force(s.clock, node.old_velocity, velocity, node.inverse_mass), node.old_velocity, velocity);
    terms[2] = damping.book(s.clock, s.sites.damping_work[site]);
  }
  if (kMeasure) {
    const double mass = 1 / node.inverse_mass;
    terms[0] = kinetic_energy(s.clock, node.old_velocity, velocity, mass);
    terms[1] = gravity_work(s.clock, node.displacement, mass);
  }
  return terms;
}

}  // namespace cleave::dynamics
