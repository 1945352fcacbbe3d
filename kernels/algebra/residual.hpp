#pragma once

#include <cmath>

#include "kernels/algebra/placed_system.hpp"
#include "kernels/algebra/row_pass.hpp"
#include "kernels/algebra/sparse_matrix.hpp"

// The work on rows that every method shares. A zero in the inverse diagonal marks a held row, or padding.
namespace cleave::algebra {

template <class X>
struct InvertDiagonal {
  MatrixView<X> matrix;
  View<const std::uint8_t, X> held;
  bool symmetric;
  std::int32_t rows;
  View<double, X> inverse;
  FaultyRows* from_the_end;  // so that zero means none

  CLEAVE_HD void operator()(std::int32_t row) const {
    if (held[row] != 0) return;
    double diagonal = 0, largest = 0;
    for (std::int32_t k = matrix.first[row], end = matrix.first[row + 1]; k < end; ++k) {
      const double size = std::fabs(matrix.values[k]);
      if (!std::isfinite(size)) atomic_raise(from_the_end->not_finite, rows - row);
      if (matrix.columns[k] == row) diagonal = matrix.values[k];
      if (!symmetric && held[matrix.columns[k]] == 0 && size > largest) largest = size;
    }
    inverse[row] = 1 / (diagonal == 0 ? largest : diagonal);
    if (!std::isfinite(inverse[row]) || (symmetric && diagonal <= 0))
      atomic_raise(from_the_end->unresisted, rows - row);
  }
};

template <class X>
struct MeasureResidual {
  static constexpr int kSums = 3;
  MatrixView<X> matrix;
  View<const double, X> inverse_diagonal, load, x;
  View<double, X> residual;

  CLEAVE_HD Sums<3> operator()(std::int32_t row, const ResidualSquares&) const {
    double left = 0, full_load = 0, terms = 0;
    if (inverse_diagonal[row] != 0) {
      left = full_load = load[row];
      terms = std::fabs(left);
      for (std::int32_t k = matrix.first[row]; k < matrix.first[row + 1]; ++k) {
        const std::int32_t column = matrix.columns[k];
        const double value = matrix.values[k], unknown = x[column];
        left = mul_add(-value, unknown, left);
        terms += std::fabs(value * unknown);
        if (inverse_diagonal[column] == 0) full_load = mul_add(-value, unknown, full_load);
      }
    }
    residual[row] = left;
    return {left * left, full_load * full_load, terms * terms};
  }
  static CLEAVE_HD void finish(ResidualSquares& squares, const Sums<3>& sums) { squares = {sums[0], sums[1], sums[2]}; }
};

template <class X>
struct AddCorrection {
  View<const double, X> inverse_diagonal, correction;
  bool is_scaled;  // by the diagonal
  View<double, X> x;

  CLEAVE_HD void operator()(std::int32_t row) const {
    if (inverse_diagonal[row] != 0) x[row] = mul_add(is_scaled ? inverse_diagonal[row] : 1.0, correction[row], x[row]);
  }
};

template <class X>
struct ZeroFreeUnknown {
  View<const double, X> inverse_diagonal;
  View<double, X> x;

  CLEAVE_HD void operator()(std::int32_t row) const {
    if (inverse_diagonal[row] != 0) x[row] = 0;
  }
};

}  // namespace cleave::algebra
