#pragma once

#include "kernels/schedules/tile_staging.cuh"

// The end of a tile's block: a thread for each site adds its slots in color order, and moves it if it is plain.
namespace cleave {

/// One site's slots. Sites are sorted by falling valence, so the diagonals say how many each has.
class SiteSlots {
 public:
  __device__ __forceinline__ SiteSlots(const StepView<CudaExec>& s, const TileMemory& memory, const TileHeader& header,
                                       int place)
      : s_(s), memory_(memory), header_(header), place_(place) {}

  /// Stores the force on each fan of a split site. Of a whole one, it returns it.
  __device__ __forceinline__ Vec2 sum(bool is_split) const {
    if (!has(2)) return sum_in_registers<2>(is_split);
    if (!has(kMostInRegisters)) return sum_in_registers<kMostInRegisters>(is_split);
    int valence = kMostInRegisters + 1;
    while (has(valence)) ++valence;
    Vec2 force{0, 0};
    if (is_split) {
      const Star star = star_of(valence);
      store_fan_forces(s_, star, leaders_of(star), place_, memory_.slots, header_.tile.diagonal);
    } else {
#pragma unroll 1
      for (int rank = 0; rank < valence; ++rank) force += memory_.slots[slot(rank)];
    }
    return force;
  }

 private:
  static constexpr int kMostInRegisters = 8;

  [[nodiscard]] __device__ __forceinline__ int slot(int rank) const { return header_.tile.diagonal[rank] + place_; }
  [[nodiscard]] __device__ __forceinline__ bool has(int rank) const {
    return slot(rank) < header_.tile.diagonal[rank + 1];
  }

  [[nodiscard]] __device__ __forceinline__ Star star_of(int valence) const {
    const auto& diagonal = header_.tile.diagonal;
    const std::int32_t first = header_.traits.first_incidence + place_ * valence + diagonal.back() - diagonal[valence];
    return Star::between({first, 0}, {first + valence, 0}, header_.tile.first_site + place_, s_.mesh.site_count);
  }

  [[nodiscard]] __device__ __forceinline__ const Rank* leaders_of(const Star& star) const {
    return memory_.leaders + (star.first_incidence - (header_.traits.first_incidence & ~1));
  }

  /// No load waits for another. A sum that starts from zero is never minus zero, so adding zeros changes no bit of it.
  template <int kMost>
  __device__ __forceinline__ Vec2 sum_in_registers(bool is_split) const {
    Vec2 forces[kMost];
    int valence = 0;
    CLEAVE_UNROLL
    for (int rank = 0; rank < kMost; ++rank) {
      forces[rank] = has(rank) ? memory_.slots[slot(rank)] : Vec2{0, 0};
      valence += has(rank) ? 1 : 0;
    }
    Vec2 whole{0, 0};
    if (!is_split) {
      CLEAVE_UNROLL
      for (const Vec2& force : forces) whole += force;
      return whole;
    }
    const Star star = star_of(valence);
    int leaders[kMost];
    CLEAVE_UNROLL
    for (int rank = 0; rank < kMost; ++rank) leaders[rank] = rank < valence ? leaders_of(star)[rank] : kNone;
    CLEAVE_UNROLL
    for (int top = 0; top < kMost; ++top) {
      Vec2 fan = Vec2{0, 0} + forces[top];
      CLEAVE_UNROLL
      for (int rank = top + 1; rank < kMost; ++rank) {
        if (leaders[rank] == top) fan += forces[rank];
      }
      if (leaders[top] == top) s_.nodes.force[star.node(top)] = fan;
    }
    return whole;
  }

  const StepView<CudaExec>& s_;
  const TileMemory& memory_;
  const TileHeader& header_;
  int place_;
};

/// `own_kinds` has a byte for each of this thread's sites.
__device__ __forceinline__ void sum_slots_and_move(const StepView<CudaExec>& s, const TileMemory& memory,
                                                   const TileHeader& header, int own_kinds) {
#pragma unroll 1
  for (int place = static_cast<int>(threadIdx.x); place < header.tile.sites; place += kTileElements, own_kinds >>= 8) {
    const SiteId site = header.tile.first_site + place;
    const bool is_split = (own_kinds & kSplitSite) != 0;
    const Vec2 force = SiteSlots(s, memory, header, place).sum(is_split);
    if (is_split) continue;
    if ((own_kinds & kDrivenSite) != 0 || s.clock.measuring) {
      s.nodes.force[site] = force;
    } else {
      advance_plain_site<false>(
          s, site, {memory.displacement[place], memory.velocity[place], force, memory.inverse_mass[place]});
    }
  }
}

}  // namespace cleave
