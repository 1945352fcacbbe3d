#pragma once

#include "kernels/dynamics/step/actions.hpp"

// Finds a site that is split or driven, the links of its ring, and the work that it has booked.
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
  return {s.sites.work[site.star.site], site.rare_work == kNone ? Vec2{} : s.sites.rare_work[site.rare_work]};
}

template <class X>
CLEAVE_HD void store_work(const StepView<X>& s, const ListedSite& site, const SiteWork& work) {
  s.sites.work[site.star.site] = work.common;
  if (site.rare_work != kNone) s.sites.rare_work[site.rare_work] = work.rare;
}

/// The spoke that the k-th element around a site leads to. It is the same for both elements at a facet's middle.
template <class X>
CLEAVE_HD Spoke spoke_after(const CutMeshView<X>& mesh, const Star& star, int k) {
  return k < star.valence && star.spokes > 0 ? mesh.spokes[star.first_spoke + (k < star.spokes ? k : 0)] : Spoke{};
}

/// The slot of that element.
CLEAVE_HD Slot slot_before(const Star& star, int k, Spoke spoke) { return k < star.spokes ? spoke.from() : spoke.to(); }

/// Calls `put(k, place)` for each of a site's links, maybe several times, of which the last holds. Returns their count.
template <class X, class Put>
CLEAVE_HD int list_links(const CutMeshView<X>& mesh, const ListedSite& site, const Put& put) {
  const Star& star = site.star;
  const auto place_of = [&](int k) -> LinkPlace {
    const Spoke spoke = spoke_after(mesh, star, k);
    return {
        spoke,
        {mesh.incidences[star.first_incidence + spoke.slot[0]], mesh.incidences[star.first_incidence + spoke.slot[1]]},
        mesh.leaders[star.first_incidence + slot_before(star, k, spoke)],
        k < star.spokes};
  };
  LinkPlace first = place_of(0), own = first;
  int count = 0;
  for (int k = 1; site.is_split && k <= star.valence; ++k) {
    const LinkPlace next = k < star.valence ? place_of(k) : first;
    put(count, own);
    count += own.leader != next.leader ? 1 : 0;
    own = next;
  }
  if (count > 0) return count;
  first.has_point = false;
  put(0, first);
  return 1;
}

/// Those of a split pair.
template <class X>
CLEAVE_HD std::array<LinkPlace, 2> links_of_pair(const CutMeshView<X>& mesh, const Star& star) {
  const Spoke spoke = mesh.spokes[star.first_spoke];
  const std::int32_t first = mesh.incidences[star.first_incidence], second = mesh.incidences[star.first_incidence + 1];
  const bool is_in_order = spoke.slot[0] == 0;
  return {LinkPlace{spoke, {is_in_order ? first : second, is_in_order ? second : first}, spoke.slot[0], true},
          LinkPlace{spoke, {}, spoke.slot[1], false}};
}

}  // namespace cleave::dynamics
