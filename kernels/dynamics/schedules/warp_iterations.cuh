#pragma once

#include "kernels/dynamics/step/cohesive_step.hpp"
#include "topology/exec/warp.cuh"

// The Gauss-Seidel iterations of several sites in one warp, with a point in each lane and the copies' velocities in
// shared memory. All the points of a phase are visited at once.
namespace cleave::dynamics {

/// Whether a point follows the linear law with one strength and no friction, as most do.
__device__ __forceinline__ bool is_simple(const CohesivePoint& point) {
  if (point.friction > 0) return false;
  return point.law == kNone || (point.law == kLinearKind && point.constants.get(LinearLaw{}).shear_weight == 1);
}

/// What a point's lane knows of its site.
struct IterationPlace {
  unsigned points;  // the lanes that hold the site's points
  int phase;        // kNone in a lane with no point
  Vec2* a;          // the velocities of its copies
  Vec2* b;
  bool one_visit_is_exact;
};

/// As SiteUpdate::order_points gives it, for a site whose lanes begin at `first`.
__device__ __forceinline__ int phase_of(const CohesivePoint& point, bool has_point, int first) {
  // A word has a bit for each copy, and above those one for each phase.
  constexpr unsigned kFirstPhase = 1U << kTileValence;
  const unsigned copies = has_point ? 1U << point.a | 1U << point.b : 0;
  const int earlier_lanes = has_point ? warp::lane() - first : 0;
  unsigned taken = 0;
  warp::count_up_to(earlier_lanes, [&](int k) {
    const unsigned first_free = ~taken & (taken + kFirstPhase);
    const unsigned other = warp::from_lane(copies | first_free, first + k);
    if ((other & (k < earlier_lanes ? copies : 0)) != 0) taken |= other & ~(kFirstPhase - 1);
  });
  return has_point ? first_free_phase(taken / kFirstPhase) : kNone;
}

// Written as an `if`, these two would let the compiler branch around the whole visit.

__device__ __forceinline__ void load_shared_if(bool wanted, const Vec2* from, Vec2& value) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %3, 0; @p ld.shared.v2.f64 {%0, %1}, [%2]; }"
               : "+d"(value.x), "+d"(value.y)
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(from))), "r"(static_cast<int>(wanted))
               : "memory");
}

__device__ __forceinline__ void store_shared_if(bool wanted, Vec2* to, Vec2 value) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %3, 0; @p st.shared.v2.f64 [%2], {%0, %1}; }"
               :
               : "d"(value.x), "d"(value.y), "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))),
                 "r"(static_cast<int>(wanted))
               : "memory");
}

/// One lane's part in the iterations of a warp. A point that has failed must have constants of zero.
class WarpIterations {
 public:
  __device__ __forceinline__ WarpIterations(CohesivePoint& point, const Copy& a, const Copy& b,
                                            const IterationPlace& place, double dt)
      : point_(point), a_(a), b_(b), place_(place), dt_(dt), unsettled_(warp::ballot(place.phase != kNone)) {}

  /// Of this lane's site.
  struct Outcome {
    int iterations;  // with those that were undone
    bool is_settled;
  };

  __device__ __forceinline__ Outcome settle() {
    const bool simple = is_simple(point_);
    const unsigned three_phases = warp::ballot((warp::ballot(place_.phase == kPhases - 1) & place_.points) != 0);
    while (goes_on(warp::kAll)) {
      bool rests = warp::ballot(is_active() && (!simple || point_.softening != 0)) == 0;
      if (rests && goes_on(three_phases)) rests = iterate_without_softening<kPhases>(three_phases);
      if (rests && goes_on(warp::kAll)) rests = iterate_without_softening<kPhases - 1>(warp::kAll);
      if (!rests) iterate_once(goes_on(three_phases) ? kPhases : kPhases - 1);
    }
    return {own_iterations_, (unsettled_ & place_.points) == 0};
  }

 private:
  [[nodiscard]] __device__ __forceinline__ bool goes_on(unsigned lanes) const {
    return (unsettled_ & lanes) != 0 && iterations_ < kMostIterations;
  }
  [[nodiscard]] __device__ __forceinline__ bool is_active() const {
    return place_.phase != kNone && (unsettled_ & place_.points) != 0;
  }

  __device__ __forceinline__ void count_iteration(bool notable) {
    own_iterations_ += (unsettled_ & place_.points) != 0 ? 1 : 0;
    unsettled_ = warp::ballot(notable & !place_.one_visit_is_exact);
    ++iterations_;
  }

  __device__ __forceinline__ void iterate_once(int phases) {
    bool notable = false;
#pragma unroll 1
    for (int phase = 0; phase < phases; ++phase) {
      if (is_active() && phase == place_.phase) {
        a_.velocity = *place_.a;
        b_.velocity = *place_.b;
        notable = relax_point(point_, a_, b_, dt_);
        store_if(true, a_, b_);
      }
      __syncwarp();
    }
    count_iteration(notable);
  }

  /// Iterates until `lanes` have settled, assuming that no point softens, which mostly holds and needs no branches. If
  /// one does, this undoes that iteration and returns false, so that it can be repeated with the full law.
  ///
  /// A branch costs a lone warp a third of a visit. So every lane computes in every phase, from the velocities that it
  /// last found in its own. After the last phase each thus holds its own answer, and the guess is checked once.
  template <int kPhaseCount>
  __device__ __forceinline__ bool iterate_without_softening(unsigned lanes) {
    const LinearLaw::StepConstants constants = point_.constants.get(LinearLaw{});
    FacetVector old_traction;
    unsigned old_unsettled;
    bool rests;
    do {
      const bool active = is_active();
      CohesivePoint trial;
      FacetVector free;
      Correction correction;
      CLEAVE_UNROLL
      for (int phase = 0; phase < kPhaseCount; ++phase) {
        load_shared_if(phase == place_.phase, place_.a, a_.velocity);
        load_shared_if(phase == place_.phase, place_.b, b_.velocity);
        trial = point_;
        trial.friction = 0;
        free = free_jump(trial, b_.velocity - a_.velocity, dt_);
        correction = update_traction(trial, free, LinearLaw::rest_secants(constants));
        Copy a = a_;
        Copy b = b_;
        a.push(correction.force);
        b.push(-correction.force);
        store_if(active & (phase == place_.phase), a, b);
        __syncwarp();
      }
      old_traction = point_.traction;
      old_unsettled = unsettled_;
      if (active) point_.traction = trial.traction;
      rests = warp::ballot(active & (point_.law != kNone) & !LinearLaw::is_within_reach(constants, free)) == 0;
      count_iteration(active & correction.notable);
    } while (rests & goes_on(lanes));
    if (rests) return true;

    point_.traction = old_traction;
    unsettled_ = old_unsettled;
    --iterations_;
#pragma unroll 1
    for (int phase = kPhaseCount - 1; phase >= 0; --phase) {
      store_if(is_active() && phase == place_.phase, a_, b_);
      __syncwarp();
    }
    return false;
  }

  __device__ __forceinline__ void store_if(bool wanted, const Copy& a, const Copy& b) const {
    store_shared_if(wanted, place_.a, a.velocity);
    store_shared_if(wanted, place_.b, b.velocity);
  }

  CohesivePoint& point_;
  Copy a_, b_;
  const IterationPlace& place_;
  double dt_;
  unsigned unsettled_;  // a site goes on while any of its points' lanes is here
  int iterations_ = 0;
  int own_iterations_ = 0;
};

}  // namespace cleave::dynamics
