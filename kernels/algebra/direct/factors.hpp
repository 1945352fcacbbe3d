#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kernels/algebra/direct/ordering.hpp"
#include "kernels/algebra/sparse_matrix.hpp"

namespace cleave::algebra {

struct FactorPlan {
  bool is_dense = false;     // Gaussian elimination; else Cholesky in a band
  bool is_asked_for = true;  // else a GPU may leave the work to the host, and so needs no library
  Ordering order;

  [[nodiscard]] double operations() const {
    const double size = order.size();
    return is_dense ? 2 * size * size * size / 3 : order.operations;
  }
};

/// The triangular factors of a matrix, without its held unknowns and in the plan's order.
class Factors {
 public:
  Factors() = default;
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;
  virtual ~Factors() = default;

  /// Factors the matrix as it is now, with each unknown's row and column times its `scale`. Returns the pivots by
  /// place: D of L D L^T, or the sizes of U's diagonal. Those after one that is not positive mean nothing.
  virtual std::vector<double> factor(const std::vector<double>& scale) = 0;
  /// Turns a load, by place, into the solution.
  virtual void substitute(std::vector<double>& vector) = 0;
};

/// Throws RunError unless `bytes` fit in `free_bytes` of `memory`, which is named as in "the GPU".
void expect_room_for_factors(const FactorPlan& plan, double bytes, std::int64_t free_bytes, const char* memory);

/// Copies one row into the factors' storage, which is zero. Entry (i, j), by place, goes to `row_start[i] +
/// column_start[j]`.
template <class X>
struct FillFactors {
  MatrixView<X> matrix;
  View<const std::int32_t, X> place_of;
  View<const double, X> scale;
  View<const std::int64_t, X> row_start, column_start;
  bool is_dense;
  View<double, X> storage;

  CLEAVE_HD void operator()(std::int32_t row) const {
    const std::int32_t i = place_of[row];
    if (i < 0) return;
    for (std::int32_t k = matrix.first[row]; k < matrix.first[row + 1]; ++k) {
      const std::int32_t column = matrix.columns[k], j = place_of[column];
      if (j >= 0 && (is_dense || j <= i))
        storage[row_start[i] + column_start[j]] = matrix.values[k] * scale[row] * scale[column];
    }
  }
};

/// Factors on the CPU. `values()` gives the matrix's values in the host's memory, whenever they are needed.
/// With 0 threads it takes as many as OpenMP offers.
std::unique_ptr<Factors> make_host_factors(const Pattern& pattern, std::function<double*()> values,
                                           const FactorPlan& plan, int threads);

}  // namespace cleave::algebra
