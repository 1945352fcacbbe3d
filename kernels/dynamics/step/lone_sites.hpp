#pragma once

#include "kernels/dynamics/step/serial_rings.hpp"
#include "kernels/dynamics/step/site_update.hpp"

// Moves a site in a thread of its own.
namespace cleave::dynamics {

using DampedPoint = CohesivePoint<double>;

template <bool kMeasure, class Point, bool kMayTouch, class X>
CLEAVE_HD auto update_pair(const StepView<X>& s, const ListedSite& site) {
  CopyContacts contacts[2];
  PairRing<Point, kMayTouch> ring(contacts);
  list_pair(s.mesh, site.star, ring.link(0).places[0], ring.link(1).places[0]);
  return SiteUpdate<kMeasure, X, decltype(ring)>(s, &site, true, ring).run();
}

/// Few are near an obstacle, and those start again with room for it.
template <bool kMeasure, class Point, class X>
CLEAVE_HD SiteTerms<> advance_pair(const StepView<X>& s, const ListedSite& site) {
  const auto outcome = update_pair<kMeasure, Point, false>(s, site);
  return outcome.touches ? update_pair<kMeasure, Point, true>(s, site).terms : outcome.terms;
}

template <bool kMeasure, class X>
CLEAVE_HD SiteTerms<> advance_whole(const StepView<X>& s, const ListedSite& site) {
  CopyContacts contacts;
  WholeRing ring(contacts);
  return SiteUpdate<kMeasure, X, WholeRing>(s, &site, true, ring).run().terms;
}

/// Every schedule gives just these sites the rings that stay in registers, which end their iterations sooner. A middle
/// is driven only by a load or a support, or on the boundary, where it cannot split.
CLEAVE_HD bool is_small(const ListedSite& site) { return !site.is_split || (site.is_free() && site.star.is_pair()); }

/// Out of line, so that it is compiled once for all its launches.
template <bool kMeasure, class Point, class X>
CLEAVE_HD_OUTLINED SiteTerms<> advance_small_site(const StepView<X>& s, ListedSite site) {
  return site.is_split ? advance_pair<kMeasure, Point>(s, site) : advance_whole<kMeasure>(s, site);
}

template <class Point, class X>
CLEAVE_HD StoredLink<Point>* wide_space(const SitesView<X>& sites, SiteId site) {
  const std::int64_t first = sites.wide[place_of_site(sites.wide, sites.wide_count, site)].first_place;
  if constexpr (std::is_same_v<Point, ConservingPoint>) {
    return &sites.conserving_links[first];
  } else {
    return &sites.damped_links[first];
  }
}

/// Out of line, so that its stack and registers do not weigh on those.
template <bool kMeasure, class Point, class X>
CLEAVE_HD_OUTLINED SiteTerms<> advance_ring(const StepView<X>& s, ListedSite site) {
  StoredLink<Point> on_stack[kStackValence];
  const View<StoredLink<Point>, X> links{
      site.star.valence <= kStackValence ? on_stack : wide_space<Point>(s.sites, site.star.site), site.star.valence};
  StoredRing<Point, X> ring(links, list_links(s.mesh, site, [&](int k) -> LinkPlace& { return links[k].places[0]; }));
  return SiteUpdate<kMeasure, X, StoredRing<Point, X>>(s, &site, true, ring).run().terms;
}

template <bool kMeasure, class Point, class X>
CLEAVE_HD SiteTerms<> advance_site(const StepView<X>& s, const ListedSite& site) {
  // Measuring adds little to the conserving step, and saves compiling it twice.
  constexpr bool kTerms = kMeasure || std::is_same_v<Point, ConservingPoint>;
  return is_small(site) ? advance_small_site<kTerms, Point>(s, site) : advance_ring<kTerms, Point>(s, site);
}

/// Calls `launch` with the kind of point that the problem has. Each has kernels of its own, since a GPU reserves a
/// kernel's whole stack for every thread that it could run.
template <class X, class Launch>
void visit_point_kind(const StepView<X>& s, const Launch& launch) {
  s.cohesive.conserves() ? launch(std::type_identity<ConservingPoint>{}) : launch(std::type_identity<DampedPoint>{});
}

/// The driven sites come first, then the pairs, then the rings. The items start from the `first` of those.
template <bool kMeasure, class X, class Point>
struct AdvanceListedSites {
  StepView<X> s;
  std::int32_t first = 0;

  /// Of them all.
  [[nodiscard]] Extent extent() const {
    return {s.drives.site_count, s.sites.pairs.count, 1, s.mesh.site_count, s.sites.rings.count};
  }

  CLEAVE_HD SiteTerms<> operator()(std::int32_t item) const {
    return advance_site<kMeasure, Point>(s, site_at(first + item));
  }

 private:
  [[nodiscard]] CLEAVE_HD ListedSite site_at(std::int32_t place) const {
    const std::int32_t split = place - s.drives.site_count;
    if (split < 0) return driven_site(s, place);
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
