#pragma once

#include "kernels/dynamics/schedules/tile_sums.cuh"
#include "kernels/dynamics/step/gather.hpp"

// One tile in one block. Everything the tile needs is asked for at once. A thread for each element then drops its
// forces into slots, and after a barrier a thread for each site adds them in color order and moves the node. It must
// match colored::AddForces and AdvancePlainSites bit for bit.
namespace cleave::dynamics {

template <class F>
__device__ __forceinline__ auto heat_of([[maybe_unused]] const StepView<CudaExec>& s,
                                        [[maybe_unused]] ElementId element) {
  if constexpr (F::kHeated) {
    return s.elements.thermal_strain(element);
  } else {
    return Unheated{};
  }
}

/// A node of `nodes` that is a copy is not staged.
template <class F>
__device__ __forceinline__ NodalVectors<F::kOrder> displacements(const StepView<CudaExec>& s, const TileMemory& memory,
                                                                 const TileRecord& record,
                                                                 const std::array<NodeId, F::kNodes>& nodes) {
  NodalVectors<F::kOrder> u;
  CLEAVE_UNROLL
  for (int k = 0; k < F::kNodes; ++k) {
    u[k] = memory.displacement[record.place(k)];
    if (nodes[k] >= s.mesh.site_count) u[k] = s.nodes.displacement[nodes[k]];
  }
  return u;
}

template <class F>
__device__ __forceinline__ TriangleForces<F::kOrder> element_forces(const StepView<CudaExec>& s,
                                                                    [[maybe_unused]] const TileTraits& traits,
                                                                    ElementId element, const Shape<double>& shape,
                                                                    [[maybe_unused]] const NodalVectors<F::kOrder>& u) {
  if constexpr (F::kStressed) {
    return stress_forces<F::kOrder>(shape, s.elements.thickness,
                                    [&](int side) { return stored_stress(s, F::kOrder, element, side); });
  } else if constexpr (F::kOrthotropic) {
    return triangle_forces<F::kOrder, F::kFinite>(shape, s.elements.plane_stiffness(element), s.elements.thickness, u);
  } else {
    const Lame<double> lame = traits.is_uniform ? traits.lame : s.elements.lame(element);
    return triangle_forces<F::kOrder, F::kFinite>(shape, lame, s.elements.thickness, u, heat_of<F>(s, element));
  }
}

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

/// Records whether a tile with copies still owns a plain site. All its threads call this.
__device__ __forceinline__ void note_damage(const TilesView<CudaExec>& tiles, const TileHeader& header, int own_kinds) {
  bool owns_plain_site = false;
#pragma unroll 1
  for (int place = static_cast<int>(threadIdx.x); place < header.tile.sites; place += kTileElements, own_kinds >>= 8)
    owns_plain_site |= (own_kinds & 0xff) == kPlainSite;
  const TileDamage damage = __syncthreads_or(owns_plain_site) != 0 ? TileDamage::kCracked : TileDamage::kShattered;
  if (threadIdx.x == 0) tiles.damage[blockIdx.x] = damage;
}

template <class F, bool kMeasure>
__global__ __launch_bounds__(kTileElements,
                             4) void tile_forces_kernel(const __grid_constant__ StepView<CudaExec> s,
                                                        const __grid_constant__ TilesView<CudaExec> tiles,
                                                        const std::int32_t* halt) {
  constexpr int kSitesPerThread = kBlockTile.sites() / kTileElements;
  extern __shared__ Vec2 shared[];
  __shared__ TileHeader header;
  const TileMemory memory(shared, tiles);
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
  const bool had_plain_sites = damage != TileDamage::kShattered;
  copy_to_shared_together(header.tile, tile);
  copy_to_shared_together(header.traits, tiles.traits[blockIdx.x]);

  const ElementId rim_element = has_element && thread >= home ? tiles.rim[first_rim + thread - home] : kNone;
  const SiteId halo_site = thread < halo ? halo_sites[thread] : kNone;
  PackedRecord packed{};
  if (has_element) packed = reinterpret_cast<const PackedRecord&>(tiles.records[first_element + first_rim + thread]);
  const std::int32_t first_incidence = tiles.traits[blockIdx.x].first_incidence;
  const int incidences = tile.diagonal.back();

  await_earlier_launches();
  if (blockIdx.x == 0 && thread == kTileElements - 1 && !is_halted(halt)) begin_step(s);
  if (had_copies) stage_leaders(s, memory, first_incidence, incidences);
  int kinds[kSitesPerThread];
  CLEAVE_UNROLL
  for (int k = 0; k < kSitesPerThread; ++k) {
    const int place = thread + k * kTileElements;
    kinds[k] = 0;
    if (place >= sites) continue;
    copy_to_shared(memory.displacement[place], s.nodes.displacement[first_site + place]);
    if (had_plain_sites) stage_motion(s, memory, first_site, place);
    kinds[k] = s.sites.kind[first_site + place];
  }
  const ElementId element = thread < home ? first_element + thread : rim_element;
  Shape<double> shape{};
  std::array<NodeId, F::kNodes> nodes{};
  if (has_element) {
    shape = s.elements.shapes[element];
    if (had_copies) nodes = nodes_of<F>(s, element);
  }
  int any_kind = stage_halo(s, memory.displacement + sites, halo_sites, halo, halo_site);
  __pipeline_commit();
  if (thread >= kTileElements - kWarpThreads) {
    const int later = static_cast<int>(blockIdx.x) + kPrefetchDistance;
    // On the guess that the later tile is as damaged as this one.
    if (later < tiles.count) prefetch_tile(s, tiles, later, had_plain_sites, thread % kWarpThreads);
  }
  const bool halts = is_halted(halt);  // asked for with the other loads, and before anything is written
  int own_kinds = 0;                   // a byte each
  CLEAVE_UNROLL
  for (int k = 0; k < kSitesPerThread; ++k) {
    own_kinds |= kinds[k] << 8 * k;
    any_kind |= kinds[k];
  }
  __pipeline_wait_prior(0);
  if (halts) return;
  if (__syncthreads_or(any_kind & kSplitSite) != 0) {
    if (!had_copies) {
      stage_leaders(s, memory, header.traits.first_incidence, header.tile.diagonal.back());
      __pipeline_commit();
      if (has_element) nodes = nodes_of<F>(s, element);
    }
    note_damage(tiles, header, own_kinds);
  }

  float stress_bound = 0;  // rounded up, if the element may be near its strength
  float crack_threshold = 0;
  if (has_element) {
    const auto response =
        element_forces<F>(s, header.traits, element, shape, displacements<F>(s, memory, packed.unpack(), nodes));
    drop_forces<F>(memory, header.tile, packed.unpack(), response.force);
    if (response.stress_bound > header.traits.crack_threshold && thread < header.tile.elements) {
      stress_bound = __double2float_ru(response.stress_bound);
      crack_threshold = s.elements.crack_threshold[header.tile.first_element + thread];
    }
  }
  __pipeline_wait_prior(0);
  __syncthreads();

  sum_slots_and_move<kMeasure>(s, memory, header, own_kinds);
  if (stress_bound > crack_threshold) s.flagged.push(header.tile.first_element + thread);
}

template <class F, bool kMeasure>
void launch_tile_forces(CudaExec& exec, const StepView<CudaExec>& s, const TilesView<CudaExec>& tiles) {
  const std::size_t bytes = TileMemory::bytes(tiles);
  allow_shared_bytes(tile_forces_kernel<F, kMeasure>, bytes);
  exec.launch("tile_forces", tile_forces_kernel<F, kMeasure>, {tiles.count, kTileElements, bytes}, s, tiles,
              exec.halt());
}

}  // namespace cleave::dynamics
