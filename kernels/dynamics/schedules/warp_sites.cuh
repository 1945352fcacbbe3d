#pragma once

#include <cub/warp/warp_scan.cuh>

#include "kernels/dynamics/schedules/known_features.cuh"
#include "kernels/dynamics/schedules/warp_ring.cuh"
#include "kernels/dynamics/step/lone_sites.hpp"

// How a GPU moves the listed sites. A whole one or a pair takes a thread, and any other a lane for each of its
// links.
namespace cleave::dynamics {

inline constexpr int kEffortBits = 2;
inline constexpr int kMostEffort = (1 << kEffortBits) - 1;

template <bool kMeasure, class Known>
__device__ __forceinline__ StepView<CudaExec> view_of(const StepView<CudaExec>& whole) {
  StepView<CudaExec> s = Known::view(whole);
  s.clock.measuring = kMeasure;
  return s;
}

/// On top of a site's effort, if it was near an obstacle.
inline constexpr int kTouched = kMostEffort + 1;

struct QueuedSite {
  ListedSite site;
  std::uint16_t effort;  // its last step's iterations; in coarse units, since sorting finely would scatter the loads
  FanEnds fan_ends;

  [[nodiscard]] __device__ __forceinline__ int lanes() const { return count_links(site.star, fan_ends); }
};

/// Moves a site whose lanes begin at `first`, and gives its terms in that one. False if the ring is not of a kind for
/// it.
template <bool kMeasure, class Ring>
__device__ __forceinline__ bool advance_together(const StepView<CudaExec>& s, const QueuedSite& queued, int first,
                                                 SiteTerms<>& terms) {
  constexpr int kIterationsPerEffort = 8;
  CopyContacts contacts;
  Ring ring(s.mesh, queued.site.star, queued.fan_ends, first, contacts);
  const auto outcome = SiteUpdate<kMeasure, CudaExec, Ring>(s, &queued.site, ring.has_link(), ring).run();
  terms = outcome.terms;
  if (!Ring::kMayTouch && outcome.touches) return false;
  const int effort = min(outcome.iterations / kIterationsPerEffort, kMostEffort) | (outcome.touches ? kTouched : 0);
  if (ring.has_link() && ring.is_first() && effort != queued.effort)
    s.sites.effort[queued.site.star.site] = static_cast<std::uint8_t>(effort);
  return true;
}

__device__ __forceinline__ void prefetch_lists(const CutMeshView<CudaExec>& mesh, const Star& star) {
  prefetch_on_gpu(&mesh.leaders[star.first_incidence]);
  prefetch_on_gpu(&mesh.incidences[star.first_incidence]);
  prefetch_on_gpu(&mesh.spokes[star.first_spoke]);
  prefetch_on_gpu(&mesh.spokes[star.first_spoke + star.spokes / 2]);
}

/// The rings, and then the split ones among the first `driven` of the driven sites. A warp takes as many at a time as
/// its lanes can hold, and iterates until the slowest has settled. So it sorts them by effort, and the terms that a
/// lane returns may be those of another lane's item.
template <bool kMeasure, class Known, class Point>
struct AdvanceRings {
  static constexpr int kItemsAtOnce = 4;
  StepView<CudaExec> whole;
  std::int32_t driven;

  [[nodiscard]] Extent extent() const {
    return {0, whole.sites.rings.count, 1, whole.mesh.site_count, whole.sites.driven_splits.count};
  }

  __device__ __forceinline__ SiteTerms<> operator()(std::int32_t item, WarpShare<AdvanceRings>& share) const {
    const StepView<CudaExec> s = view_of<kMeasure, Known>(whole);
    using Scan = cub::WarpScan<int>;
    __shared__ Scan::TempStorage scans[kBlockWarps];
    __shared__ cub::Uninitialized<QueuedSite[kNoSite + 1]> queues[kBlockWarps];
    QueuedSite* const queue = queues[warp::index_in_block()].Alias();
    const int size = share.kept + kWarpThreads;
    enqueue(s, item, queue, share.kept);
    share.kept = 0;

    SiteTerms<> terms{};
    for (int head = 0; head < size;) {
      const int lanes = queue[head + warp::lane() < size ? head + warp::lane() : kNoSite].lanes();
      int end = 0;  // of its lanes, with the sites from the head on laid side by side
      Scan(scans[warp::index_in_block()]).InclusiveSum(lanes, end);
      const int count = min(__popc(warp::ballot(end <= kWarpThreads)), size - head);
      const int reach = warp::from_lane(end, count - 1);
      if (reach == 0 && head + count == size) break;
      // The last few sites wait for the next piece's, to fill the lanes. But a lane can return only one site's terms.
      if (!kMeasure && head + count == size && reach < kFewestLanes && share.has_next()) {
        const QueuedSite kept = queue[min(head + warp::lane(), kNoSite)];
        __syncwarp();
        queue[warp::lane()] = kept;
        share.kept = count;
        break;
      }
      const int owner = warp::first_above(end, warp::lane()), first = warp::from_lane(end - lanes, owner);
      const bool has_site = warp::lane() < reach;
      const SiteTerms<> found = advance(s, queue[has_site ? head + owner : kNoSite], has_site ? first : warp::lane());
      if constexpr (kMeasure) {
        const int place = warp::lane() - head;
        const SiteTerms<> mine = warp::from_lane(found, warp::from_lane(end - lanes, place));
        if (warp::from_lane(lanes, place) > 0 && place >= 0 && place < count) terms = mine;
      }
      head += count;
      __syncwarp();  // or the compiler would take the lanes to be apart throughout, and guard every shuffle
    }
    return terms;
  }

 private:
  static constexpr int kNoSite = 2 * kWarpThreads;  // the place in the queue for a lane that has none
  static constexpr int kFewestLanes = kWarpThreads - 3;

  /// After the `kept` sites. If those took much effort, the new ones follow from the most down, so that like meets
  /// like.
  __device__ __forceinline__ void enqueue(const StepView<CudaExec>& s, std::int32_t item, QueuedSite* queue,
                                          int kept) const {
    __syncwarp();
    QueuedSite own{{.rare_work = kNone}, kMostEffort};
    if (warp::lane() == 0) queue[kNoSite] = own;
    if (item != kNone) {
      own.site = site_at(s, item);
      prefetch_lists(s.mesh, own.site.star);
      own.effort = s.sites.effort[own.site.star.site];
      own.fan_ends = s.sites.fan_ends[own.site.star.site];
    }
    const bool falls = kept > 0 && queue[kept - 1].effort > 0;
    queue[kept + warp::sorted_place<kEffortBits>(falls ? ~own.effort : own.effort)] = own;
    __syncwarp();
  }

  /// Loads, supports and obstacles take many registers, so the damped step is also compiled without them.
  static __device__ __forceinline__ SiteTerms<> advance(const StepView<CudaExec>& s, const QueuedSite& queued,
                                                        int first) {
    SiteTerms<> terms;
    if constexpr (std::is_same_v<Point, DampedPoint>) {
      const bool seems_free = warp::ballot(!queued.site.actions.empty() || queued.effort >= kTouched) == 0;
      if (seems_free && advance_together<kMeasure, WarpRing<Point, false>>(s, queued, first, terms)) return terms;
    }
    advance_together<kMeasure, WarpRing<Point, true>>(s, queued, first, terms);
    return terms;
  }

  [[nodiscard]] __device__ __forceinline__ ListedSite site_at(const StepView<CudaExec>& s, std::int32_t item) const {
    const std::int32_t rings = *s.sites.rings.count;
    if (item < rings) return free_site(s, s.sites.rings.items[item]);
    const std::int32_t place = s.sites.driven_splits.items[item - rings];
    ListedSite site = driven_site(s, place);
    if (place >= driven) site.star.valence = 0;  // so it takes no lane
    return site;
  }
};

/// The whole ones among those driven sites, and then the pairs.
template <bool kMeasure, class Known, class Point>
struct AdvanceSmallSites {
  StepView<CudaExec> whole;
  std::int32_t driven;

  [[nodiscard]] Extent extent() const { return {driven, whole.sites.pairs.count, 1, whole.mesh.site_count}; }

  __device__ __forceinline__ SiteTerms<> operator()(std::int32_t item) const {
    const StepView<CudaExec> s = view_of<kMeasure, Known>(whole);
    if (item >= driven) return advance_pair<kMeasure, Point>(s, free_site(s, s.sites.pairs.items[item - driven]));
    const ListedSite site = driven_site(s, item);
    return site.is_split ? SiteTerms<>{} : advance_whole<kMeasure>(s, site);
  }
};

}  // namespace cleave::dynamics
