#pragma once

#include <cuda_pipeline_primitives.h>

#include "kernels/dynamics/schedules/tile_work.hpp"
#include "topology/exec/cuda.cuh"

// How a block brings in its tile: its shared memory, and the loads that fill it.
namespace cleave::dynamics {

struct TileMemory {
  Vec2* displacement;  // of the sites, then the halo
  Vec2* velocity;
  Vec2* slot_forces;
  double* inverse_mass;
  Slot* leaders;  // of the sites' incidences, from an even one on

  __device__ TileMemory(Vec2* base, const TilesView<CudaExec>& tiles)
      : displacement(base),
        velocity(displacement + tiles.most_places),
        slot_forces(velocity + tiles.most_sites),
        inverse_mass(reinterpret_cast<double*>(slot_forces + tiles.most_slots)),
        leaders(reinterpret_cast<Slot*>(inverse_mass + tiles.most_sites)) {}

  static std::size_t bytes(const TilesView<CudaExec>& tiles) {
    return sizeof(Vec2) * (tiles.most_places + tiles.most_sites + tiles.most_slots) +
           sizeof(double) * tiles.most_sites + sizeof(Slot) * (tiles.most_slots + 2);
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
__device__ __forceinline__ int stage_halo(const StepView<CudaExec>& s, Vec2* to, const SiteId* sites, int count,
                                          SiteId own_site) {
  const int thread = static_cast<int>(threadIdx.x);
  int kinds = 0;
#pragma unroll 1
  for (int k = thread; k < count; k += kTileElements) {
    if (k != thread) own_site = sites[k];
    copy_to_shared(to[k], s.nodes.displacement[own_site]);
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

/// In tiles: about 3 us of work on an H200, and a quarter of its L2 cache.
inline constexpr int kPrefetchDistance = 300;

/// A tile's loads wait on each other, header to ids to values, and a block can hide few trips to memory. So one warp
/// asks the L2 cache for what a later tile will read, a lane for each array.
__device__ __forceinline__ void prefetch_tile([[maybe_unused]] const StepView<CudaExec>& s,
                                              [[maybe_unused]] const TilesView<CudaExec>& tiles,
                                              [[maybe_unused]] int index, [[maybe_unused]] bool with_motion,
                                              [[maybe_unused]] int lane) {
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
  offer(4, &tiles.list[index + kPrefetchDistance], index + kPrefetchDistance < tiles.count ? 1 : 0);
  offer(5, &s.elements.shapes[tile.first_element], tile.elements);
  offer(6, &s.nodes.displacement[tile.first_site], tile.sites);
  offer(7, &s.nodes.velocity[tile.first_site], with_motion ? tile.sites : 0);
  offer(8, &s.nodes.inverse_mass[tile.first_site], with_motion ? tile.sites : 0);
  offer(9, &tiles.traits[index], 1);
  // In whole 16-byte pieces, none past the end.
  const int skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(first) % 16);
  bytes = (bytes + skew) / 16 * 16;
  if (bytes > 0) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first - skew), "r"(bytes));
#endif
}

}  // namespace cleave::dynamics
