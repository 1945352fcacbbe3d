#pragma once

#include <cuda_pipeline_primitives.h>

#include "kernels/dynamics/schedules/tile_work.hpp"
#include "topology/exec/cuda.cuh"

// How a block brings in its tile: its shared memory, and the loads that fill it.
namespace cleave::dynamics {

/// How a kernel wants its tile staged.
struct TileNeeds {
  bool all_velocities;    // and not only those of the plain sites that it owns
  bool rim_nodes;         // and not only those of its home elements
  int prefetch_distance;  // in tiles; 0 if it prefetches for itself
  int scratch;            // how many Vec2 it keeps in the place of the slots, until it drops the forces
};

/// The shared memory that the launch has asked for.
__device__ __forceinline__ Vec2* tile_space() {
  extern __shared__ Vec2 shared[];
  return shared;
}

struct TileMemory {
  Vec2* displacement;  // of the sites, then the halo
  Vec2* velocity;
  Vec2* slot_forces;
  double* inverse_mass;
  Slot* leaders;  // of the sites' incidences, from an even one on

  __device__ TileMemory(Vec2* base, const TilesView<CudaExec>& tiles, TileNeeds needs)
      : displacement(base),
        velocity(displacement + tiles.most_places),
        slot_forces(velocity + velocities(tiles, needs)),
        inverse_mass(reinterpret_cast<double*>(slot_forces + slots(tiles, needs))),
        leaders(reinterpret_cast<Slot*>(inverse_mass + tiles.most_sites)) {}

  static std::size_t bytes(const TilesView<CudaExec>& tiles, TileNeeds needs) {
    return sizeof(Vec2) * (tiles.most_places + velocities(tiles, needs) + slots(tiles, needs)) +
           sizeof(double) * tiles.most_sites + sizeof(Slot) * (tiles.most_slots + 2);
  }

 private:
  static CLEAVE_HD int slots(const TilesView<CudaExec>& tiles, TileNeeds needs) {
    return needs.scratch > 0 && needs.scratch > tiles.most_slots ? needs.scratch : tiles.most_slots;
  }
  static CLEAVE_HD int velocities(const TilesView<CudaExec>& tiles, TileNeeds needs) {
    return needs.all_velocities ? tiles.most_places : tiles.most_sites;
  }
};

struct TileHeader {
  Tile tile;
  TileTraits traits;
};

template <class T>
__device__ __forceinline__ void copy_to_shared(T& to, const T& from) {
  __pipeline_memcpy_async(&to, &from, sizeof(T));
}

/// Sixteen bytes in each of the block's first threads.
template <class T>
__device__ __forceinline__ void copy_to_shared_together(T& to, const T& from) {
  if (threadIdx.x >= sizeof(T) / sizeof(Vec2)) return;
  copy_to_shared(reinterpret_cast<Vec2*>(&to)[threadIdx.x], reinterpret_cast<const Vec2*>(&from)[threadIdx.x]);
}

/// The compiler would put off a plain load until its value is used, after the wait for all the others.
__device__ __forceinline__ int load_now(const std::uint8_t& value) {
  int loaded = 0;
  asm volatile("ld.relaxed.cta.global.u8 %0, [%1];" : "=r"(loaded) : "l"(__cvta_generic_to_global(&value)) : "memory");
  return loaded;
}

/// A TileRecord in three registers. The compiler would unpack it into six as soon as it is loaded, and spill them.
struct PackedRecord {
  std::uint32_t words[3];

  /// What is read of the result is unpacked no sooner than here.
  [[nodiscard]] __device__ __forceinline__ TileRecord unpack() {
    asm volatile("" : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]));
    TileRecord record;
    std::memcpy(&record, words, sizeof record);
    return record;
  }
};

template <class F>
__device__ __forceinline__ std::array<NodeId, F::kNodes> nodes_of(const StepView<CudaExec>& s, ElementId element) {
  std::array<NodeId, F::kNodes> nodes;
  const NodeId* first = &s.mesh.element_to_nodes[F::kNodes * element];
  std::memcpy(&nodes, __builtin_assume_aligned(first, F::kOrder * sizeof(NodeId)), sizeof nodes);
  return nodes;
}

/// What only a plain site needs.
__device__ __forceinline__ void stage_motion(const StepView<CudaExec>& s, const TileMemory& memory, SiteId first_site,
                                             int place) {
  copy_to_shared(memory.velocity[place], s.nodes.velocity[first_site + place]);
  copy_to_shared(memory.inverse_mass[place], s.nodes.inverse_mass[first_site + place]);
}

/// `own_site` is this thread's first of `sites`, loaded earlier. Returns the flags of all that it has staged.
__device__ __forceinline__ int stage_halo(const StepView<CudaExec>& s, const TileMemory& memory, TileNeeds needs,
                                          SiteId first_site, int first_place, const SiteId* sites, int count,
                                          SiteId own_site) {
  const int thread = static_cast<int>(threadIdx.x);
  int kinds = 0;
#pragma unroll 1
  for (int k = thread; k < count; k += kTileElements) {
    if (k != thread) own_site = sites[k];
    if (!needs.rim_nodes && own_site < first_site) continue;  // a home element touches no earlier tile
    copy_to_shared((memory.displacement + first_place)[k], s.nodes.displacement[own_site]);
    if (needs.all_velocities) copy_to_shared((memory.velocity + first_place)[k], s.nodes.velocity[own_site]);
    kinds |= s.sites.kind[own_site];
  }
  return kinds;
}

/// The leaders of `count` incidences from `first` on. The caller commits the copies.
__device__ __forceinline__ void stage_leaders(const StepView<CudaExec>& s, const TileMemory& memory, std::int32_t first,
                                              int count) {
  const auto* from = reinterpret_cast<const std::uint32_t*>(&s.mesh.leaders[first - first % 2]);
#pragma unroll 1
  for (int k = static_cast<int>(threadIdx.x); 2 * k < first % 2 + count; k += kTileElements)
    copy_to_shared(reinterpret_cast<std::uint32_t*>(memory.leaders)[k], from[k]);
}

inline constexpr int kFirstSpareLane = 10;

/// A tile's loads wait on each other, header to ids to values, and a block can hide few trips to memory. So one warp
/// asks the L2 cache for what a later tile will read, a lane for each array. It looks `kDistance` tiles ahead, to
/// `index`. `offer_more(tile, offer)` may give work to the lanes from kFirstSpareLane on.
template <int kDistance, class OfferMore>
__device__ __forceinline__ void prefetch_tile([[maybe_unused]] const StepView<CudaExec>& s,
                                              [[maybe_unused]] const TilesView<CudaExec>& tiles,
                                              [[maybe_unused]] int index, [[maybe_unused]] bool with_motion,
                                              [[maybe_unused]] int lane, [[maybe_unused]] const OfferMore& offer_more) {
#if __CUDA_ARCH__ >= 900
  const Tile& tile = tiles.list[index];
  const char* first = nullptr;
  int bytes = 0;
  const auto offer = [&](int for_lane, const auto* values, int count) {
    if (lane != for_lane) return;
    first = reinterpret_cast<const char*>(values);
    bytes = count * static_cast<int>(sizeof *values);
  };
  offer(0, &tiles.records[tile.first_record()], tile.elements + tile.rim);
  offer(1, &tiles.rim[tile.first_rim], tile.rim);
  offer(2, &tiles.halo[tile.first_halo], tile.halo);
  offer(3, &s.sites.kind[tile.first_site], tile.sites);
  offer(4, &tiles.list[index + kDistance], index + kDistance < tiles.count ? 1 : 0);
  offer(5, &s.elements.shapes[tile.first_element], tile.elements);
  offer(6, &s.nodes.displacement[tile.first_site], tile.sites);
  offer(7, &s.nodes.velocity[tile.first_site], with_motion ? tile.sites : 0);
  offer(8, &s.nodes.inverse_mass[tile.first_site], with_motion ? tile.sites : 0);
  offer(9, &tiles.traits[index], 1);
  offer_more(tile, offer);
  // In whole 16-byte pieces, none past the end.
  const int skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(first) % 16);
  bytes = (bytes + skew) / 16 * 16;
  if (bytes > 0) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first - skew), "r"(bytes));
#endif
}

/// Records whether a tile with copies still owns a plain site. All its threads call this.
__device__ __forceinline__ void note_damage(const TilesView<CudaExec>& tiles, const TileHeader& header, int own_kinds) {
  bool owns_plain_site = false;
#pragma unroll 1
  for (int place = static_cast<int>(threadIdx.x); place < header.tile.sites; place += kTileElements, own_kinds >>= 8)
    owns_plain_site |= (own_kinds & 0xff) == kPlainSite;
  const TileDamage damage = __syncthreads_or(owns_plain_site) != 0 ? TileDamage::kCracked : TileDamage::kShattered;
  if (threadIdx.x == 0) tiles.damage[blockIdx.x] = damage;
}

/// What a thread holds of a staged tile.
template <class F>
struct TileThread {
  bool has_element;  // a home element if the thread's number is below their count, and else one of the rim
  ElementId element;
  Shape<double> shape;
  std::array<NodeId, F::kNodes> nodes;  // only if the tile has copies
  bool has_copies;
  PackedRecord record;
  int own_kinds;  // a byte for each of its sites

  /// Its element's values, from `staged`. A node that is a copy is not staged.
  template <class Values>
  __device__ __forceinline__ NodalVectors<F::kOrder> gather(const StepView<CudaExec>& s, const Vec2* staged,
                                                            const Values& values) {
    const TileRecord places = record.unpack();
    NodalVectors<F::kOrder> result;
    CLEAVE_UNROLL
    for (int k = 0; k < F::kNodes; ++k) result[k] = staged[places.place(k)];
    if (!has_copies) return result;
    CLEAVE_UNROLL
    for (int k = 0; k < F::kNodes; ++k) {
      if (nodes[k] >= s.mesh.site_count) result[k] = values[nodes[k]];
    }
    return result;
  }
};

/// Asks for everything at once, with what `stage_more(first_element, home_elements)` adds, and waits for all but the
/// leaders. It also begins the step. All the block's threads call this. If the step is halted, they end here.
template <class F, TileNeeds kNeeds, class StageMore>
__device__ __forceinline__ TileThread<F> stage_tile(const StepView<CudaExec>& s, const TilesView<CudaExec>& tiles,
                                                    const std::int32_t* halt, const TileMemory& memory,
                                                    TileHeader& header, const StageMore& stage_more) {
  constexpr int kSitesPerThread = kBlockTile.sites() / kTileElements;
  const int thread = static_cast<int>(threadIdx.x);
  const Tile& tile = tiles.list[blockIdx.x];
  // Loads go out in the order in which their addresses become known, and none is used before all have gone out.
  const SiteId first_site = tile.first_site;
  const ElementId first_element = tile.first_element;
  const std::int32_t first_rim = tile.first_rim;
  const SiteId* const halo_sites = &tiles.halo[tile.first_halo];
  const int sites = tile.sites;
  const int home = tile.elements;
  const int halo = tile.halo;
  const bool has_element = thread < home + tile.rim;
  // Only the tiles of earlier steps write this, and an older value would just load more.
  const TileDamage damage = tiles.damage[blockIdx.x];
  const bool had_copies = damage != TileDamage::kWhole;
  const bool needs_motion = kNeeds.all_velocities || damage != TileDamage::kShattered;
  copy_to_shared_together(header.tile, tile);
  copy_to_shared_together(header.traits, tiles.traits[blockIdx.x]);

  const ElementId rim_element = has_element && thread >= home ? tiles.rim[first_rim + thread - home] : kNone;
  const SiteId halo_site = thread < halo ? halo_sites[thread] : kNone;
  PackedRecord packed{};
  if (has_element) packed = reinterpret_cast<const PackedRecord&>(tiles.records[first_element + first_rim + thread]);
  const std::int32_t first_incidence = tiles.traits[blockIdx.x].first_incidence;
  const int incidences = tile.diagonal.back();

  await_earlier_launches();
  if (blockIdx.x == 0 && thread == kTileElements - 1 && tiles.begins_step && !is_halted(halt)) begin_step(s);
  int kinds[kSitesPerThread];
  CLEAVE_UNROLL
  for (int k = 0; k < kSitesPerThread; ++k)
    kinds[k] = load_now(s.sites.kind[first_site + std::min(thread + k * kTileElements, sites - 1)]);
  stage_more(first_element, home);
  if (had_copies) stage_leaders(s, memory, first_incidence, incidences);
  CLEAVE_UNROLL
  for (int k = 0; k < kSitesPerThread; ++k) {
    const int place = thread + k * kTileElements;
    if (place >= sites) continue;
    copy_to_shared(memory.displacement[place], s.nodes.displacement[first_site + place]);
    if (needs_motion) stage_motion(s, memory, first_site, place);
  }
  const ElementId element = thread < home ? first_element + thread : rim_element;
  Shape<double> shape{{1, 0}, {0, 1}};  // so that an idle thread does not divide by zero, which is slow
  std::array<NodeId, F::kNodes> nodes{};
  if (has_element) {
    shape = s.elements.shapes[element];
    if (had_copies) nodes = nodes_of<F>(s, element);
  }
  int any_kind = stage_halo(s, memory, kNeeds, first_site, sites, halo_sites, halo, halo_site);
  __pipeline_commit();
  if (kNeeds.prefetch_distance > 0 && thread >= kTileElements - kWarpThreads) {
    const int later = static_cast<int>(blockIdx.x) + kNeeds.prefetch_distance;
    // On the guess that the later tile is as damaged as this one.
    if (later < tiles.count) {
      prefetch_tile<kNeeds.prefetch_distance>(s, tiles, later, needs_motion, thread % kWarpThreads,
                                              [](const Tile& /*tile*/, const auto& /*offer*/) {});
    }
  }
  const bool halts = is_halted(halt);  // asked for with the other loads, and before anything is written
  int own_kinds = 0;                   // a byte each
  CLEAVE_UNROLL
  for (int k = 0; k < kSitesPerThread; ++k) {
    own_kinds |= kinds[k] << 8 * k;
    any_kind |= kinds[k];
  }
  __pipeline_wait_prior(0);
  if (halts) asm volatile("exit;");
  const bool has_copies = __syncthreads_or(any_kind & kSplitSite) != 0;
  if (has_copies) {
    if (!had_copies) {
      stage_leaders(s, memory, header.traits.first_incidence, header.tile.diagonal.back());
      __pipeline_commit();
      if (has_element) nodes = nodes_of<F>(s, element);
    }
    note_damage(tiles, header, own_kinds);
  }
  return {has_element, element, shape, nodes, has_copies, packed, own_kinds};
}

}  // namespace cleave::dynamics
