#pragma once

#include "kernels/dynamics/step/gather.hpp"
#include "kernels/dynamics/step/listed_site.hpp"
#include "kernels/elements/lumped_mass.hpp"
#include "topology/cutting/split_nodes.hpp"

// From the stresses of step n to the cohesive elements and copies that act from step n + 1.
namespace cleave::dynamics {

template <class X>
CLEAVE_HD bool may_crack(const StepView<X>& s, FacetId facet) {
  return s.cohesive.facet_to_law[facet] >= 0 && atomic_peek(s.mesh.cut_at[facet]) == kIntact;
}

/// Any number of threads may insert the same facet at once.
template <class X>
CLEAVE_HD void insert_cohesive(const StepView<X>& s, FacetId facet) {
  if (!cut_facet(s.mesh, facet, *s.clock.step + 1, s.sites.stale)) return;
  s.cohesive.status[facet] = {0, kIntact};
  s.cohesive.inserted.push(facet);
  atomic_add(*s.cohesive.newest, 1);
}

/// `force0` and `force1` are the side_force of each face; their normals oppose.
template <class X>
CLEAVE_HD void insert_if_overloaded(const StepView<X>& s, FacetId facet, Vec2 force0, Vec2 force1) {
  const FacetPose pose = pose_of(s, facet);
  const FacetLaw law = s.cohesive.law_of(facet);
  if (reaches_strength(pose.frame.resolve(0.5 / pose.length * (force0 - force1)), law.strength, law.shared->friction)) {
    insert_cohesive(s, facet);
  }
}

/// A copy takes its parent's displacement and velocity.
template <class X>
struct InheritMotion {
  const NodesView<X>& nodes;

  CLEAVE_HD void operator()(NodeId parent, NodeId copy) const {
    const Vec2 displacement = nodes.next_displacement[parent];
    const Vec2 velocity = nodes.velocity[parent];
    nodes.next_displacement[copy] = displacement;
    nodes.velocity[copy] = velocity;
  }
};

/// Gives each fan the mass of its own elements, summed by slot, and counts the fans.
template <class X>
CLEAVE_HD int weigh_fans(const StepView<X>& s, const Star& star) {
  const auto leader = [&](int slot) -> int { return s.mesh.leaders[star.first_incidence + slot]; };
  const auto share = [&](int slot) {
    const std::int32_t incidence = s.mesh.incidences[star.first_incidence + slot];
    return mass_share(s.mesh.order, incidence_node(incidence)) * s.elements.mass[incidence_element(incidence)];
  };
  // The first slots, which mostly are all, are loaded at once and stay in registers.
  int leaders[kStackValence];
  double shares[kStackValence];
  CLEAVE_UNROLL
  for (int slot = 0; slot < kStackValence; ++slot) {
    leaders[slot] = slot < star.valence ? leader(slot) : kNone;
    shares[slot] = slot < star.valence ? share(slot) : 0;
  }
  int fans = 0;
  for (int top = 0; top < star.valence; ++top) {
    if (leader(top) != top) continue;
    double mass = 0;
    CLEAVE_UNROLL
    for (int slot = 0; slot < kStackValence; ++slot) mass += leaders[slot] == top ? shares[slot] : 0;
    for (int slot = top < kStackValence ? kStackValence : top; slot < star.valence; ++slot) {
      if (leader(slot) == top) mass += share(slot);
    }
    s.nodes.inverse_mass[star.node(top)] = 1 / mass;
    ++fans;
  }
  return fans;
}

/// A crack's tip is still one node, but takes the forces of the crack's couple.
template <class X>
CLEAVE_HD bool takes_couple(const StepView<X>& s, const Star& star) {
  for (int k = 0; s.cohesive.has_couples() && k < star.spokes; ++k) {
    if (is_cohesive(s, s.mesh.spokes[star.first_spoke + k].facet())) return true;
  }
  return false;
}

template <class X>
CLEAVE_HD FanEnds fan_ends_of(const CutMeshView<X>& mesh, const Star& star) {
  const auto leader = [&](int k) {
    return mesh.leaders[star.first_incidence + slot_before(star, k, spoke_after(mesh, star, k))];
  };
  unsigned ends = 0;
  Slot next = leader(0);
  for (int k = star.valence - 1; k >= 0; --k) {
    const Slot own = leader(k);
    ends = ends << 1 | (own != next ? 1U : 0U);
    next = own;
  }
  return static_cast<FanEnds>(ends);
}

/// Once a site's fans are known: weighs them, and lists the site if it has just split.
template <class X>
CLEAVE_HD void settle_site(const StepView<X>& s, const Star& star) {
  const std::uint8_t kind = s.sites.kind[star.site];
  if (weigh_fans(s, star) == 1 && !takes_couple(s, star)) return;
  if (!s.sites.fan_ends.empty()) s.sites.fan_ends[star.site] = fan_ends_of(s.mesh, star);
  s.sites.kind[star.site] = kind | kSplitSite;
  if (!s.mesh.own.has_site(star.site)) return;
  if (kind == kPlainSite && star.is_pair()) s.sites.pairs.push(star.site);
  if (kind == kPlainSite && !star.is_pair()) s.sites.rings.push(star.site);
  if (kind == kDrivenSite) s.sites.driven_splits.push(place_of_site(s.drives.sites, s.drives.site_count, star.site));
}

}  // namespace cleave::dynamics
