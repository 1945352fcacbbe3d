#pragma once

#include "kernels/dynamics/step/actions.hpp"
#include "kernels/math/prefetch.hpp"
#include "topology/exec/launch.hpp"

// What every way of moving a split or driven site shares: finding it, starting and moving its copies, booking its work.
namespace cleave::dynamics {

/// Where a site stands in a list that is sorted by site, and holds it.
template <class List>
CLEAVE_HD std::int32_t place_of_site(const List& list, std::int32_t count, SiteId site) {
  std::int32_t low = 0;
  for (std::int32_t high = count - 1; low < high;) {
    const std::int32_t middle = (low + high) / 2;
    if (list[middle].site < site) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// A site that is not plain.
struct ListedSite {
  Star star;
  ActionRange actions;
  std::int32_t rare_work;  // its place there, or kNone
  bool is_split;

  /// No load or support acts on it.
  [[nodiscard]] CLEAVE_HD bool is_free() const { return is_split && actions.empty(); }
};

/// One that is split and not driven.
template <class X>
CLEAVE_HD ListedSite free_site(const StepView<X>& s, const Star& star) {
  return {star, {}, s.sites.has_rare_work_by_site ? star.site : kNone, true};
}

template <class X>
CLEAVE_HD ListedSite free_site(const StepView<X>& s, SiteId site) {
  return free_site(s, Star::of(s.mesh, site));
}

/// A free site that meets no obstacle has rare work only by friction. A step that adds none need not read it either.
template <class X>
CLEAVE_HD ListedSite clear_of_obstacles(const StepView<X>& s, ListedSite site) {
  if (!s.cohesive.has_friction && !s.clock.measuring) site.rare_work = kNone;
  return site;
}

template <class X>
CLEAVE_HD ListedSite driven_site(const StepView<X>& s, std::int32_t place) {
  const DrivenSite entry = s.drives.sites[place];
  return {Star::of(s.mesh, entry.site),
          {entry.first_action, s.drives.sites[place + 1].first_action},
          s.sites.has_rare_work_by_site ? entry.site : place,
          (s.sites.kind[entry.site] & kSplitSite) != 0};
}

template <class X>
CLEAVE_HD SiteWork work_of(const StepView<X>& s, const ListedSite& site) {
  return {s.sites.work[site.star.site], site.rare_work == kNone ? SiteWork::Rare{} : s.sites.rare_work[site.rare_work]};
}

/// Prefetches the site's work, which is read last.
template <class X>
CLEAVE_HD void prefetch_work(const StepView<X>& s, const ListedSite& site) {
  prefetch_on_gpu(&s.sites.work[site.star.site]);
  if (site.rare_work != kNone) prefetch_on_gpu(&s.sites.rare_work[site.rare_work]);
}

template <class X>
CLEAVE_HD void store_work(const StepView<X>& s, const ListedSite& site, const SiteWork& work) {
  s.sites.work[site.star.site] = work.common;
  if (site.rare_work != kNone) s.sites.rare_work[site.rare_work] = work.rare;
}

/// Only the forces come from this step's earlier launches, so on a GPU all that needs no force runs beside those.
CLEAVE_HD void await_forces() { await_earlier_launches(); }

/// A copy before the forces are known.
CLEAVE_HD Copy resting_copy(const Clock& clock, NodeId node, Vec2 old_velocity, double inverse_mass) {
  const double mobility = clock.kick * inverse_mass;
  return {.mobility = {mobility, mobility}, .old_velocity = old_velocity, .inverse_mass = inverse_mass, .node = node};
}

template <class X>
CLEAVE_HD Copy load_copy(const StepView<X>& s, NodeId node) {
  prefetch_on_gpu(&s.nodes.force[node]);
  return resting_copy(s.clock, node, s.nodes.velocity[node], s.nodes.inverse_mass[node]);
}

CLEAVE_HD void kick_copy(const Clock& clock, Vec2 force, Copy& copy) {
  copy.force = force;
  copy.velocity = kicked(clock, copy.old_velocity, force, copy.inverse_mass);
}

template <class X>
CLEAVE_HD Vec2 explicit_force(const NodesView<X>& nodes, NodeId node) {
  const Vec2 force = nodes.added_force.empty() ? nodes.force[node] : nodes.force[node] + nodes.added_force[node];
  return nodes.balancing_force.empty() ? force : force + nodes.balancing_force[node];
}

template <class X>
CLEAVE_HD void kick_copy(const StepView<X>& s, Copy& copy) {
  kick_copy(s.clock, explicit_force(s.nodes, copy.node), copy);
}

/// One copy's share of its site's sums.
struct CopyTerms {
  Power damping;
  double kinetic, gravity;
};

template <bool kMeasure, class X>
CLEAVE_HD CopyTerms move_copy(const StepView<X>& s, const Copy& copy, Vec2 displacement) {
  if (s.nodes.accumulates_force) s.nodes.force[copy.node] = {0, 0};
  move_node(s, copy.node, displacement, copy.velocity);
  Power damping;
  SiteTerms terms{};
  if (s.clock.damping > 0) add_damping(s.clock, copy.old_velocity, copy.velocity, copy.inverse_mass, damping);
  if (kMeasure) measure_node(s.clock, displacement, copy.old_velocity, copy.velocity, copy.inverse_mass, terms);
  return {damping, terms.at(kKineticSum), terms.at(kGravitySum)};
}

CLEAVE_HD void add_copy(const CopyTerms& copy, SitePower& power, SiteTerms& terms) {
  power.damping.add(copy.damping);
  terms.at(kKineticSum) += copy.kinetic;
  terms.at(kGravitySum) += copy.gravity;
}

template <class X>
CLEAVE_HD void book_site(const StepView<X>& s, const ListedSite& site, SiteWork work, const SitePower& power,
                         SiteTerms& terms) {
  terms.at(kCohesiveWorkSum) = power.cohesive.book(s.clock, work.common.cohesive);
  terms.at(kContactSum) = power.contact.book(s.clock, work.common.contact);
  terms.at(kFrictionSum) = power.friction.book(s.clock, work.rare.friction);
  terms.at(kExternalSum) = power.external.book(s.clock, work.rare.external);
  store_work(s, site, work);
  if (s.clock.damping > 0) terms.at(kDampingSum) = power.damping.book(s.clock, s.sites.damping_work[site.star.site]);
}

}  // namespace cleave::dynamics
