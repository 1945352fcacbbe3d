#pragma once

#include "kernels/algebra/row_pass.hpp"
#include "topology/exec/cuda.cuh"

namespace cleave::algebra {

/// Leaves the block's sums with its first thread.
template <int kCount>
__device__ __forceinline__ void fold_block(Sums<kCount>& sums) {
  static_assert(kPassGroup == kWarpThreads);
  constexpr int kGroups = kPassLanes / kPassGroup;
  __shared__ double of_group[kCount][kGroups];
  CLEAVE_UNROLL
  for (int k = 0; k < kCount; ++k) {
    CLEAVE_UNROLL
    for (int half = kPassGroup / 2; half > 0; half /= 2) sums[k] += __shfl_down_sync(0xffffffffU, sums[k], half);
    if (threadIdx.x % kPassGroup == 0) of_group[k][threadIdx.x / kPassGroup] = sums[k];
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  CLEAVE_UNROLL
  for (int k = 0; k < kCount; ++k) {
    sums[k] = 0;
    CLEAVE_UNROLL
    for (int group = 0; group < kGroups; ++group) sums[k] += of_group[k][group];
  }
}

/// Stores a block's sums. The last block to do so gets true, and its first thread gets the totals.
template <int kCount>
__device__ __forceinline__ bool fold_grid(Sums<kCount>& sums, double* chunk_sums, std::int32_t* finished) {
  __shared__ bool is_last;
  const auto chunks = static_cast<std::int32_t>(gridDim.x);
  fold_block<kCount>(sums);
  if (threadIdx.x == 0) {
    CLEAVE_UNROLL
    for (int k = 0; k < kCount; ++k) chunk_sums[k * chunks + blockIdx.x] = sums[k];
    __threadfence();
    is_last = atomic_add(*finished, 1) == chunks - 1;
    if (is_last) {
      *finished = 0;
      __threadfence();
    }
  }
  __syncthreads();
  if (!is_last) return false;
  sums = {};
#pragma unroll 4
  for (auto chunk = static_cast<std::int32_t>(threadIdx.x); chunk < chunks; chunk += kPassLanes) {
    CLEAVE_UNROLL
    for (int k = 0; k < kCount; ++k) sums[k] += __ldcg(&chunk_sums[k * chunks + chunk]);
  }
  fold_block<kCount>(sums);
  return true;
}

/// A block is a chunk. All blocks have read the state by the time that the last one changes it. A product
/// gains more from registers for its loads than from a fifth resident block.
template <class Step, class State>
__global__ __launch_bounds__(kPassLanes,
                             Multiplies<Step> ? 4 : 5) void row_pass_kernel(PassShape shape,
                                                                            const __grid_constant__ Step step,
                                                                            State* shared_state, double* chunk_sums,
                                                                            std::int32_t* finished) {
  await_earlier_launches();
  const State state = *shared_state;
  if (!state.is_running()) return;
  Sums<Step::kSums> sums{};
  for (int round = 0; round < shape.rows_per_lane; ++round) {
    const auto row = static_cast<std::int32_t>(shape.first_row(blockIdx.x, round) + threadIdx.x);
    [[maybe_unused]] Sums<Step::kSums> terms;
    if constexpr (Multiplies<Step>) {
      terms = step(row, state, step.matrix.row_times(row, step.operand));
    } else {
      terms = step(row, state);
    }
    if constexpr (Step::kSums > 0) {
      CLEAVE_UNROLL
      for (int k = 0; k < Step::kSums; ++k) sums[k] += terms[k];
    }
  }
  if constexpr (Step::kSums > 0) {
    if (fold_grid<Step::kSums>(sums, chunk_sums, finished) && threadIdx.x == 0) step.finish(*shared_state, sums);
  }
}

template <class Step, class State>
void row_pass(CudaExec& exec, const char* name, const PassSpace<CudaExec>& space, const Step& step, State* state) {
  exec.launch(name, row_pass_kernel<Step, State>, {space.shape.chunks, kPassLanes}, space.shape, step, state,
              space.chunk_sums.data(), space.finished.data());
}

}  // namespace cleave::algebra
