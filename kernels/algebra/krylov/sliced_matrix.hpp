#pragma once

#include <algorithm>
#include <array>

#include "kernels/algebra/sparse_matrix.hpp"
#include "kernels/math/prefetch.hpp"

namespace cleave::algebra {

/// A matrix in slices of a few rows, each padded with zeros to its longest row and stored by column, so that
/// neighboring rows read neighboring words. A row is summed in the order of its columns, whatever the height.
template <class X>
struct SlicedView {
  /// A warp, or two CPU vectors. The checking back end stands in for a GPU.
  static constexpr int kHeight = X::kOnHost && !X::kChecksBounds ? 8 : 32;

  View<const std::int32_t, X> widths_before;  // of all earlier slices together
  View<std::int32_t, X> columns;
  View<double, X> values;

  [[nodiscard]] CLEAVE_HD std::int32_t width(std::int32_t row) const {
    return widths_before[row / kHeight + 1] - widths_before[row / kHeight];
  }
  /// The row's other entries follow at steps of kHeight.
  [[nodiscard]] CLEAVE_HD std::int64_t start(std::int32_t row) const {
    return std::int64_t{widths_before[row / kHeight]} * kHeight + row % kHeight;
  }

  [[nodiscard]] CLEAVE_HD double row_times(std::int32_t row, View<const double, X> x) const {
    constexpr int kInFlight = 8;  // loads that a GPU starts before it waits for one
    double sum = 0;
    std::int64_t at = start(row);
    for (std::int32_t left = width(row); left > 0; left -= kInFlight, at += kInFlight * kHeight) {
      std::int32_t column[kInFlight];
      double value[kInFlight];
      CLEAVE_UNROLL
      for (int k = 0; k < kInFlight; ++k) {
        column[k] = k < left ? columns[at + k * kHeight] : row;
        value[k] = k < left ? values[at + k * kHeight] : 0;
      }
      CLEAVE_UNROLL
      for (int k = 0; k < kInFlight; ++k) sum = mul_add(value[k], x[column[k]], sum);
    }
    return sum + 0.0;  // the padding must not decide the sign of a zero
  }

  /// The same for the rows from `first` on, which starts a slice.
  template <std::size_t kRows>
  void rows_times(std::int32_t first, View<const double, X> x, std::array<double, kRows>& products) const {
    if constexpr (X::kChecksBounds) {
      for (std::size_t k = 0; k < kRows; ++k) products[k] = row_times(first + k, x);
    } else {
      constexpr int kBytesAhead = 4096;
      for (std::size_t top = 0; top < kRows; top += kHeight) {
        double sums[kHeight] = {};
        std::int64_t at = start(first + top);
        for (std::int32_t left = width(first + top); left > 0; --left, at += kHeight) {
          prefetch(&values[at], kBytesAhead);
          prefetch(&columns[at], kBytesAhead / 2);
          CLEAVE_UNROLL
          for (int k = 0; k < kHeight; ++k) sums[k] = mul_add(values[at + k], x[columns[at + k]], sums[k]);
        }
        CLEAVE_UNROLL
        for (int k = 0; k < kHeight; ++k) products[top + k] = sums[k] + 0.0;
      }
    }
  }
};

template <class X>
struct CopyIntoSlices {
  MatrixView<X> matrix;
  View<const double, X> inverse_diagonal;
  bool scales_columns;
  SlicedView<X> slices;

  CLEAVE_HD void operator()(std::int32_t row) const {
    const bool is_free = inverse_diagonal[row] != 0;
    const std::int32_t length = is_free ? matrix.first[row + 1] - matrix.first[row] : 0;
    std::int64_t at = slices.start(row);
    for (std::int32_t k = 0; k < slices.width(row); ++k, at += SlicedView<X>::kHeight) {
      const std::int32_t column = k < length ? matrix.columns[matrix.first[row] + k] : row;
      const double value = k < length ? matrix.values[matrix.first[row] + k] : 0;
      slices.columns[at] = column;
      slices.values[at] = scales_columns ? value * inverse_diagonal[column] : value;
    }
  }
};

/// The iterative solvers' copy of a matrix.
template <class X>
class SlicedMatrix {
 public:
  SlicedMatrix(const SparseMatrix<X>& matrix, std::int32_t padded_rows) : matrix_(matrix), rows_(padded_rows) {
    constexpr int kHeight = SlicedView<X>::kHeight;
    std::vector<std::int32_t> widths(padded_rows / kHeight + 1);
    for (std::int32_t row = 0; row < matrix.size(); ++row) {
      widths[row / kHeight + 1] = std::max(widths[row / kHeight + 1], matrix.pattern().size(row));
    }
    std::partial_sum(widths.begin(), widths.end(), widths.begin());
    columns_ = {matrix.exec(), std::size_t{kHeight} * widths.back()};
    values_ = {matrix.exec(), std::size_t{kHeight} * widths.back()};
    widths_before_ = {matrix.exec(), std::move(widths)};
  }

  /// Rows whose inverse diagonal is zero become zero.
  void copy_values(View<const double, X> inverse_diagonal, bool scales_columns) {
    matrix_.exec().for_each("slice_matrix", rows_,
                            CopyIntoSlices<X>{matrix_.view(), inverse_diagonal, scales_columns, view()});
  }

  [[nodiscard]] SlicedView<X> view() const { return {widths_before_.read(), columns_.view(), values_.view()}; }

 private:
  const SparseMatrix<X>& matrix_;
  std::int32_t rows_;
  Array<std::int32_t, X> widths_before_;
  Array<std::int32_t, X> columns_;
  Array<double, X> values_;
};

}  // namespace cleave::algebra
