#pragma once

#include <memory>

#include "kernels/algebra/pattern.hpp"
#include "topology/core/vec2.hpp"
#include "topology/exec/array.hpp"

namespace cleave::algebra {

/// What a kernel holds of a matrix in compressed rows.
template <class X>
struct MatrixView {
  View<const std::int32_t, X> first;
  View<const std::int32_t, X> columns;
  View<double, X> values;

  /// Where an entry of the pattern is among the values.
  [[nodiscard]] CLEAVE_HD std::int32_t position(std::int32_t row, std::int32_t column) const {
    std::int32_t low = first[row];
    for (std::int32_t high = first[row + 1] - 1; low < high;) {
      const std::int32_t middle = low + (high - low) / 2;
      if (columns[middle] < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  [[nodiscard]] CLEAVE_HD double& diagonal(std::int32_t row) const { return values[position(row, row)]; }

  [[nodiscard]] CLEAVE_HD double row_times(std::int32_t row, View<const double, X> x) const {
    double sum = 0;
    for (std::int32_t k = first[row]; k < first[row + 1]; ++k) sum = mul_add(values[k], x[columns[k]], sum);
    return sum;
  }
};

template <class X>
struct MultiplyRow {
  MatrixView<X> matrix;
  View<const double, X> x;
  View<double, X> product;
  CLEAVE_HD void operator()(std::int32_t row) const { product[row] = matrix.row_times(row, x); }
};

/// A square matrix in compressed rows, in the memory of back end `X`. It starts as zero.
template <class X>
class SparseMatrix {
 public:
  SparseMatrix(X& exec, Pattern pattern) : SparseMatrix(exec, std::make_shared<const Rows>(exec, std::move(pattern))) {}

  /// Another matrix, which shares this one's pattern and so its assemblers.
  [[nodiscard]] SparseMatrix zeros_alike() const { return SparseMatrix(*exec_, rows_); }

  [[nodiscard]] X& exec() const { return *exec_; }
  [[nodiscard]] std::int32_t size() const { return rows_->pattern.count(); }
  [[nodiscard]] const Pattern& pattern() const { return rows_->pattern; }
  /// In the order of the pattern's items.
  [[nodiscard]] Array<double, X>& values() { return values_; }
  [[nodiscard]] const Array<double, X>& values() const { return values_; }
  [[nodiscard]] MatrixView<X> view() const { return {rows_->first.read(), rows_->columns.read(), values_.view()}; }

  void clear() {
    if (size() > 0) exec_->clear(values_.data(), values_.size() * sizeof(double));
  }

  void multiply(const Array<double, X>& x, Array<double, X>& product) const {
    CLEAVE_EXPECT(x.size() == size() && product.size() == size() && &x != &product);
    exec_->for_each("multiply", size(), MultiplyRow<X>{view(), x.read(), product.view()});
  }

 private:
  struct Rows {
    Rows(X& exec, Pattern&& rows)
        : pattern(std::move(rows)), first(exec, pattern.first), columns(exec, pattern.items) {}
    Pattern pattern;
    Array<std::int32_t, X> first;
    Array<std::int32_t, X> columns;
  };

  SparseMatrix(X& exec, std::shared_ptr<const Rows> rows)
      : exec_(&exec), rows_(std::move(rows)), values_(Array<double, X>::zeros(exec, rows_->pattern.items.size())) {}

  X* exec_;
  std::shared_ptr<const Rows> rows_;
  Array<double, X> values_;
};

}  // namespace cleave::algebra
