#pragma once

#include <span>

#include "kernels/math/prefetch.hpp"
#include "kernels/schedules/tile_work.hpp"
#include "kernels/step/site_update.hpp"

namespace cleave {

/// The place in the list of driven sites of the first from `site` on.
template <class X>
std::int32_t first_driven_from(const StepView<X>& s, SiteId site) {
  const std::span<const DrivenSite> driven(s.drives.sites.data, s.drives.site_count);
  return static_cast<std::int32_t>(std::ranges::lower_bound(driven, site, {}, &DrivenSite::site) - driven.begin());
}

/// The split and driven sites of one tile, on a CPU. Their values lie in a dozen arrays, each found through the one
/// before, so the tile asks for them a level at a time between its other passes.
template <class X>
class SpecialSites {
 public:
  SpecialSites(const StepView<X>& s, const Tile& tile) : s_(s), first_(tile.first_site) {
    const std::uint8_t* const kind = &s.sites.kind[first_];
    const int sites = tile.sites;
    std::uint8_t kinds = 0;
    for (int place = 0; place < sites; ++place) kinds |= kind[place];
    kinds_ = kinds;
    int count = 0;
    for (int place = 0; kinds != kPlainSite && place < sites; place += 8) {
      std::uint64_t eight = 1;
      if (place + 8 <= sites) std::memcpy(&eight, kind + place, sizeof eight);
      for (int k = place; eight != 0 && k < std::min(place + 8, sites); ++k) {
        sites_[count] = first_ + k;
        count += kind[k] != kPlainSite ? 1 : 0;
      }
    }
    count_ = count;
  }

  [[nodiscard]] std::span<const SiteId> all() const { return {sites_, sites_ + count_}; }
  [[nodiscard]] bool any_split() const { return (kinds_ & kSplitSite) != 0; }

  [[gnu::always_inline]] void prefetch_sites() const {
    for (const SiteId site : all()) {
      prefetch(&s_.mesh.sites[site]);
      prefetch(&s_.sites.work[site]);
    }
  }

  [[gnu::always_inline]] void prefetch_stars() const {
    if (!any_split()) return;
    for (const SiteId site : all()) {
      const Star star = Star::of(s_.mesh, site);
      prefetch(s_.mesh.spokes.data + star.first_spoke);
      prefetch(s_.mesh.leaders.data + star.first_incidence);
      prefetch(s_.mesh.incidences.data + star.first_incidence);
      for (int rank = 1; rank < star.valence; rank += 4) {
        prefetch(s_.nodes.velocity.data + star.node(rank));
        prefetch(s_.nodes.force.data + star.node(rank));
        prefetch(s_.nodes.inverse_mass.data + star.node(rank));
      }
    }
  }

  /// Through the middles of cut facets, which have one each. That serves the corners at their ends too.
  [[gnu::always_inline]] void prefetch_facets() const {
    if (!any_split() || s_.cohesive.status.empty()) return;
    for (const SiteId site : all()) {
      const Star star = Star::of(s_.mesh, site);
      if (!star.is_pair()) continue;
      const FacetId facet = s_.mesh.spokes[star.first_spoke].facet();
      prefetch(s_.cohesive.facet_to_law.data + facet);
      prefetch(s_.cohesive.status.data + facet);
      prefetch(s_.cohesive.strength.data + facet);
      prefetch(s_.cohesive.history.data + s_.cohesive.index(facet, 0) * s_.cohesive.history_width);
    }
  }

  /// Once their forces are stored. Not inlined, so that it is compiled once for all formulations.
  [[gnu::flatten, gnu::noinline]] void advance() const {
    std::int32_t driven = (kinds_ & kDrivenSite) != 0 ? first_driven_from(s_, first_) : 0;
    for (const SiteId site : all()) {
      const bool is_driven = (s_.sites.kind[site] & kDrivenSite) != 0;
      advance_site<false>(s_, is_driven ? driven_site(s_, driven++) : free_site(s_, site));
    }
  }

 private:
  const StepView<X>& s_;
  SiteId first_;
  std::uint8_t kinds_;
  int count_;
  SiteId sites_[kLargeTile.sites() + 1];
};

/// Moves the sites that no tile owns, which are all listed as driven, while a job that does not depend on them runs.
template <class X, class Other>
void launch_loose_sites(X& exec, const StepView<X>& s, SiteId first_loose_site, const Job<Other>& other) {
  const std::int32_t count = s.mesh.site_count - first_loose_site;
  const auto move = [&](std::int32_t item) {
    advance_site<false>(s, driven_site(s, s.drives.site_count - count + item));
  };
  exec.for_each_of_two(Job<decltype(move)>{"loose_sites", {count}, move}, other);
}

}  // namespace cleave
