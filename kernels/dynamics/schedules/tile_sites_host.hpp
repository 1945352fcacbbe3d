#pragma once

#include <span>

#include "kernels/dynamics/schedules/tile_work.hpp"
#include "kernels/math/prefetch.hpp"
#include "topology/exec/block_sum.hpp"

namespace cleave::dynamics {

/// The split and driven sites of one tile, on a CPU. Their values lie in a dozen arrays, each found through the one
/// before, so the tile asks for them a level at a time between its other passes.
template <class X>
class ListedSitesOfTile {
 public:
  ListedSitesOfTile(const StepView<X>& s, const Tile& tile) : s_(s), first_(tile.first_site) {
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
      for (int slot = 1; slot < star.valence; slot += 4) {
        prefetch(s_.nodes.velocity.data + star.node(slot));
        prefetch(s_.nodes.force.data + star.node(slot));
        prefetch(s_.nodes.inverse_mass.data + star.node(slot));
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

 private:
  const StepView<X>& s_;
  SiteId first_;
  std::uint8_t kinds_;
  int count_;
  SiteId sites_[kLargeTile.sites() + 1];
};

/// Moves the plain ones among a tile's sites, one at a time. `force` has an entry for each of its sites.
template <bool kMeasure, class X>
[[gnu::flatten, gnu::noinline]] void advance_plain_sites(const StepView<X>& view, const Tile& tile, const Vec2* force) {
  const StepView<X> s = view;  // a copy that no store below can be thought to change
  BlockedSums<std::tuple_size_v<PlainTerms>> sums;
  for (SiteId site = tile.first_site, end = site + tile.sites; site < end; ++site, ++force) {
    if (s.sites.kind[site] != kPlainSite) continue;
    [[maybe_unused]] const PlainTerms terms = advance_plain_site<kMeasure>(
        s, site, {s.nodes.displacement[site], s.nodes.velocity[site], *force, s.nodes.inverse_mass[site]});
    if constexpr (kMeasure) sums.add(terms);
  }
  if constexpr (kMeasure) sums.add_to(s.ledger + kKineticSum);
}

}  // namespace cleave::dynamics
