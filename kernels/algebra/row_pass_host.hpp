#pragma once

#include "kernels/algebra/row_pass.hpp"

namespace cleave::algebra {

using PassLanes = std::array<double, kPassLanes>;

inline double fold_lanes(PassLanes& lanes) {
  double total = 0;
  for (int group = 0; group < kPassLanes; group += kPassGroup) {
    CLEAVE_UNROLL
    for (int half = kPassGroup / 2; half > 0; half /= 2) {
      for (int lane = group; lane < group + half; ++lane) lanes[lane] += lanes[lane + half];
    }
    total += lanes[group];
  }
  return total;
}

/// The step and the state come by value, so that the compiler sees that no row changes them.
template <class X, class Step, class State>
void pass_over_chunk(const PassSpace<X>& space, const Step step, const State state,
                     std::int32_t chunk) {  // NOLINT(performance-unnecessary-value-param)
  std::array<PassLanes, Step::kSums> lanes{};
  for (int round = 0; round < space.shape.rows_per_lane; ++round) {
    const std::int32_t first = space.shape.first_row(chunk, round);
    [[maybe_unused]] PassLanes products;
    if constexpr (Multiplies<Step>) step.matrix.rows_times(first, step.operand, products);
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int lane = 0; lane < kPassLanes; ++lane) {
      Sums<Step::kSums> terms;
      if constexpr (Multiplies<Step>) {
        terms = step(first + lane, state, products[lane]);
      } else {
        terms = step(first + lane, state);
      }
      CLEAVE_UNROLL
      for (int k = 0; k < Step::kSums; ++k) lanes[k][lane] += terms[k];
    }
  }
  for (int k = 0; k < Step::kSums; ++k) space.chunk_sums.view()[k * space.shape.chunks + chunk] = fold_lanes(lanes[k]);
}

template <class X, class Step, class State>
requires(X::kOnHost) void row_pass(X& exec, const char* name, const PassSpace<X>& space, const Step& step,
                                   State* state) {
  if (!state->is_running()) return;
  constexpr std::int32_t kChunksWorthThreads = 8;
  const std::int32_t chunks = space.shape.chunks;
  const std::int32_t together = chunks < kChunksWorthThreads && !X::kChecksBounds ? chunks : 1;
  exec.for_each_large(name, chunks / together, [&](std::int32_t item) {
    for (std::int32_t k = 0; k < together; ++k) pass_over_chunk(space, step, *state, item * together + k);
  });
  if constexpr (Step::kSums > 0) {
    Sums<Step::kSums> sums;
    for (int k = 0; k < Step::kSums; ++k) {
      PassLanes lanes{};
      for (std::int32_t chunk = 0; chunk < chunks; ++chunk)
        lanes[chunk % kPassLanes] += space.chunk_sums.read()[k * chunks + chunk];
      sums[k] = fold_lanes(lanes);
    }
    step.finish(*state, sums);
  }
}

}  // namespace cleave::algebra
