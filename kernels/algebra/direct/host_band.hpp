#pragma once

#include "kernels/algebra/direct/ordering.hpp"

namespace cleave::algebra {

/// Cholesky's method on the CPU, for a band of varying width. The lower triangle is stored in square tiles. A panel
/// is a few columns of tiles, from the diagonal down to the last row that they reach, stored one row of tiles after
/// another. That is the order in which the products read them, so nothing is ever repacked.
/// The factor does not depend on the threads or on the width of the CPU's vectors.
class HostBand {
 public:
  static constexpr std::int32_t kTile = 24;

  explicit HostBand(const Ordering& order);

  [[nodiscard]] std::int64_t entries() const { return entries_; }
  /// Entry (i, j) is at `row_start(i) + column_start(j)`.
  [[nodiscard]] std::int64_t row_start(std::int32_t i) const {
    return std::int64_t{i / kTile} * kTile * width_ + i % kTile;
  }
  [[nodiscard]] std::int64_t column_start(std::int32_t j) const {
    return panels_[j / width_].offset + j % width_ * kTile;
  }

  /// Replaces the matrix by L D^(1/2), and returns D. The storage must be zero where the matrix has no entry.
  std::vector<double> factor(double* storage, int threads) const;
  void substitute(const double* storage, std::vector<double>& vector) const;

 private:
  struct Panel {
    std::int64_t offset;      // as if it began at row 0
    std::int32_t first, end;  // rows
  };

  [[nodiscard]] std::int64_t at(std::int32_t i, std::int32_t j) const { return row_start(i) + column_start(j); }
  [[nodiscard]] std::int32_t padded_size() const { return panels_.back().end; }
  void finish_row(double* storage, const Panel& panel, std::int32_t row, double* pivots) const;
  void update_row(double* storage, const Panel& panel, std::int32_t row) const;

  std::int32_t size_;
  std::int32_t half_band_;
  std::int32_t width_;  // of a panel
  std::int64_t entries_ = 0;
  std::vector<Panel> panels_;
};

}  // namespace cleave::algebra
