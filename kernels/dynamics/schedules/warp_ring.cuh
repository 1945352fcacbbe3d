#pragma once

#include "kernels/dynamics/step/listed_site.hpp"
#include "topology/exec/warp.cuh"

namespace cleave::dynamics {

static_assert(kTileValence <= 8 * sizeof(FanEnds), "a bit for each element of any site that a tile owns");

/// A site that is still whole has one. A lane with no site has one of valence 0.
__device__ __forceinline__ int count_links(const Star& star, FanEnds ends) {
  return min(star.valence, max(__popc(ends), 1));
}

/// What the lanes of a block's rings pass to each other.
struct LaneSpace {
  RingRow<double> rows[kBlockThreads];
  Vec2 terms[kBlockThreads];
};

__device__ __forceinline__ LaneSpace& lane_space() {
  __shared__ LaneSpace space;
  return space;
}

/// A ring with a link in each of several lanes, beside other rings in the same warp. ring_solver.hpp says what its
/// members do.
template <class PointKind, bool kDriven>
class WarpRing {
 public:
  using Point = PointKind;
  static constexpr Points kPoints = Points::kAny;
  static constexpr bool kMayBeDriven = kDriven, kMayTouch = kDriven;

  /// The site has a lane for each of its links, from `first` on, and they are those that list_links would find. The
  /// contacts are apart for the reason that a WholeRing's are.
  __device__ __forceinline__ WarpRing(const CutMeshView<CudaExec>& mesh, const Star& star, FanEnds ends, int first,
                                      CopyContacts& contacts)
      : k_(warp::lane() - first), size_(count_links(star, ends)), contacts_(contacts) {
    const int end = ends == 0 ? 0 : warp::nth_bit<8 * sizeof(FanEnds)>(ends, k_);
    const Spoke spoke = spoke_after(mesh, star, end);
    const auto incidence = [&](int face) {
      return has_link() ? mesh.incidences[star.first_incidence + spoke.slot[face]] : 0;
    };
    link_.places = {LinkPlace{spoke,
                              {incidence(0), incidence(1)},
                              mesh.leaders[star.first_incidence + slot_before(star, end, spoke)],
                              ends != 0 && end < star.spokes}};
    lanes_ = ((1U << size_) - 1) << first;
    next_lane_ = k_ + 1 < size_ ? warp::lane() + 1 : first;
    previous_lane_ = k_ == 0 ? first + size_ - 1 : warp::lane() - 1;
    phase_ = k_ < size_ / 2 * 2 ? k_ % 2 : 2;
    has_third_phase_ = anywhere(phase_ == 2 && has_link() && link_.places[0].has_point && spoke.from() != spoke.to());
  }

  [[nodiscard]] __device__ __forceinline__ bool has_link() const { return k_ < size_; }
  [[nodiscard]] __device__ __forceinline__ bool is_first() const { return k_ == 0; }
  [[nodiscard]] __device__ __forceinline__ int size() const { return size_; }
  __device__ __forceinline__ CopyContacts& contacts(int /*k*/) { return contacts_; }
  static __device__ __forceinline__ RingRow<double>& row(int /*k*/) { return lane_space().rows[threadIdx.x]; }

  __device__ __forceinline__ void solve_rows(bool wanted) const {
    __syncwarp();
    if (wanted && is_first())
      solve_ring([](int k) -> RingRow<double>& { return lane_space().rows[threadIdx.x + k]; }, size_);
    __syncwarp();
  }

  template <class Visit>
  __device__ __forceinline__ void each(const Visit& visit) {
    visit(link_, k_);
  }
  template <class Visit>
  __device__ __forceinline__ void each_point(const Visit& visit) {
    visit(link_, k_);
  }
  template <class Visit>
  __device__ __forceinline__ void in_phases(const Visit& visit) {
    if constexpr (kDriven) {
      // Such rings are few, so their code is kept short.
#pragma unroll 1
      for (int phase = 0; phase < (has_third_phase_ ? 3 : 2); ++phase) visit(link_, k_, phase == phase_);
    } else {
      visit(link_, k_, phase_ == 0);
      visit(link_, k_, phase_ == 1);
      if (has_third_phase_) visit(link_, k_, phase_ == 2);
    }
  }
  template <class Visit>
  __device__ __forceinline__ void at_copy(Slot leader, const Visit& visit) {
    if (has_link() && link_.places[0].leader == leader) visit(link_);
  }
  template <class Read>
  __device__ __forceinline__ auto next(int /*k*/, const Read& read) const {
    return warp::from_lane(read(link_), next_lane_);
  }
  template <class Read>
  __device__ __forceinline__ auto previous(int /*k*/, const Read& read) const {
    return warp::from_lane(read(link_), previous_lane_);
  }

  [[nodiscard]] __device__ __forceinline__ bool any(bool mask) const { return (warp::ballot(mask) & lanes_) != 0; }
  static __device__ __forceinline__ bool anywhere(bool mask) { return __any_sync(warp::kAll, mask) != 0; }
  static __device__ __forceinline__ void rejoin() { __syncwarp(); }

  [[nodiscard]] __device__ __forceinline__ Vec2 total(Vec2 numbers) const {
    Vec2* const terms = lane_space().terms;
    terms[threadIdx.x] = numbers;
    __syncwarp();
    Vec2 sum = numbers;
    const int count = is_first() ? size_ : 0;
#pragma unroll 2
    for (int k = 1; k < count; ++k) sum += terms[threadIdx.x + k];
    __syncwarp();
    return sum;
  }

 private:
  Link<Point> link_;
  int k_, size_;
  unsigned lanes_;
  int next_lane_, previous_lane_, phase_;
  bool has_third_phase_;
  CopyContacts& contacts_;
};

}  // namespace cleave::dynamics
