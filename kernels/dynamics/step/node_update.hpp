#pragma once

#include "kernels/dynamics/step/central_differences.hpp"
#include "kernels/dynamics/step/views.hpp"

// The step of a plain site, and the work of the forces on it.
namespace cleave::dynamics {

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
