#pragma once

#include "kernels/dynamics/step/listed_site.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"
#include "kernels/dynamics/step/ring_newton.hpp"

// Moves the copies of a site that is split or driven. Cohesive points sit on node pairs, so all that couples those
// copies is at this site, and one thread does it with no coloring.
namespace cleave::dynamics {

template <class X, class Point>
struct SiteSpace {
  View<Copy, X> copies;
  View<Point, X> points;
  View<ObstacleContact, X> contacts;
};

/// Copies are kept by slot. `Point` is a CohesivePoint, or a ConservingPoint.
template <class X, class Point>
class SiteUpdate {
 public:
  CLEAVE_HD SiteUpdate(const StepView<X>& s, const ListedSite& site, const SiteSpace<X, Point>& space)
      : s_(s), site_(site), star_(site.star), space_(space), actions_(site.actions) {}

  template <bool kMeasure>
  CLEAVE_HD SiteTerms run() {
    const SiteWork work = work_of(s_, site_);
    await_forces();
    start_copies();
    for_each_action(s_, actions_, [&](const Action& action, const DriveSample& sample) {
      apply_action(s_, star_, action, sample, space_.copies[leader(action.slot)]);
    });
    if (!s_.cohesive.laws.empty()) find_points();
    order_points();
    if (s_.drives.obstacle_count > 0) find_all_contacts();
    if (!settle() && site_.is_split) atomic_add(s_.sites.convergence->unconverged, 1);
    SiteTerms terms{};
    for (int k = 0; kMeasure && k < points_; ++k) terms.at(kRecoverableSum) += recoverable_energy(s_, space_.points[k]);
    SitePower power;
    finish_forces(power);
    for (int slot = 0; slot < star_.valence; ++slot) {
      const Copy& copy = space_.copies[slot];
      if (copy.node != kNone) add_copy(move_copy<kMeasure>(s_, copy, s_.nodes.displacement[copy.node]), power, terms);
    }
    book_site(s_, site_, work, power, terms);
    return terms;
  }

 private:
  static constexpr bool kConserves = std::is_same_v<Point, ConservingPoint>;

  [[nodiscard]] CLEAVE_HD Slot leader(int slot) const { return s_.mesh.leaders[star_.first_incidence + slot]; }
  [[nodiscard]] CLEAVE_HD std::int32_t incidence(int slot) const {
    return s_.mesh.incidences[star_.first_incidence + slot];
  }

  CLEAVE_HD void start_copies() {
    for (int slot = 0; slot < star_.valence; ++slot) {
      if (leader(slot) == slot) {
        space_.copies[slot] = load_copy(s_, star_.node(slot));
        kick_copy(s_, space_.copies[slot]);
      } else {
        space_.copies[slot].node = kNone;
      }
    }
  }

  /// A spoke whose two nodes are still one is skipped, cut or not.
  CLEAVE_HD void find_points() {
    for (int k = 0; k < star_.spokes; ++k) {
      const Spoke spoke = s_.mesh.spokes[star_.first_spoke + k];
      const Slot a = leader(spoke.slot[0]);
      const Slot b = leader(spoke.slot[1]);
      if (a == b) continue;
      Point& point = space_.points[points_];
      point.a = a;
      point.b = b;
      const Facet facet = facet_between(spoke, incidence(spoke.slot[0]), incidence(spoke.slot[1]));
      const Vec2 jump = s_.nodes.displacement[star_.node(b)] - s_.nodes.displacement[star_.node(a)];
      if (prepare_point(s_, load_point(s_, spoke, facet), jump, space_.copies[a], space_.copies[b], point)) ++points_;
    }
  }

  CLEAVE_HD void order_points() {
    for (int k = 0; k < points_; ++k) {
      Point& point = space_.points[k];
      point.phase =
          static_cast<std::uint8_t>(first_free_phase(space_.copies[point.a].mark | space_.copies[point.b].mark));
      space_.copies[point.a].mark |= 1 << point.phase;
      space_.copies[point.b].mark |= 1 << point.phase;
    }
    for (int phase = 0, next = 0; next < points_; ++phase) {
      for (int k = 0; k < points_; ++k) {
        if (space_.points[k].phase == phase) space_.points[next++].to_visit = static_cast<Slot>(k);
      }
    }
  }

  CLEAVE_HD void find_all_contacts() {
    for (int slot = 0; slot < star_.valence; ++slot) {
      const Copy& copy = space_.copies[slot];
      if (copy.node == kNone) continue;
      if (!s_.nodes.obstacle_force.empty()) s_.nodes.obstacle_force[copy.node] = {0, 0};
      const Vec2 displacement = s_.nodes.displacement[copy.node];
      if (!is_near_obstacle(s_, star_.site, displacement, copy.old_velocity)) continue;
      const Vec2 position = s_.sites.position[star_.site] + displacement;
      contacts_ = find_contacts(s_, position, copy, static_cast<Slot>(slot), space_.contacts, contacts_);
    }
  }

  /// False if it stops at its cap of iterations.
  CLEAVE_HD bool settle() {
    const bool one_visit_is_exact = points_ == 1 && trusts_one_visit(s_) && actions_.empty();
    for (int iteration = 0; iteration < (kConserves ? kMostConservingIterations : kMostIterations); ++iteration) {
      if constexpr (kConserves) {
        for (int k = 0; iteration == kIterationsToSoften && k < points_; ++k) space_.points[k].may_only_stiffen = true;
        const bool tries_newton = !one_visit_is_exact && iteration % kIterationsBetweenNewtons == 0;
        if (tries_newton && RingNewton<X>(space_.copies, space_.points, points_, s_.clock.dt).settle() &&
            contacts_ == 0)
          return true;
      }
      bool changed = false;
      for (int k = 0; k < points_; ++k) {
        Point& point = space_.points[space_.points[k].to_visit];
        changed |= relax_point(point, space_.copies[point.a], space_.copies[point.b], s_.clock.dt);
      }
      for (int k = 0; k < contacts_; ++k) {
        ObstacleContact& contact = space_.contacts[k];
        changed |= relax_contact(contact, space_.copies[contact.copy], s_.drives.obstacles[contact.obstacle].friction);
      }
      if (!changed || one_visit_is_exact) return true;
    }
    return false;
  }

  CLEAVE_HD void finish_forces(SitePower& power) {
    for (int k = 0; k < points_; ++k) {
      const Point& point = space_.points[k];
      power.add(finish_point(s_, point, space_.copies[point.a], space_.copies[point.b]));
      if (actions_.empty()) continue;
      const Vec2 force = point.area * point.frame.compose(point.traction);
      space_.copies[point.a].force += force;
      space_.copies[point.b].force -= force;
    }
    for (int k = 0; k < contacts_; ++k)
      finish_contact(s_, space_.contacts[k], space_.copies[space_.contacts[k].copy], power);
    for_each_action(s_, actions_, [&](const Action& action, const DriveSample& sample) {
      book_action(s_, star_, action, sample, space_.copies[leader(action.slot)], power);
    });
  }

  const StepView<X>& s_;
  const ListedSite& site_;
  Star star_;
  SiteSpace<X, Point> space_;
  ActionRange actions_;
  int points_ = 0;
  int contacts_ = 0;
};

template <class Point, class X>
CLEAVE_HD SiteSpace<X, Point> wide_space(const SitesView<X>& sites, const Star& star) {
  const std::int64_t first = sites.wide[place_of_site(sites.wide, sites.wide_count, star.site)].first_place;
  Point* points = nullptr;
  if constexpr (std::is_same_v<Point, ConservingPoint>) {
    points = &sites.conserving_space[first];
  } else {
    points = &sites.point_space[first];
  }
  return {{&sites.copy_space[first], star.valence},
          {points, star.valence},
          {&sites.contact_space[kContactsPerCopy * first], kContactsPerCopy * star.valence}};
}

/// Apart from the short cuts, so that its stack and registers do not weigh on them.
template <bool kMeasure, class Point = CohesivePoint, class X>
CLEAVE_HD_OUTLINED SiteTerms advance_any_site(const StepView<X>& s, ListedSite site) {
  Copy copies[kStackValence];
  Point points[kStackValence];
  ObstacleContact contacts[kContactsPerCopy * kStackValence];
  SiteSpace<X, Point> space{
      {copies, kStackValence}, {points, kStackValence}, {contacts, kContactsPerCopy * kStackValence}};
  if (site.star.valence > kStackValence) space = wide_space<Point>(s.sites, site.star);
  return SiteUpdate<X, Point>(s, site, space).template run<kMeasure>();
}

}  // namespace cleave::dynamics
