#pragma once

#include "kernels/dynamics/step/lone_sites.hpp"
#include "kernels/math/pack_lanes.hpp"
#include "topology/exec/block_sum.hpp"

namespace cleave::dynamics {

using SiteSums = BlockedSums<std::tuple_size_v<SiteTerms<>>>;

/// Moves sites four at a time in the damped step, with one in each lane of a CPU vector. A site waits here for three
/// more that have as many links.
template <bool kMeasure, class X>
class SitePacks {
 public:
  SitePacks(const StepView<X>& s, SiteSums& sums) : s_(s), sums_(sums) {}

  /// False for a site that must move on its own.
  bool take(const ListedSite& site) {
    if (!site.is_free() || site.star.valence > kMostLinks || is_near_obstacle(s_, site.star)) return false;
    if (site.star.is_pair()) {
      if (pairs_.add(site)) advance_pairs();
      return true;
    }
    LinkPlace places[kMostLinks];
    const int size = list_links(s_.mesh, site, [&](int k, const LinkPlace& place) { places[k] = place; });
    if (size == 1) return false;
    WaitingRings& rings = rings_[size];
    for (int k = 0; k < size; ++k) rings.places[k][rings.count] = places[k];
    if (rings.add(site)) advance_rings(size);
    return true;
  }

  /// Moves those that still wait.
  void finish() {
    if (pairs_.count > 0) advance_pairs();
    for (int size = 2; size <= kMostLinks; ++size) {
      if (rings_[size].count > 0) advance_rings(size);
    }
  }

 private:
  using Point = CohesivePoint<Pack4>;
  static constexpr int kLanes = LaneTraits<Pack4>::kCount;
  static constexpr int kMostLinks = 12;

  struct Waiting {
    PerLane<ListedSite, Pack4> sites;
    int count = 0;

    /// True once it is full.
    bool add(const ListedSite& site) {
      sites[count] = site;
      return ++count == kLanes;
    }

    /// Lanes with no site of their own read that of the first.
    template <class T>
    void fill_up(PerLane<T, Pack4>& values) const {
      for (int lane = count; lane < kLanes; ++lane) values[lane] = values[0];
    }
  };

  struct WaitingRings : Waiting {
    PerLane<LinkPlace, Pack4> places[kMostLinks];
  };

  [[gnu::flatten, gnu::noinline]] void advance_pairs() {
    pairs_.fill_up(pairs_.sites);
    PairRing<Point> ring(nullptr);
    for_all_lanes<Pack4>([&](int lane) {
      const std::array<LinkPlace, 2> places = links_of_pair(s_.mesh, pairs_.sites[lane].star);
      ring.each([&](Link<Point>& link, int k) { link.places[lane] = places[k]; });
    });
    advance(pairs_, ring);
  }

  [[gnu::flatten, gnu::noinline]] void advance_rings(int size) {
    WaitingRings& rings = rings_[size];
    rings.fill_up(rings.sites);
    StoredLink<Point> links[kMostLinks];
    for (int k = 0; k < size; ++k) {
      rings.fill_up(rings.places[k]);
      links[k].places = rings.places[k];
    }
    StoredRing<Point, X> ring({links, size}, size);
    advance(rings, ring);
  }

  template <class Ring>
  void advance(Waiting& waiting, Ring& ring) {
    const Mask4 exists = Mask4::Lanes{0, 1, 2, 3} < waiting.count;
    const SiteTerms<Pack4> terms = SiteUpdate<kMeasure, X, Ring>(s_, waiting.sites.data(), exists, ring).run().terms;
    for (int lane = 0; kMeasure && lane < waiting.count; ++lane) {
      SiteTerms<> own;
      for (std::size_t k = 0; k < own.size(); ++k) own[k] = in_lane(terms[k], lane);
      sums_.add(own);
    }
    waiting.count = 0;
  }

  const StepView<X> s_;  // a copy that no store can be thought to change
  SiteSums& sums_;
  Waiting pairs_;
  WaitingRings rings_[kMostLinks + 1];  // by their number of links
};

}  // namespace cleave::dynamics
