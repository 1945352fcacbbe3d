#pragma once

#include <algorithm>
#include <array>

#include "topology/exec/array.hpp"

// A pass does one step's work for every row, adds up what the rows return, and hands the sums to the step, all in
// one launch. The order of each sum is fixed by the number of rows alone, so every back end gets the same bits:
//   - rows lie in chunks, and each of a chunk's lanes adds its rows in order;
//   - each group of 32 lanes is folded in halves, and the groups are added in order;
//   - the chunks' sums are dealt to the lanes of one more chunk.
// A step has:
//   kSums                       how many sums it makes
//   operator()(row, state)      one row's work, which returns its terms
//   finish(state, sums)         runs once at the end, if there are sums
// A step with members `matrix` and `operand` is called with a third argument: the row of their product.
// Nothing is done unless `state.is_running()`.
namespace cleave::algebra {

inline constexpr int kPassLanes = 256;
inline constexpr int kPassGroup = 32;
inline constexpr int kMostPassSums = 5;

template <int kCount>
using Sums = std::array<double, kCount>;

template <class Step>
concept Multiplies = requires(Step step) {
  step.operand;
};

struct PassShape {
  std::int32_t rows_per_lane;
  std::int32_t chunks;

  /// Chunks grow only once there are enough of them to fill a GPU.
  explicit PassShape(std::int32_t rows)
      : rows_per_lane(std::clamp(rows / (kPassLanes * 2048), 1, 4)),
        chunks(std::max(rows - 1, 0) / (kPassLanes * rows_per_lane) + 1) {}

  /// A pass visits them all, so vectors are padded with zeros to this size.
  [[nodiscard]] std::int32_t padded_rows() const { return chunks * rows_per_lane * kPassLanes; }
  [[nodiscard]] CLEAVE_HD std::int32_t first_row(std::int32_t chunk, int round) const {
    return (chunk * rows_per_lane + round) * kPassLanes;
  }
};

/// What the passes over one set of rows share.
template <class X>
struct PassSpace {
  PassSpace(X& exec, std::int32_t rows)
      : shape(rows), chunk_sums(exec, kMostPassSums * shape.chunks), finished(Array<std::int32_t, X>::zeros(exec, 1)) {}

  PassShape shape;
  Array<double, X> chunk_sums;      // by sum, then chunk
  Array<std::int32_t, X> finished;  // chunks, on a GPU
};

}  // namespace cleave::algebra
