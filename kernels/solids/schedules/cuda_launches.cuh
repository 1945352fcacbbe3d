#pragma once

#include "kernels/solids/step/element_forces.hpp"
#include "kernels/solids/step/site_update.hpp"
#include "topology/exec/cuda.cuh"

// The three launches that take most of a solid's step. Each gives the bits of its plain form in host_launches.hpp.

namespace cleave::solids {

inline constexpr int kElementThreads = 128;

/// The forces pass through shared memory, so that a warp stores whole lines of the cache.
template <int kOrder, bool kFinite>
__global__ __launch_bounds__(kElementThreads) void elastic_forces_kernel(
    const __grid_constant__ ElasticForces<kOrder, kFinite, CudaExec> work, ElementId end) {
  constexpr int kWidth = 3 * element_nodes(kOrder), kStride = kWidth + 1;
  __shared__ double staged[kElementThreads * kStride];
  await_earlier_launches();
  const int lane = static_cast<int>(threadIdx.x) % kWarpThreads;
  const auto element = work.first + static_cast<ElementId>(blockIdx.x * kElementThreads + threadIdx.x);
  double* const of_warp = staged + (threadIdx.x - lane) * kStride;
  if (element < end) {
    double energy = 0;
    const NodeVectors<kOrder> forces = work.find(element, energy);
    CLEAVE_UNROLL
    for (int k = 0; k < kWidth; ++k) of_warp[lane * kStride + k] = forces[k / 3][k % 3];
  }
  __syncwarp();
  const int count = kWidth * min(kWarpThreads, end - (element - lane));
  double* const stored = &work.s.elements.forces.data->x + std::int64_t{kWidth} * (element - lane);
  CLEAVE_UNROLL
  for (int turn = 0; turn < kWidth; ++turn) {
    const int k = turn * kWarpThreads + lane;
    if (k < count) stored[k] = of_warp[k + k / kWidth];
  }
}

inline constexpr int kSitesInBlock = 64;

/// Three threads sum a site's forces, a component each, so that one instruction reads all of an element's force.
__global__ __launch_bounds__(3 * kSitesInBlock) static void plain_sites_kernel(
    const __grid_constant__ StepView<CudaExec> s) {
  __shared__ double sums[3 * kSitesInBlock];
  await_earlier_launches();
  const auto first = static_cast<SiteId>(blockIdx.x * kSitesInBlock);
  const auto is_plain = [&](SiteId site) {
    return site < s.mesh.own.sites && s.sites.kind[site] == dynamics::kPlainSite;
  };
  if (const SiteId site = first + static_cast<int>(threadIdx.x) / 3; is_plain(site)) {
    const double* const components = &s.elements.forces.data->x + threadIdx.x % 3;
    const std::int32_t end = s.mesh.sites[site + 1].first_incidence;
    double sum = 0;
#pragma unroll 8
    for (std::int32_t k = s.mesh.sites[site].first_incidence; k < end; ++k)
      sum += __ldg(components + 3 * std::int64_t{__ldg(&s.mesh.incidences[k])});
    sums[threadIdx.x] = sum;
  }
  __syncthreads();
  const int own = static_cast<int>(threadIdx.x);
  if (own < kSitesInBlock && is_plain(first + own))
    advance_plain_site(s, first + own, {sums[3 * own], sums[3 * own + 1], sums[3 * own + 2]}, false);
}

/// Some lanes of a warp, whose other teams keep step with it.
struct WarpTeam {
  using Real = double;

  int lane, lanes;
  unsigned members;

  template <class Visit>
  __device__ __forceinline__ void each(int first, int end, const Visit& visit) const {
#pragma unroll 1
    for (int k = first + lane; k < end; k += lanes) visit(k);
    __syncwarp();
  }
  [[nodiscard]] __device__ __forceinline__ bool any(bool flag) const {
    return (__ballot_sync(~0U, flag) & members) != 0;
  }
  [[nodiscard]] static __device__ __forceinline__ bool anywhere(bool flag) { return __any_sync(~0U, flag) != 0; }
};

/// How the sites of one size are launched.
struct TeamPlan {
  int size, lanes, blocks;
  SiteExtent most;
  std::size_t doubles;  // of each team's room
  double* space;        // for those, unless they fit shared memory
  Touches* touches;     // few sites need theirs, so they take none of it
};

/// Shared memory lets no more warps than this work on the corners of a body. They go in twos, since each block loses
/// some of it.
inline constexpr int kSiteWarps = 12, kWarpsTogether = 2;
inline constexpr int kSiteThreads = kWarpsTogether * kWarpThreads;

/// Each warp takes the next sites of the list as it comes free.
template <bool kShared>
__global__ __launch_bounds__(kSiteThreads, kSiteWarps / kWarpsTogether) void listed_sites_kernel(
    const __grid_constant__ StepView<CudaExec> s, TeamPlan plan, LaunchStart start) {
  extern __shared__ double shared_space[];
  const LaunchGuard guard(start);
  const int thread = static_cast<int>(threadIdx.x), lane = thread % kWarpThreads;
  const int teams = kWarpThreads / plan.lanes, own = lane / plan.lanes, in_block = thread / plan.lanes;
  const WarpTeam team{lane % plan.lanes, plan.lanes, ~0U >> (kWarpThreads - plan.lanes) << own * plan.lanes};
  const auto place = static_cast<std::int32_t>(blockIdx.x * kWarpsTogether * teams + in_block);
  const auto room =
      SiteRoom<double>::within(kShared ? shared_space + in_block * plan.doubles : plan.space + place * plan.doubles,
                               plan.most, plan.touches + std::int64_t{place} * plan.most.valence);
  const WorkList<CudaExec>& list = s.sites.listed[plan.size];
  const std::int32_t count = *list.count;
  for (std::int32_t first = place - own; first < count;) {
    const std::int32_t ticket = lane == 0 ? atomic_add(s.counters->dealt[plan.size], teams) : 0;
    SiteUpdate(s, first + own < count ? list.items[first + own] : kNone, team, room).run();
    first = static_cast<std::int32_t>(gridDim.x) * kWarpsTogether * teams + __shfl_sync(~0U, ticket, 0);
  }
}

class CudaLaunches {
 public:
  CudaLaunches(CudaExec& exec, const std::array<SiteExtent, kSiteSizes>& extents, bool has_obstacles) : exec_(exec) {
    constexpr std::array<int, kSiteSizes> kLanes{4, 16, 32, 32};
    constexpr std::size_t kMostSharedBytes = 64 << 10, kMostGlobalBytes = 32 << 20;
    for (int size = kSiteSizes - 1; size >= 0; --size) {
      const SiteExtent most = extents[size];
      if (most.count == 0) continue;
      const int teams = kSiteThreads / kLanes[size], most_blocks = kSiteWarps / kWarpsTogether * exec.multiprocessors();
      TeamPlan plan{size, kLanes[size], std::min((most.count + teams - 1) / teams, most_blocks), most,
                    SiteRoom<double>::size(most)};
      const std::size_t bytes = teams * plan.doubles * sizeof(double);
      const bool is_shared = bytes <= kMostSharedBytes;
      if (is_shared) allow_shared_bytes(listed_sites_kernel<true>, bytes);
      if (!is_shared) plan.blocks = std::clamp(static_cast<int>(kMostGlobalBytes / bytes), 1, plan.blocks);
      const std::size_t rooms = std::size_t{1} * plan.blocks * teams;
      Array<double, CudaExec> space(exec, is_shared ? 0 : rooms * plan.doubles);
      Array<Touches, CudaExec> touches(exec, has_obstacles ? rooms * most.valence : 0);
      plan.space = space.data();
      plan.touches = touches.data();
      launches_.push_back({plan, is_shared ? bytes : 0, std::move(space), std::move(touches)});
    }
  }

  template <int kOrder, bool kFinite>
  void find_elastic_forces(const StepView<CudaExec>& s, ElementId first, ElementId end) {
    exec_.launch("element_forces", elastic_forces_kernel<kOrder, kFinite>,
                 {(end - first + kElementThreads - 1) / kElementThreads, kElementThreads},
                 ElasticForces<kOrder, kFinite, CudaExec>{s, first}, end);
  }

  void advance_plain_sites(const StepView<CudaExec>& s) {
    if (!s.nodes.force.empty()) {
      exec_.for_each("plain_sites", s.mesh.own.sites, AdvancePlainSites<false, CudaExec>{s});
      return;
    }
    exec_.launch("plain_sites", plain_sites_kernel,
                 {(s.mesh.own.sites + kSitesInBlock - 1) / kSitesInBlock, 3 * kSitesInBlock}, s);
  }

  /// Each launch lasts as long as its slowest site, so they run side by side, with the largest sites first.
  void advance_listed_sites(const StepView<CudaExec>& s) {
    LaunchStart start = LaunchStart::kAfter;
    for (const SiteLaunch& launch : launches_) {
      exec_.launch("listed_sites", launch.shared_bytes > 0 ? listed_sites_kernel<true> : listed_sites_kernel<false>,
                   {launch.plan.blocks, kSiteThreads, launch.shared_bytes}, s, launch.plan,
                   std::exchange(start, LaunchStart::kBeside));
    }
  }

 private:
  struct SiteLaunch {
    TeamPlan plan;
    std::size_t shared_bytes;  // of a block
    Array<double, CudaExec> space;
    Array<Touches, CudaExec> touches;
  };

  CudaExec& exec_;
  std::vector<SiteLaunch> launches_;
};

}  // namespace cleave::solids
