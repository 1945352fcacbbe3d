#pragma once

#include "kernels/dynamics/schedules/tile_sums.cuh"
#include "kernels/dynamics/step/bulk_stress.hpp"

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

/// 300 tiles are about 3 us of work on an H200, and a quarter of its L2 cache.
inline constexpr TileNeeds kForceTileNeeds{
    .all_velocities = false, .rim_nodes = true, .prefetch_distance = 300, .scratch = 0};

template <class F, bool kMeasure>
__global__ __launch_bounds__(kTileElements,
                             4) void tile_forces_kernel(const __grid_constant__ StepView<CudaExec> s,
                                                        const __grid_constant__ TilesView<CudaExec> tiles,
                                                        const std::int32_t* halt) {
  constexpr TileNeeds kNeeds = kForceTileNeeds;
  __shared__ TileHeader header;
  const TileMemory memory(tile_space(), tiles, kNeeds);
  const int thread = static_cast<int>(threadIdx.x);
  auto own = stage_tile<F, kNeeds>(s, tiles, halt, memory, header, [](ElementId /*first*/, int /*count*/) {});

  float stress_bound = 0;  // rounded up, if the element may be near its strength
  float crack_threshold = 0;
  if (own.has_element) {
    const auto response = element_forces<F>(s, header.traits, own.element, own.shape,
                                            own.gather(s, memory.displacement, s.nodes.displacement));
    drop_forces<F>(memory, header.tile, own.record.unpack(), response.force);
    if (response.stress_bound > header.traits.crack_threshold && thread < header.tile.elements) {
      stress_bound = __double2float_ru(response.stress_bound);
      crack_threshold = s.elements.crack_threshold[header.tile.first_element + thread];
    }
  }
  __pipeline_wait_prior(0);
  __syncthreads();

  sum_slots_and_move<kMeasure>(s, memory, header, own.own_kinds);
  if (stress_bound > crack_threshold) s.flagged.push(header.tile.first_element + thread);
}

template <class F, bool kMeasure>
void launch_tile_forces(CudaExec& exec, const StepView<CudaExec>& s, const TilesView<CudaExec>& tiles) {
  const std::size_t bytes = TileMemory::bytes(tiles, kForceTileNeeds);
  allow_shared_bytes(tile_forces_kernel<F, kMeasure>, bytes);
  exec.launch("tile_forces", tile_forces_kernel<F, kMeasure>, {tiles.count, kTileElements, bytes}, s, tiles,
              exec.halt());
}

/// The same with the work of the stress pass, if a kernel of tile_laws.cuh suits the body and the card. If not, it
/// launches nothing. Those kernels are compiled apart.
bool try_tile_laws(CudaExec& exec, const StepView<CudaExec>& s, const BulkView<CudaExec>& bulk,
                   const TilesView<CudaExec>& tiles);

}  // namespace cleave::dynamics
