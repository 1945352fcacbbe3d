#include "kernels/dynamics/schedules/site_packs.hpp"

#include "kernels/dynamics/step/lone_sites.hpp"
#include "kernels/math/pack_lanes.hpp"
#include "topology/exec/block_sum.hpp"

namespace cleave::dynamics {
namespace {

/// A site waits here for three more that have as many links.
template <bool kMeasure>
class SitePacks {
 public:
  explicit SitePacks(const StepView<CpuExec>& s) : s_(s) {}

  void advance(std::span<const SiteId> sites) {
    std::int32_t driven = kNone;
    for (const SiteId site : sites) {
      if ((s_.sites.kind[site] & kDrivenSite) != 0) {
        driven = driven == kNone ? place_of_site(s_.drives.sites, s_.drives.site_count, site) : driven + 1;
        advance_alone(driven_site(s_, driven));
      } else if (!take(site)) {
        advance_alone(free_site(s_, site));
      }
    }
    if (pairs_.count > 0) advance_pairs();
    for (int size = 2; size <= kMostLinks; ++size) {
      if (rings_[size].count > 0) advance_rings(size);
    }
    if (kMeasure) sums_.add_to(s_.ledger + kKineticSum);
  }

 private:
  using Point = CohesivePoint<Pack4>;
  static constexpr int kLanes = LaneTraits<Pack4>::kCount;
  static constexpr int kMostLinks = 12;

  struct Waiting {
    PerLane<SiteId, Pack4> sites;
    int count = 0;

    /// True once it is full.
    bool add(SiteId site) {
      sites[count] = site;
      return ++count == kLanes;
    }
    /// A lane with no site of its own reads the first.
    [[nodiscard]] SiteId in_lane(int lane) const { return sites[lane < count ? lane : 0]; }
  };

  [[gnu::noinline]] void advance_alone(const ListedSite& site) {
    visit_point_kind(s_, [&]<class Kind>(std::type_identity<Kind> /*kind*/) {
      const SiteTerms<> terms = advance_site<kMeasure, Kind>(s_, site);
      if (kMeasure) sums_.add(terms);
    });
  }

  /// False for a free site that must move on its own.
  bool take(SiteId site) {
    const Star star = Star::of(s_.mesh, site);
    if (s_.cohesive.conserves() || star.valence > kMostLinks || is_near_obstacle(s_, star)) return false;
    if (star.is_pair()) {
      if (pairs_.add(site)) advance_pairs();
      return true;
    }
    int size = 0;
    for (int slot = 0; slot < star.valence; ++slot)
      size += s_.mesh.leaders[star.first_incidence + slot] == slot ? 1 : 0;
    if (size == 1) return false;
    if (rings_[size].add(site)) advance_rings(size);
    return true;
  }

  [[gnu::flatten, gnu::noinline]] void advance_pairs() {
    PairRing<Point, false> ring(nullptr);
    advance_pack(pairs_, ring, [&](int lane, const ListedSite& site) {
      list_pair(s_.mesh, site.star, ring.link(0).places[lane], ring.link(1).places[lane]);
    });
  }

  [[gnu::flatten, gnu::noinline]] void advance_rings(int size) {
    StoredLink<Point> links[kMostLinks];
    StoredRing<Point, CpuExec> ring({links, size}, size);
    advance_pack(rings_[size], ring, [&](int lane, const ListedSite& site) {
      list_links(s_.mesh, site, [&](int k) -> LinkPlace& { return links[k].places[lane]; });
    });
  }

  template <class Ring, class ListLinks>
  void advance_pack(Waiting& waiting, Ring& ring, const ListLinks& list_links_in) {
    const auto site_in = [&](int lane) { return free_site(s_, waiting.in_lane(lane)); };
    const ListedSite sites[kLanes]{site_in(0), site_in(1), site_in(2), site_in(3)};
    for_all_lanes<Pack4>([&](int lane) { list_links_in(lane, sites[lane]); });
    const Mask4 exists = Mask4::Lanes{0, 1, 2, 3} < waiting.count;
    const SiteTerms<Pack4> terms = SiteUpdate<kMeasure, CpuExec, Ring>(s_, sites, exists, ring).run().terms;
    if (kMeasure) sums_.add_several(waiting.count, [&](std::size_t k, int lane) { return in_lane(terms[k], lane); });
    waiting.count = 0;
  }

  const StepView<CpuExec> s_;  // a copy that no store can be thought to change
  BlockedSums<std::tuple_size_v<SiteTerms<>>> sums_;
  Waiting pairs_;
  Waiting rings_[kMostLinks + 1];  // by their number of links
};

}  // namespace

void advance_in_packs(const StepView<CpuExec>& s, std::span<const SiteId> sites) {
  s.clock.measuring ? SitePacks<true>(s).advance(sites) : SitePacks<false>(s).advance(sites);
}

}  // namespace cleave::dynamics
