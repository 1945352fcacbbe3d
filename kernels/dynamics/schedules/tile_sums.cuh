#pragma once

#include "kernels/dynamics/schedules/tile_staging.cuh"

// The end of a tile's block. A thread for each element drops its forces into slots. Then a thread for each site adds
// its slots in color order, and moves it if it is plain.
namespace cleave::dynamics {

template <class F>
__device__ __forceinline__ void drop_forces(const TileMemory& memory, const Tile& tile, const TileRecord& record,
                                            const NodalVectors<F::kOrder>& force) {
  // First all the loads, which the stores would otherwise hold up.
  const int sites = tile.sites;
  int entry[F::kNodes];
  CLEAVE_UNROLL
  for (int k = 0; k < F::kNodes; ++k) entry[k] = tile.diagonal[record.slot(k)] + record.place(k);
  CLEAVE_UNROLL
  for (int k = 0; k < F::kNodes; ++k) {
    if (record.place(k) < sites) memory.slot_forces[entry[k]] = force[k];
  }
}

/// One site's slots. Sites are sorted by falling valence, so the diagonals say how many each has.
class SiteForces {
 public:
  __device__ __forceinline__ SiteForces(const StepView<CudaExec>& s, const TileMemory& memory, const TileHeader& header,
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
      store_fan_forces(s_, star, leaders_of(star), place_, memory_.slot_forces, header_.tile.diagonal);
    } else {
#pragma unroll 1
      for (int slot = 0; slot < valence; ++slot) force += memory_.slot_forces[entry(slot)];
    }
    return force;
  }

 private:
  static constexpr int kMostInRegisters = 8;

  [[nodiscard]] __device__ __forceinline__ int entry(int slot) const { return header_.tile.diagonal[slot] + place_; }
  [[nodiscard]] __device__ __forceinline__ bool has(int slot) const {
    return entry(slot) < header_.tile.diagonal[slot + 1];
  }

  [[nodiscard]] __device__ __forceinline__ Star star_of(int valence) const {
    const auto& diagonal = header_.tile.diagonal;
    const std::int32_t first = header_.traits.first_incidence + place_ * valence + diagonal.back() - diagonal[valence];
    return Star::between({first, 0}, {first + valence, 0}, header_.tile.first_site + place_, s_.mesh.site_count);
  }

  [[nodiscard]] __device__ __forceinline__ const Slot* leaders_of(const Star& star) const {
    return memory_.leaders + (star.first_incidence - (header_.traits.first_incidence & ~1));
  }

  /// No load waits for another. A sum that starts from zero is never minus zero, so adding zeros changes no bit of it.
  template <int kMost>
  __device__ __forceinline__ Vec2 sum_in_registers(bool is_split) const {
    Vec2 forces[kMost];
    int valence = 0;
    CLEAVE_UNROLL
    for (int slot = 0; slot < kMost; ++slot) {
      forces[slot] = has(slot) ? memory_.slot_forces[entry(slot)] : Vec2{0, 0};
      valence += has(slot) ? 1 : 0;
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
    for (int slot = 0; slot < kMost; ++slot) leaders[slot] = slot < valence ? leaders_of(star)[slot] : kNone;
    CLEAVE_UNROLL
    for (int top = 0; top < kMost; ++top) {
      Vec2 fan = Vec2{0, 0} + forces[top];
      CLEAVE_UNROLL
      for (int slot = top + 1; slot < kMost; ++slot) {
        if (leaders[slot] == top) fan += forces[slot];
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

/// `own_kinds` has a byte for each of this thread's sites. All the block's threads call this.
template <bool kMeasure>
__device__ __forceinline__ void sum_slots_and_move(const StepView<CudaExec>& s, const TileMemory& memory,
                                                   const TileHeader& header, int own_kinds) {
  ThreadSums<kMeasure ? std::tuple_size_v<PlainTerms> : 0> sums;
#pragma unroll 1
  for (int place = static_cast<int>(threadIdx.x); place < header.tile.sites; place += kTileElements, own_kinds >>= 8) {
    const SiteId site = header.tile.first_site + place;
    const bool is_split = (own_kinds & kSplitSite) != 0;
    const Vec2 force = SiteForces(s, memory, header, place).sum(is_split);
    if (is_split) continue;
    if ((own_kinds & kDrivenSite) != 0) {
      s.nodes.force[site] = force;
    } else {
      sums.add(advance_plain_site<kMeasure>(
          s, site, {memory.displacement[place], memory.velocity[place], force, memory.inverse_mass[place]}));
    }
  }
  sums.template add_block_to<kTileElements>(s.ledger + kKineticSum);
}

}  // namespace cleave::dynamics
