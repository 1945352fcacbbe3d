#pragma once

#include "kernels/step/cohesive_step.hpp"
#include "topology/exec/warp.cuh"

// The Gauss-Seidel sweeps of several sites in one warp, with a point in each lane and the copies' velocities in shared
// memory. All the points of a turn are visited at once.
namespace cleave {

/// Whether a point follows the linear law with one strength and no friction, as most do.
__device__ __forceinline__ bool is_simple(const CohesivePoint& point) {
  if (point.friction > 0) return false;
  return point.law == kNone || (point.law == kLinearKind && point.resistance.get(LinearLaw{}).shear_weight == 1);
}

/// What a point's lane knows of its site.
struct SweepPlace {
  unsigned points;  // the lanes that hold the site's points
  int turn;         // kNone in a lane with no point
  Vec2* a;          // the velocities of its copies
  Vec2* b;
};

/// As SiteUpdate::order_points gives it, for a site whose lanes begin at `first`.
__device__ __forceinline__ int turn_of(const CohesivePoint& point, bool has_point, int first) {
  // A word has a bit for each copy, and above those one for each turn.
  constexpr unsigned kFirstTurn = 1U << kTileValence;
  const unsigned copies = has_point ? 1U << point.a | 1U << point.b : 0;
  const int earlier_lanes = has_point ? warp::lane() - first : 0;
  unsigned taken = 0;
  warp::count_up_to(earlier_lanes, [&](int k) {
    const unsigned first_free = ~taken & (taken + kFirstTurn);
    const unsigned other = warp::from_lane(copies | first_free, first + k);
    if ((other & (k < earlier_lanes ? copies : 0)) != 0) taken |= other & ~(kFirstTurn - 1);
  });
  return has_point ? first_free_turn(taken / kFirstTurn) : kNone;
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

/// One lane's part in the sweeps of a warp. A point that has failed must have a resistance of zeros.
class WarpSweeps {
 public:
  __device__ __forceinline__ WarpSweeps(CohesivePoint& point, const Copy& a, const Copy& b, const SweepPlace& place,
                                        double dt)
      : point_(point), a_(a), b_(b), place_(place), dt_(dt), unsettled_(warp::ballot(place.turn != kNone)) {}

  /// Returns how many sweeps this lane's site took, with those that were undone.
  __device__ __forceinline__ int settle() {
    const bool simple = is_simple(point_);
    const unsigned three_turns = warp::ballot((warp::ballot(place_.turn == kTurns - 1) & place_.points) != 0);
    while (goes_on(warp::kAll)) {
      bool rests = warp::ballot(is_active() && (!simple || point_.softening != 0)) == 0;
      if (rests && goes_on(three_turns)) rests = sweep_at_rest<kTurns>(three_turns);
      if (rests && goes_on(warp::kAll)) rests = sweep_at_rest<kTurns - 1>(warp::kAll);
      if (!rests) sweep_once(goes_on(three_turns) ? kTurns : kTurns - 1);
    }
    return own_sweeps_;
  }

 private:
  [[nodiscard]] __device__ __forceinline__ bool goes_on(unsigned lanes) const {
    return (unsettled_ & lanes) != 0 && sweeps_ < kMostSweeps;
  }
  [[nodiscard]] __device__ __forceinline__ bool is_active() const {
    return place_.turn != kNone && (unsettled_ & place_.points) != 0;
  }

  __device__ __forceinline__ void count_sweep(bool notable) {
    const bool one_visit_is_exact = (place_.points & (place_.points - 1)) == 0;
    own_sweeps_ += (unsettled_ & place_.points) != 0 ? 1 : 0;
    unsettled_ = warp::ballot(notable & !one_visit_is_exact);
    ++sweeps_;
  }

  __device__ __forceinline__ void sweep_once(int turns) {
    bool notable = false;
#pragma unroll 1
    for (int turn = 0; turn < turns; ++turn) {
      if (is_active() && turn == place_.turn) {
        a_.velocity = *place_.a;
        b_.velocity = *place_.b;
        notable = relax_point(point_, a_, b_, dt_);
        store_if(true, a_, b_);
      }
      __syncwarp();
    }
    count_sweep(notable);
  }

  /// Sweeps simple points until `lanes` have settled, on the guess that none softens, which mostly holds. False if it
  /// has undone a sweep in which one does.
  ///
  /// A branch costs a lone warp a third of a visit. So every lane computes in every turn, from the velocities that it
  /// last found in its own. After the last turn each thus holds its own answer, and the guess is checked once.
  template <int kTurnCount>
  __device__ __forceinline__ bool sweep_at_rest(unsigned lanes) {
    const LinearLaw::Resistance resistance = point_.resistance.get(LinearLaw{});
    FacetVector old_traction;
    unsigned old_unsettled;
    bool rests;
    do {
      const bool active = is_active();
      CohesivePoint trial;
      FacetVector free;
      Correction correction;
      CLEAVE_UNROLL
      for (int turn = 0; turn < kTurnCount; ++turn) {
        load_shared_if(turn == place_.turn, place_.a, a_.velocity);
        load_shared_if(turn == place_.turn, place_.b, b_.velocity);
        trial = point_;
        trial.friction = 0;
        free = free_jump(trial, b_.velocity - a_.velocity, dt_);
        correction = answer_jump(trial, free, LinearLaw::rest_secants(resistance));
        Copy a = a_;
        Copy b = b_;
        a.push(correction.force);
        b.push(-correction.force);
        store_if(active & (turn == place_.turn), a, b);
        __syncwarp();
      }
      old_traction = point_.traction;
      old_unsettled = unsettled_;
      if (active) point_.traction = trial.traction;
      rests = warp::ballot(active & (point_.law != kNone) & !LinearLaw::is_within_reach(resistance, free)) == 0;
      count_sweep(active & correction.notable);
    } while (rests & goes_on(lanes));
    if (rests) return true;

    point_.traction = old_traction;
    unsettled_ = old_unsettled;
    --sweeps_;
#pragma unroll 1
    for (int turn = kTurnCount - 1; turn >= 0; --turn) {
      store_if(is_active() && turn == place_.turn, a_, b_);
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
  const SweepPlace& place_;
  double dt_;
  unsigned unsettled_;  // a site goes on while any of its points' lanes is here
  int sweeps_ = 0;
  int own_sweeps_ = 0;
};

}  // namespace cleave
