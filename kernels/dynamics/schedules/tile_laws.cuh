#pragma once

#include "kernels/dynamics/schedules/tile_handover.cuh"
#include "kernels/dynamics/schedules/tile_sums.cuh"

// A tile that also does the stress pass for its home elements, so that most stresses never reach memory. It must match
// UpdateStress and tile_forces_kernel bit for bit.
namespace cleave::dynamics {

/// A thread's PointShelf in shared memory, where those of neighboring threads interleave.
struct SharedSlots {
  Vec2* first;

  [[nodiscard]] __device__ __forceinline__ Vec2 get(int slot) const {
    asm volatile("" ::: "memory");  // or the compiler would keep an earlier copy in registers
    return first[slot * kTileElements];
  }
  __device__ __forceinline__ void put(int slot, Vec2 value) const { first[slot * kTileElements] = value; }
};

/// The states of the points of a tile's home elements in shared memory, one number of each and then the next.
struct StagedStates {
  double* numbers;
  int columns;

  [[nodiscard]] CLEAVE_HD int size() const { return columns * kTileElements; }
  [[nodiscard]] __device__ __forceinline__ double& own(int column) const {
    return numbers[column * kTileElements + threadIdx.x];
  }

  __device__ __forceinline__ void stage(const BulkView<CudaExec>& bulk, ElementId element) const {
    for (int column = 0; column < columns; ++column) copy_to_shared(own(column), bulk.number(element, column));
  }
};

/// A third would leave 80 registers, and the spills then cost more than it gains.
inline constexpr int kLawTileBlocks = 2;
inline constexpr TileNeeds kLawTileNeeds{
    .all_velocities = true, .rim_nodes = false, .prefetch_distance = 0, .scratch = kShelfSlots * kTileElements};

/// The last warp mostly has the rim, and so nothing else to do while the others compute.
__device__ __forceinline__ void prefetch_law_tile(const StepView<CudaExec>& s, const BulkView<CudaExec>& bulk,
                                                  const TilesView<CudaExec>& tiles) {
  constexpr int kDistance = 180;  // about 7 us on an H100
  const int lane = static_cast<int>(threadIdx.x) - (kTileElements - kWarpThreads);
  const int later = static_cast<int>(blockIdx.x) + kDistance;
  if (lane < 0 || later >= tiles.count) return;
  prefetch_tile<kDistance>(s, tiles, later, true, lane, [&](const Tile& tile, const auto& offer) {
    const std::int64_t first = bulk.layout.size(tile.first_element);
    const auto count = static_cast<int>(bulk.layout.size(tile.first_element + tile.elements) - first);
    offer(kFirstSpareLane, bulk.states.data + first, count);
  });
}

/// What decides a point's strain across the plane: that it has no stress there, its offset, or its volume.
enum class Across : std::uint8_t { kNoStress, kOffset, kVolume };

/// With what is known of them as the kernel is compiled, which saves it registers and tests.
template <class Law, Across kAcross>
CLEAVE_HD StateFields known_fields(StateFields fields) {
  if constexpr (PlasticLaw<Law>) {
    fields.offset = fields.flow = true;
    fields.offset_across = kAcross != Across::kVolume;
  }
  if constexpr (!HeatingLaw<Law>) fields.temperature = false;
  fields.thermal_strain = false;
  return fields;
}

template <class F, class Law, Across kAcross>
__global__ __launch_bounds__(kTileElements,
                             kLawTileBlocks) void tile_laws_kernel(const __grid_constant__ StepView<CudaExec> s,
                                                                   const __grid_constant__ BulkView<CudaExec> bulk,
                                                                   const __grid_constant__ FewMaterials few,
                                                                   const __grid_constant__ TilesView<CudaExec> tiles,
                                                                   const std::int32_t* halt) {
  constexpr TileNeeds kNeeds = kLawTileNeeds;
  __shared__ TileHeader header;
  const int thread = static_cast<int>(threadIdx.x);
  const StateFields fields = known_fields<Law, kAcross>(bulk.fields);
  const StagedStates states{reinterpret_cast<double*>(tile_space()), fields.plastic_work_column(F::kOrder)};
  const TileMemory memory(tile_space() + states.size() / 2, tiles, kNeeds);
  int material = 0;
  Step step = 0;  // read with the tile, and not used before it has come
  const auto stage_more = [&](ElementId first_element, int home) {
    step = *s.clock.step;
    if (thread >= home) return;
    if (!bulk.to_material.empty()) material = bulk.to_material[first_element + thread];
    states.stage(bulk, first_element + thread);
  };
  auto own = stage_tile<F, kNeeds>(s, tiles, halt, memory, header, stage_more);
  prefetch_law_tile(s, bulk, tiles);

  const bool is_home = thread < header.tile.elements, is_rim = own.has_element && !is_home;
  float crack_threshold = std::numeric_limits<float>::infinity();
  if (own.has_element && !s.cohesive.laws.empty()) crack_threshold = s.elements.crack_threshold[own.element];
  std::array<Mat2, 3> stresses{};
  bool is_stored = !is_home;
  if (is_home) {
    PointShelf<SharedSlots> shelf{{memory.slot_forces + thread}};
    shelf.put_rates(side_gradients<F::kOrder>(own.shape, own.gather(s, memory.velocity, s.nodes.velocity)));
    const auto h = side_gradients<F::kOrder>(own.shape, own.gather(s, memory.displacement, s.nodes.displacement));
    const PointSetting point{.material = &few.materials[material],
                             .law = &few.laws[material],
                             .curves = bulk.curves.data,
                             .dt = s.clock.dt,
                             .plane_stress = kAcross == Across::kNoStress,
                             .may_yield = true,
                             .across_from_volume = kAcross == Across::kVolume};
    const ElementSetting setting{point, own.shape, s.elements.thickness, {}, bulk.viscosity, s.clock.first};
    const auto read = [&](int column) { return states.own(column); };
    const StoredState<F::kOrder, CudaExec, decltype(read)> state{bulk, fields, own.element, read};
    stresses = update_points<F, LawList<Law>>(setting, h, state, shelf).nominal;
    is_stored = reaches_halo<F>(header.tile, own.record.unpack());
    if (is_stored) hand_over<F>(bulk, own.element, stresses, stress_stamp(step));
  }
  await_handover(bulk, is_rim ? own.element : kNone, stress_stamp(step));
  if (is_rim) stresses = stored_stresses(s, F::kOrder, own.element);
  // Under no condition, or the compiler would hold registers for it throughout the laws.
  const auto response =
      stress_forces<F::kOrder>(own.shape, s.elements.thickness, [&](int side) { return stresses[side]; });
  const bool is_near_strength = response.stress_bound > crack_threshold;
  // The test of a flagged element's facets reads its neighbors' stresses too. An element that does not reach the halo
  // has all its neighbors in this tile. The barrier also frees the shelves for the forces.
  if (__syncthreads_or(is_near_strength) != 0 && !is_stored) bulk.store_stresses(own.element, F::kOrder, stresses);
  if (own.has_element) drop_forces<F>(memory, header.tile, own.record.unpack(), response.force);
  __pipeline_wait_prior(0);
  __syncthreads();

  sum_slots_and_move<false>(s, memory, header, own.own_kinds);
  if (is_near_strength && is_home) s.flagged.push(own.element);
}

}  // namespace cleave::dynamics
