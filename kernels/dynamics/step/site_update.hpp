#pragma once

#include "kernels/dynamics/step/any_site.hpp"

// Picks the way to move each listed site. The commonest kinds have short cuts, which give the bits of SiteUpdate.
namespace cleave::dynamics {

/// Two free copies and one point, as at most split sites: it needs one iteration, and stays in registers.
template <bool kMeasure, class X>
CLEAVE_HD SiteTerms advance_pair(const StepView<X>& s, const ListedSite& listed) {
  const ListedSite site = clear_of_obstacles(s, listed);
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
    CLEAVE_NO_UNROLL
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      if (!relax_point(point, a, b, s.clock.dt) || trusts_one_visit(s)) break;
    }
    if (kMeasure) terms.at(kRecoverableSum) += recoverable_energy(s, point);
    power.add(finish_point(s, point, a, b));
  }
  add_copy(move_copy<kMeasure>(s, a, displacement_a), power, terms);
  add_copy(move_copy<kMeasure>(s, b, displacement_b), power, terms);
  book_site(s, site, work, power, terms);
  return terms;
}

/// A driven site that is still one node.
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
CLEAVE_HD bool has_short_cut(const StepView<X>& s, const ListedSite& site) {
  return (!site.is_split || (site.is_free() && site.star.is_pair())) && !is_near_obstacle(s, site.star);
}

template <bool kMeasure, class X>
CLEAVE_HD SiteTerms take_short_cut(const StepView<X>& s, const ListedSite& site) {
  return site.is_split ? advance_pair<kMeasure>(s, site) : advance_whole<kMeasure>(s, site);
}

template <bool kMeasure, class Point, class X>
CLEAVE_HD SiteTerms advance_site(const StepView<X>& s, const ListedSite& site) {
  if constexpr (std::is_same_v<Point, ConservingPoint>) {
    return advance_any_site<true, Point>(s, site);  // measuring adds little to it, and saves compiling it twice
  } else {
    return has_short_cut(s, site) ? take_short_cut<kMeasure>(s, site) : advance_any_site<kMeasure>(s, site);
  }
}

/// Calls `launch` with the kind of point that the problem has. Each has kernels of its own, since a GPU reserves a
/// kernel's whole stack for every thread that it could run.
template <class X, class Launch>
void visit_point_kind(const StepView<X>& s, const Launch& launch) {
  s.cohesive.conserves() ? launch(std::type_identity<ConservingPoint>{}) : launch(std::type_identity<CohesivePoint>{});
}

/// The driven sites come first, then the pairs, then the rings.
template <bool kMeasure, class X, class Point = CohesivePoint>
struct AdvanceListedSites {
  StepView<X> s;

  [[nodiscard]] Extent extent() const {
    return {s.drives.site_count, s.sites.pairs.count, 1, s.mesh.site_count, s.sites.rings.count};
  }

  CLEAVE_HD SiteTerms::Values operator()(std::int32_t item) const {
    return advance_site<kMeasure, Point>(s, site_at(item));
  }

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
