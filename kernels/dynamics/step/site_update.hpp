#pragma once

#include "kernels/dynamics/step/listed_site.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"

// Moves the copies of a site that is split or driven. Cohesive points sit on node pairs, so all that couples those
// copies is at this site, and one thread does it with no coloring.
namespace cleave::dynamics {

/// Two free copies and one point, as at most split sites: it needs one iteration, and stays in registers.
template <bool kMeasure, class X>
CLEAVE_HD SiteTerms advance_pair(const StepView<X>& s, const ListedSite& site) {
  const Spoke spoke = s.mesh.spokes[site.star.first_spoke];
  const std::int32_t first = s.mesh.incidences[site.star.first_incidence];
  const std::int32_t second = s.mesh.incidences[site.star.first_incidence + 1];
  prefetch_work(s, site);
  Copy a = load_copy(s, site.star.node(spoke.slot[0]));
  Copy b = load_copy(s, site.star.node(spoke.slot[1]));
  const Vec2 displacement_a = s.nodes.displacement[a.node];
  const Vec2 displacement_b = s.nodes.displacement[b.node];
  CohesivePoint point{};
  const Facet facet = facet_between(spoke, spoke.slot[0] == 0 ? first : second, spoke.slot[0] == 0 ? second : first);
  const bool has_point = !s.cohesive.laws.empty() &&
                         prepare_point(s, load_point(s, spoke, facet), displacement_b - displacement_a, a, b, point);
  await_forces();
  kick_copy(s, a);
  kick_copy(s, b);
  const SiteWork work = work_of(s, site);
  SitePower power;
  SiteTerms terms{};
  if (has_point) {
    relax_point(point, a, b, s.clock.dt);
    if (kMeasure) terms.at(kRecoverableSum) += recoverable_energy(s, point);
    power.add(finish_point(s, point, a, b));
  }
  add_copy(move_copy<kMeasure>(s, a, displacement_a), power, terms);
  add_copy(move_copy<kMeasure>(s, b, displacement_b), power, terms);
  book_site(s, site, work, power, terms);
  return terms;
}

/// A driven site that is still one node, with no obstacles about.
template <bool kMeasure, class X>
CLEAVE_HD SiteTerms advance_whole(const StepView<X>& s, const ListedSite& site) {
  const SiteWork work = work_of(s, site);
  Copy copy = load_copy(s, site.star.site);
  const Vec2 displacement = s.nodes.displacement[copy.node];
  await_forces();
  kick_copy(s, copy);
  SitePower power;
  SiteTerms terms{};
  for_each_action(s, site.actions, [&](const Action& action, const DriveSample& sample) {
    apply_action(s, site.star, action, sample, copy);
  });
  for_each_action(s, site.actions, [&](const Action& action, const DriveSample& sample) {
    book_action(s, site.star, action, sample, copy, power);
  });
  add_copy(move_copy<kMeasure>(s, copy, displacement), power, terms);
  book_site(s, site, work, power, terms);
  return terms;
}

template <class X>
struct SiteSpace {
  View<Copy, X> copies;
  View<CohesivePoint, X> points;
  View<ObstacleContact, X> contacts;
};

/// Any other site. Copies are kept by slot.
template <class X>
class SiteUpdate {
 public:
  CLEAVE_HD SiteUpdate(const StepView<X>& s, const ListedSite& site, const SiteSpace<X>& space)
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
    iteration();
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
      CohesivePoint& point = space_.points[points_];
      point.a = a;
      point.b = b;
      const Facet facet = facet_between(spoke, incidence(spoke.slot[0]), incidence(spoke.slot[1]));
      const Vec2 jump = s_.nodes.displacement[star_.node(b)] - s_.nodes.displacement[star_.node(a)];
      if (prepare_point(s_, load_point(s_, spoke, facet), jump, space_.copies[a], space_.copies[b], point)) ++points_;
    }
  }

  CLEAVE_HD void order_points() {
    for (int k = 0; k < points_; ++k) {
      CohesivePoint& point = space_.points[k];
      point.phase =
          static_cast<std::uint8_t>(first_free_phase(space_.copies[point.a].phases | space_.copies[point.b].phases));
      space_.copies[point.a].phases |= 1U << point.phase;
      space_.copies[point.b].phases |= 1U << point.phase;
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
      const Vec2 position = s_.sites.position[star_.site] + s_.nodes.displacement[copy.node];
      contacts_ = find_contacts(s_, position, copy, static_cast<Slot>(slot), space_.contacts, contacts_);
    }
  }

  CLEAVE_HD void iteration() {
    const bool one_visit_is_exact = points_ == 1 && contacts_ == 0 && actions_.empty();
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      bool changed = false;
      for (int k = 0; k < points_; ++k) {
        CohesivePoint& point = space_.points[space_.points[k].to_visit];
        changed |= relax_point(point, space_.copies[point.a], space_.copies[point.b], s_.clock.dt);
      }
      for (int k = 0; k < contacts_; ++k) {
        ObstacleContact& contact = space_.contacts[k];
        changed |= relax_contact(contact, space_.copies[contact.copy], s_.drives.obstacles[contact.obstacle].friction);
      }
      if (!changed || one_visit_is_exact) return;
    }
  }

  CLEAVE_HD void finish_forces(SitePower& power) {
    for (int k = 0; k < points_; ++k) {
      const CohesivePoint& point = space_.points[k];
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
  SiteSpace<X> space_;
  ActionRange actions_;
  int points_ = 0;
  int contacts_ = 0;
};

template <class X>
CLEAVE_HD SiteSpace<X> wide_space(const SitesView<X>& sites, const Star& star) {
  const std::int64_t first = sites.wide[place_of_site(sites.wide, sites.wide_count, star.site)].first_place;
  return {{&sites.copy_space[first], star.valence},
          {&sites.point_space[first], star.valence},
          {&sites.contact_space[kContactsPerCopy * first], kContactsPerCopy * star.valence}};
}

/// Apart from the others, so that its stack and registers do not weigh on them.
template <bool kMeasure, class X>
CLEAVE_HD_OUTLINED SiteTerms advance_any_site(const StepView<X>& s, ListedSite site) {
  Copy copies[kStackValence];
  CohesivePoint points[kStackValence];
  ObstacleContact contacts[kContactsPerCopy * kStackValence];
  SiteSpace<X> space{{copies, kStackValence}, {points, kStackValence}, {contacts, kContactsPerCopy * kStackValence}};
  if (site.star.valence > kStackValence) space = wide_space(s.sites, site.star);
  return SiteUpdate<X>(s, site, space).template run<kMeasure>();
}

template <bool kMeasure, class X>
CLEAVE_HD SiteTerms advance_site(const StepView<X>& s, const ListedSite& site) {
  if (site.is_free(s) && site.star.is_pair()) return advance_pair<kMeasure>(s, site);
  if (!site.is_split && s.drives.obstacle_count == 0) return advance_whole<kMeasure>(s, site);
  return advance_any_site<kMeasure>(s, site);
}

/// The driven sites come first, then the pairs, then the rings.
template <bool kMeasure, class X>
struct AdvanceListedSites {
  StepView<X> s;

  [[nodiscard]] Extent extent() const {
    return {s.drives.site_count, s.sites.pairs.count, 1, s.mesh.site_count, s.sites.rings.count};
  }

  CLEAVE_HD SiteTerms::Values operator()(std::int32_t item) const { return advance_site<kMeasure>(s, site_at(item)); }

  [[nodiscard]] CLEAVE_HD ListedSite site_at(std::int32_t item) const {
    const std::int32_t split = item - s.drives.site_count;
    if (split < 0) return driven_site(s, item);
    const std::int32_t pairs = *s.sites.pairs.count;
    return free_site(s, split < pairs ? s.sites.pairs.items[split] : s.sites.rings.items[split - pairs]);
  }
};

template <bool kMeasure, class X>
struct AdvancePlainSites {
  StepView<X> s;

  CLEAVE_HD PlainTerms operator()(SiteId site) const {
    if (s.sites.kind[site] != kPlainSite) return {};
    return advance_plain_site<kMeasure>(
        s, site,
        {s.nodes.displacement[site], s.nodes.velocity[site], take_force(s.nodes, site), s.nodes.inverse_mass[site]});
  }
};

}  // namespace cleave::dynamics
