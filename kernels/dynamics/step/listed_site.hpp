#pragma once

#include "kernels/dynamics/step/actions.hpp"
#include "kernels/math/prefetch.hpp"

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

// These two fill each place where it lies, since a CPU stalls on copying a struct that it has just written.

/// Sets `place_of(k)` for each of a site's links, and returns their count. It may write to one more.
template <class X, class PlaceOf>
CLEAVE_HD int list_links(const CutMeshView<X>& mesh, const ListedSite& site, const PlaceOf& place_of) {
  const Star star = site.star;
  const auto leader_of = [&](int k) {
    return mesh.leaders[star.first_incidence + slot_before(star, k, spoke_after(mesh, star, k))];
  };
  int count = 0;
  const Slot first = leader_of(0);
  Slot leader = first;
  for (int k = 0; k < (site.is_split ? star.valence : 1); ++k) {
    LinkPlace& place = place_of(count);
    place.spoke = spoke_after(mesh, star, k);
    for (int face = 0; face < 2; ++face)
      place.faces[face] = mesh.incidences[star.first_incidence + place.spoke.slot[face]];
    place.leader = leader;
    place.has_point = k < star.spokes;
    const Slot next = k + 1 < star.valence ? leader_of(k + 1) : first;
    count += next != leader ? 1 : 0;
    leader = next;
  }
  if (count > 0) return count;
  place_of(0).has_point = false;
  return 1;
}

/// The same for a split pair.
template <class X>
CLEAVE_HD void list_pair(const CutMeshView<X>& mesh, const Star& star, LinkPlace& first, LinkPlace& second) {
  prefetch_on_gpu(&mesh.incidences[star.first_incidence]);  // a compiler would wait for the spoke first
  const Spoke spoke = mesh.spokes[star.first_spoke];
  const std::int32_t lower = mesh.incidences[star.first_incidence], higher = mesh.incidences[star.first_incidence + 1];
  first.spoke = spoke;
  first.faces[0] = spoke.slot[0] == 0 ? lower : higher;
  first.faces[1] = lower ^ higher ^ first.faces[0];
  first.leader = spoke.slot[0];
  first.has_point = true;
  second.leader = spoke.slot[1];
}

}  // namespace cleave::dynamics
