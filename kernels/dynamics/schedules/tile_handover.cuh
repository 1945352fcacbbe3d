#pragma once

#include "kernels/dynamics/schedules/tile_work.hpp"
#include "kernels/dynamics/step/bulk_stress.hpp"
#include "topology/exec/cuda.cuh"

// How the tiles of one launch pass stresses on. A state must advance only once, so no tile computes its rim. Those
// elements are at home in earlier tiles, whose blocks have started already, and which store and stamp their stresses
// before they wait for anything. Waiting for the stamps also keeps a tile from moving a node while an earlier one has
// yet to read its velocity.
namespace cleave::dynamics {

/// Whether a later tile, or a loose site, needs its forces.
template <class F>
__device__ __forceinline__ bool reaches_halo(const Tile& tile, const TileRecord& record) {
  bool reaches = false;
  CLEAVE_UNROLL
  for (int k = 0; k < F::kNodes; ++k) reaches |= record.place(k) >= tile.sites;
  return reaches;
}

// A stamp is a byte, for which the libraries' atomics would take a loop.

template <class F>
__device__ __forceinline__ void hand_over(const BulkView<CudaExec>& bulk, ElementId element,
                                          const std::array<Mat2, 3>& stresses, unsigned stamp) {
  bulk.store_stresses(element, F::kOrder, stresses);
  const auto address = __cvta_generic_to_global(&bulk.stamps[element]);
  asm volatile("st.release.gpu.global.u8 [%0], %1;" ::"l"(address), "r"(stamp) : "memory");
}

/// All the warp's lanes call this, with kNone if they wait for nothing. They go on together, or each few would wait for
/// their loads in turn.
__device__ __forceinline__ void await_handover(const BulkView<CudaExec>& bulk, ElementId element, unsigned stamp) {
  constexpr unsigned kNanoseconds = 20;
  __syncwarp();  // or this tile's stamps could wait for those of others
  for (unsigned found = element == kNone ? stamp : 0;; __nanosleep(kNanoseconds)) {
    if (found != stamp) {
      const auto address = __cvta_generic_to_global(&bulk.stamps[element]);
      asm volatile("ld.acquire.gpu.global.u8 %0, [%1];" : "=r"(found) : "l"(address) : "memory");
    }
    if (__all_sync(~0U, found == stamp) != 0) return;
  }
}

}  // namespace cleave::dynamics
