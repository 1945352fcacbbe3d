#pragma once

#include "kernels/solids/step/views.hpp"

namespace cleave::solids {

/// Of the elements of a fan, in slot order.
template <class X>
CLEAVE_HD Vec3 take_force(const StepView<X>& s, const Star& star, int leader) {
  Vec3 force{0, 0, 0};
  if (s.nodes.force.empty()) {
    for_each_in_fan(s.mesh, star, leader, [&](std::int32_t incidence) { force += s.elements.forces[incidence]; });
  } else {
    force = s.nodes.force[star.node(leader)];
    s.nodes.force[star.node(leader)] = {0, 0, 0};
  }
  return force;
}

/// What a node adds to the ledger, whatever acts on it.
struct NodeTerms {
  double kinetic, gravity;
  Power damping;
};

/// Gives a node v(n + 1/2) and u(n + 1).
template <class X>
CLEAVE_HD NodeTerms move_node(const StepView<X>& s, NodeId node, Vec3 old_velocity, Vec3 velocity, bool measuring) {
  const Vec3 displacement = s.nodes.displacement[node];
  const double inverse_mass = s.nodes.inverse_mass[node];
  s.nodes.velocity[node] = velocity;
  s.nodes.displacement[node] = drifted(s.clock, displacement, velocity);
  NodeTerms terms{};
  if (s.clock.damping > 0)
    terms.damping.add(damping_force(s.clock, old_velocity, velocity, inverse_mass), old_velocity, velocity);
  if (measuring) {
    terms.kinetic = kinetic_energy(s.clock, old_velocity, velocity, 1 / inverse_mass);
    terms.gravity = gravity_work(s.clock, displacement, 1 / inverse_mass);
  }
  return terms;
}

template <class X>
CLEAVE_HD dynamics::SiteTerms<> advance_plain_site(const StepView<X>& s, SiteId site, Vec3 force, bool measuring) {
  const Vec3 old_velocity = s.nodes.velocity[site];
  const NodeTerms terms =
      move_node(s, site, old_velocity, kicked(s.clock, old_velocity, force, s.nodes.inverse_mass[site]), measuring);
  return {terms.kinetic, terms.gravity,
          s.clock.damping > 0 ? terms.damping.book(s.clock, s.sites.work[site].damping) : 0};
}

/// An item for each site. In a measured step it comes after the listed sites, and returns their terms too.
template <bool kMeasure, class X>
struct AdvancePlainSites {
  StepView<X> s;

  CLEAVE_HD dynamics::SiteTerms<> operator()(SiteId site) const {
    if (s.sites.kind[site] != dynamics::kPlainSite) return kMeasure ? s.sites.terms[site] : dynamics::SiteTerms<>{};
    const Star star = Star::of(s.mesh, site);
    if (!s.nodes.force.empty()) return advance_plain_site(s, site, take_force(s, star, 0), kMeasure);
    Vec3 force{0, 0, 0};
    for (int slot = 0; slot < star.valence; ++slot)
      force += s.elements.forces[s.mesh.incidences[star.first_incidence + slot]];
    return advance_plain_site(s, site, force, kMeasure);
  }
};

}  // namespace cleave::solids
