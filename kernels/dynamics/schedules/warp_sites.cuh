#pragma once

#include <cub/warp/warp_scan.cuh>

#include "kernels/dynamics/schedules/known_features.cuh"
#include "kernels/dynamics/schedules/warp_iterations.cuh"
#include "kernels/dynamics/step/measures.hpp"
#include "kernels/dynamics/step/site_update.hpp"
#include "topology/exec/cuda.cuh"

// The slowest site sets the length of a small mesh's step. Here a cracked corner has a lane for each of its elements:
// the k-th keeps the copy of slot k and the point of spoke k in registers. Every sum runs in SiteUpdate's order, which
// it must match bit for bit.
namespace cleave::dynamics {

enum PowerRow { kCohesiveRow, kContactRow, kFrictionRow, kPowerRows };

/// What the lanes of one warp pass to each other, or have no registers for while they iterate.
struct WarpSpace {
  Vec2 velocity[kWarpThreads];
  Vec2 old_velocity[kWarpThreads];
  Vec2 displacement[kWarpThreads];
  Vec2 power[kPowerRows][kWarpThreads + 1];  // a row's last is zero, to be added in place of a branch
};

inline constexpr int kEffortBits = 2;
inline constexpr int kMostEffort = (1 << kEffortBits) - 1;

struct QueuedRing {
  Star star;
  bool is_near;         // an obstacle, so it has a thread to itself
  std::uint8_t effort;  // its last step's iterations; in coarse units, since sorting finely would scatter the loads

  __device__ __forceinline__ void note_iterations(const StepView<CudaExec>& s, int iterations) const {
    constexpr int kIterationsPerEffort = 8;
    const int now = min(iterations / kIterationsPerEffort, kMostEffort);
    if (now != effort) s.sites.effort[star.site] = static_cast<std::uint8_t>(now);
  }
};

/// The powers of the points in `points`, counted from lane `first`, in their order.
__device__ __forceinline__ Power sum_powers(const Vec2* powers, unsigned points, int first) {
  Power sum;
  warp::count_up_to(warp::highest(points) + 1, [&](int k) {
    const Vec2 term = powers[(points >> k & 1) != 0 ? first + k : kWarpThreads];
    sum.add(Power{term.x, term.y});
  });
  return sum;
}

/// Moves a free site whose lanes begin at `first`, and returns its terms in that one. A lane with no site has a
/// valence of 0.
template <bool kMeasure>
__device__ __forceinline__ SiteTerms advance_together(const StepView<CudaExec>& s, const QueuedRing& ring, int first) {
  __shared__ WarpSpace spaces[kBlockWarps];
  WarpSpace& space = spaces[warp::index_in_block()];
  const ListedSite site = clear_of_obstacles(s, free_site(s, ring.star));
  const Star& star = site.star;
  const int slot = warp::lane() - first;
  const unsigned lanes = ((1U << star.valence) - 1) << first;
  // Two trips to memory: for the site's own lists, and then for all that they lead to.
  const int leader = slot < star.valence ? s.mesh.leaders[star.first_incidence + slot] : kNone;
  const std::int32_t incidence = slot < star.valence ? s.mesh.incidences[star.first_incidence + slot] : 0;
  const Spoke spoke = slot < star.spokes ? s.mesh.spokes[star.first_spoke + slot] : Spoke{};
  const bool has_copy = leader == slot;
  const bool books = has_copy && slot == 0;
  CohesivePoint point{};
  point.a = static_cast<Slot>(warp::from_lane(leader, first + spoke.slot[0]));
  point.b = static_cast<Slot>(warp::from_lane(leader, first + spoke.slot[1]));
  const Facet facet = facet_between(spoke, warp::from_lane(incidence, first + spoke.slot[0]),
                                    warp::from_lane(incidence, first + spoke.slot[1]));
  const bool is_parted = point.a != point.b && !s.cohesive.laws.empty();
  if (books) prefetch_work(s, site);
  Copy own = has_copy ? load_copy(s, star.node(slot)) : Copy{};
  const Vec2 displacement = has_copy ? s.nodes.displacement[own.node] : Vec2{};
  const PointInputs inputs = is_parted ? load_point(s, spoke, facet) : PointInputs{};
  space.displacement[warp::lane()] = displacement;
  space.old_velocity[warp::lane()] = own.old_velocity;
  __syncwarp();

  const auto end_at = [&](int end) {
    return resting_copy(s.clock, star.node(end), {}, warp::from_lane(own.inverse_mass, first + end));
  };
  Copy a = end_at(point.a);
  Copy b = end_at(point.b);
  const bool has_point =
      is_parted &&
      prepare_point(s, inputs, space.displacement[first + point.b] - space.displacement[first + point.a], a, b, point);
  const unsigned points = warp::ballot(has_point) & lanes;

  await_forces();
  const Vec2 force = has_copy ? explicit_force(s.nodes, own.node) : Vec2{};
  const IterationPlace place{
      points, phase_of(point, has_point, first), &space.velocity[has_point ? first + point.a : 0],
      &space.velocity[has_point ? first + point.b : 0], (points & (points - 1)) == 0 && trusts_one_visit(s)};
  own.old_velocity = space.old_velocity[warp::lane()];
  kick_copy(s.clock, force, own);
  space.velocity[warp::lane()] = own.velocity;
  __syncwarp();
  const auto [iterations, is_settled] = WarpIterations(point, a, b, place, s.clock.dt).settle();
  if (books) ring.note_iterations(s, iterations);
  if (books && !is_settled) atomic_add(s.sites.convergence->unconverged, 1);

  const SiteWork work = books ? work_of(s, site) : SiteWork{};
  own.velocity = space.velocity[warp::lane()];
  own.old_velocity = space.old_velocity[warp::lane()];
  const CopyTerms copy_terms = has_copy ? move_copy<kMeasure>(s, own, space.displacement[warp::lane()]) : CopyTerms{};
  SiteTerms terms{};
  if constexpr (kMeasure) {
    const double recoverable = has_point ? recoverable_energy(s, point) : 0;
    warp::in_order(
        points, [&] { return recoverable; }, [&](double next) { terms.at(kRecoverableSum) += next; });
  }
  if (has_point) {
    a.old_velocity = space.old_velocity[first + point.a];
    b.old_velocity = space.old_velocity[first + point.b];
    a.velocity = *place.a;
    b.velocity = *place.b;
    const auto [cohesive, contact, friction] = finish_point(s, point, a, b);
    space.power[kCohesiveRow][warp::lane()] = {cohesive.before, cohesive.after};
    space.power[kContactRow][warp::lane()] = {contact.before, contact.after};
    space.power[kFrictionRow][warp::lane()] = {friction.before, friction.after};
  }
  if (warp::lane() < kPowerRows) space.power[warp::lane()][kWarpThreads] = {0, 0};
  __syncwarp();

  // A ring has two lanes at least, and the second sums the contact.
  const unsigned own_points = slot < 2 ? points >> first : 0;
  const Power own_sum = sum_powers(space.power[slot == 1 ? kContactRow : kCohesiveRow], own_points, first);
  SitePower power;
  power.cohesive = own_sum;
  power.contact = warp::from_lane(own_sum, first + 1);
  if (s.cohesive.has_friction) power.friction = sum_powers(space.power[kFrictionRow], own_points, first);
  if (kMeasure || s.clock.damping > 0) {
    warp::in_order(
        warp::ballot(has_copy) & lanes, [&] { return copy_terms; },
        [&](const CopyTerms& next) { add_copy(next, power, terms); });
  }
  if (books) book_site(s, site, work, power, terms);
  __syncwarp();
  return terms;
}

/// Prefetches the lists of a site that is next in line.
__device__ __forceinline__ void prefetch_lists(const CutMeshView<CudaExec>& mesh, const Star& star) {
  prefetch_on_gpu(&mesh.leaders[star.first_incidence]);
  prefetch_on_gpu(&mesh.incidences[star.first_incidence]);
  prefetch_on_gpu(&mesh.spokes[star.first_spoke]);
  prefetch_on_gpu(&mesh.spokes[star.first_spoke + star.spokes / 2]);
}

/// The listed rings. A warp takes as many at a time as its lanes can hold, and iterates until the slowest has settled.
/// So it sorts them by effort, and the terms that a lane returns may be those of another lane's item.
template <bool kMeasure, class Known>
struct AdvanceRings {
  static constexpr int kItemsAtOnce = 4;
  StepView<CudaExec> whole;

  __device__ __forceinline__ SiteTerms::Values operator()(std::int32_t item) const {
    const StepView<CudaExec>& s = Known::view(whole);
    using Scan = cub::WarpScan<int>;
    __shared__ Scan::TempStorage scans[kBlockWarps];
    __shared__ QueuedRing queues[kBlockWarps][kWarpThreads + 1];  // the last is for a lane with no site
    QueuedRing* const queue = queues[warp::index_in_block()];
    const SiteId site = item == kNone ? kNone : s.sites.rings.items[item];
    QueuedRing own{{}, false, kMostEffort};
    if (site != kNone) own = {Star::of(s.mesh, site), false, s.sites.effort[site]};
    own.is_near = Known::kMayHaveObstacles && is_near_obstacle(s, own.star);
    queue[warp::sorted_place<kEffortBits>(own.effort)] = own;
    if (warp::lane() == 0) queue[kWarpThreads] = {};
    __syncwarp();
    const int width = Known::kMayHaveObstacles && queue[warp::lane()].is_near ? 0 : queue[warp::lane()].star.valence;
    // With all the warp's sites laid side by side, this lane's would end here.
    int end = 0;
    Scan(scans[warp::index_in_block()]).InclusiveSum(width, end);

    SiteTerms terms{};
    for (int done = 0; done < warp::from_lane(end, kWarpThreads - 1);) {
      const int reached = warp::from_lane(end, warp::highest(warp::ballot(end - done <= kWarpThreads)));
      const int owner = warp::first_above(end, done + warp::lane());
      const int first = warp::from_lane(end - width - done, owner);
      const bool has_site = done + warp::lane() < reached;
      if (end > reached && end <= reached + kWarpThreads) prefetch_lists(s.mesh, queue[warp::lane()].star);
      const SiteTerms found =
          advance_together<kMeasure>(s, queue[has_site ? owner : kWarpThreads], has_site ? first : 0);
      if constexpr (kMeasure) {
        const SiteTerms mine = warp::from_lane(found, end - width - done);
        if (width > 0 && end > done && end <= reached) terms = mine;
      }
      done = reached;
    }
    if constexpr (Known::kMayHaveObstacles) {
      const QueuedRing ring = queue[warp::lane()];
      __syncwarp();
      if (ring.is_near) return advance_any_site<kMeasure>(whole, free_site(s, ring.star));
    }
    return terms;
  }
};

/// Moves the listed sites beside a job that does not depend on them. Lanes share the rings, and a thread takes each
/// other site. In the conserving step a thread takes each site, before that job.
template <bool kMeasure, class Other>
void launch_listed_sites(CudaExec& exec, const StepView<CudaExec>& s, const Job<Other>& other) {
  const AdvanceListedSites<kMeasure, CudaExec> listed{s};
  Extent rings{0, s.sites.rings.count, 1, s.mesh.site_count};
  Extent others = listed.extent();
  if (s.cohesive.conserves()) {
    launch_with_terms<kMeasure>(exec, "conserving_sites", others,
                                AdvanceListedSites<kMeasure, CudaExec, ConservingPoint>{s}, s.ledger + kKineticSum);
    rings = others = {};
  }
  others.also_listed = nullptr;
  visit_known_features<kMeasure>(s, [&]<class Known>(Known /*features*/) {
    exec.for_each_of_three<kMeasure ? kLedgerSums - kKineticSum : 0>(
        Job<AdvanceRings<kMeasure, Known>>{"cracked_corners", rings, {s}},
        Job<AdvanceSitesAlone<kMeasure, Known>>{"other_listed_sites", others, {listed}},
        Job<WithKnownFeatures<Other, Known>>{other.name, other.extent, {s}}, s.ledger + kKineticSum);
  });
}

}  // namespace cleave::dynamics
