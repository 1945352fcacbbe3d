#pragma once

#include <cmath>

#include "kernels/algebra/cuda_libraries.cuh"
#include "kernels/algebra/direct/factors.hpp"

namespace cleave::algebra {

struct ReadDiagonal {
  const double* storage;
  std::int64_t stride;
  double* diagonal;
  __device__ void operator()(std::int32_t j) const { diagonal[j] = storage[j * (stride + 1)]; }
};

/// Factors on a GPU, filled from the matrix there. Entry (i, j) is at `i + j * stride`. A band has a stride far below
/// its size, so its columns overlap where they are zero, and still any block in it is a matrix to cuBLAS.
class CudaFactors final : public Factors {
 public:
  CudaFactors(const SparseMatrix<CudaExec>& matrix, const FactorPlan& plan)
      : exec_(matrix.exec()),
        matrix_(matrix),
        plan_(plan),
        size_(plan.order.size()),
        stride_(plan.is_dense ? size_
                              : std::min(size_, (plan.order.half_band / kAlignment + 1) * kAlignment + 2 * kPanel)),
        entries_(entries_that_fit()),
        blas_(exec_, plan.is_dense ? "gauss on a GPU" : "cholesky on a GPU"),
        solver_(exec_, plan.is_dense ? "gauss on a GPU" : "cholesky on a GPU"),
        storage_(exec_, entries_),
        vector_(exec_, size_),
        place_of_(exec_, plan.order.place_of),
        failed_at_(Array<int, CudaExec>::zeros(exec_, (size_ - 1) / kPanel + 1)) {
    std::vector<std::int64_t> starts(size_);
    std::iota(starts.begin(), starts.end(), 0);
    row_start_ = {exec_, starts};
    for (std::int64_t& start : starts) start *= stride_;
    column_start_ = {exec_, starts};
  }

  std::vector<double> factor(const std::vector<double>& scale) override {
    const Array<double, CudaExec> scales(exec_, scale);
    exec_.clear(storage_.data(), entries_ * sizeof(double));
    exec_.for_each("fill_factors", matrix_.size(),
                   FillFactors<CudaExec>{matrix_.view(), place_of_.read(), scales.read(), row_start_.read(),
                                         column_start_.read(), plan_.is_dense, storage_.view()});
    return plan_.is_dense ? factor_dense() : factor_band();
  }

  void substitute(std::vector<double>& vector) override {
    vector_.upload(vector);
    if (plan_.is_dense) {
      CLEAVE_CALL(solver_, cusolverDnXgetrs, solver_.handle, nullptr, CUBLAS_OP_N, size_, 1, CUDA_R_64F,
                  storage_.data(), stride_, swaps_.data(), CUDA_R_64F, vector_.data(), size_, failed_at_.data());
    } else {
      substitute_in_band();
    }
    vector_.download(vector);
  }

 private:
  static constexpr int kPanel = 256;
  static constexpr int kAlignment = 16;
  static constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;

  struct Panel {
    int width, below;  // columns, and rows under its diagonal block
    double *diagonal_block, *lower_block, *next_block;
  };

  [[nodiscard]] std::size_t entries_that_fit() const {
    constexpr double kLibrariesBytes = 5e8;
    const std::size_t entries = std::size_t{1} * (size_ - 1) * stride_ + size_;
    std::size_t free = 0, total = 0;
    check_cuda(cudaMemGetInfo(&free, &total));
    expect_room_for_factors(plan_, static_cast<double>(entries) * sizeof(double) + kLibrariesBytes,
                            static_cast<std::int64_t>(free), "the GPU");
    return entries;
  }

  [[nodiscard]] Panel panel_at(std::int64_t first) const {
    const int width = std::min<int>(kPanel, size_ - first);
    const int below = plan_.order.reach[first + width - 1] - (first + width);
    double* block = storage_.data() + first * (stride_ + 1);
    return {width, below, block, block + width, below > 0 ? block + std::int64_t{width} * (stride_ + 1) : nullptr};
  }

  std::vector<double> read_diagonal() {
    exec_.for_each("read_diagonal", size_, ReadDiagonal{storage_.data(), stride_, vector_.data()});
    return vector_.download();
  }

  std::vector<double> factor_dense() {
    std::size_t device_bytes = 0, host_bytes = 0;
    CLEAVE_CALL(solver_, cusolverDnXgetrf_bufferSize, solver_.handle, nullptr, size_, size_, CUDA_R_64F,
                storage_.data(), stride_, CUDA_R_64F, &device_bytes, &host_bytes);
    const Array<std::byte, CudaExec> device_space(exec_, device_bytes);
    std::vector<std::byte> host_space(host_bytes);
    swaps_ = {exec_, static_cast<std::size_t>(size_)};
    CLEAVE_CALL(solver_, cusolverDnXgetrf, solver_.handle, nullptr, size_, size_, CUDA_R_64F, storage_.data(), stride_,
                swaps_.data(), CUDA_R_64F, device_space.data(), device_bytes, host_space.data(), host_bytes,
                failed_at_.data());
    std::vector<double> pivots = read_diagonal();
    for (double& pivot : pivots) pivot = std::abs(pivot);
    if (const int failed = failed_at_.download()[0]; failed > 0) pivots[failed - 1] = 0;
    return pivots;
  }

  /// The host waits only at the end, so panels after a lost pivot are factored too, to no purpose and no harm.
  std::vector<double> factor_band() {
    int space_size = 0;
    for (const int width : {std::min(kPanel, size_), (size_ - 1) % kPanel + 1}) {
      int wanted = 0;
      CLEAVE_CALL(solver_, cusolverDnDpotrf_bufferSize, solver_.handle, kLower, width, storage_.data(), stride_,
                  &wanted);
      space_size = std::max(space_size, wanted);
    }
    const Array<double, CudaExec> space(exec_, space_size);
    const double one = 1, minus_one = -1;
    for (int first = 0; first < size_; first += kPanel) {
      const Panel panel = panel_at(first);
      CLEAVE_CALL(solver_, cusolverDnDpotrf, solver_.handle, kLower, panel.width, panel.diagonal_block, stride_,
                  space.data(), space_size, failed_at_.data() + first / kPanel);
      if (panel.below == 0) continue;
      CLEAVE_CALL(blas_, cublasDtrsm_v2, blas_.handle, CUBLAS_SIDE_RIGHT, kLower, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT,
                  panel.below, panel.width, &one, panel.diagonal_block, stride_, panel.lower_block, stride_);
      CLEAVE_CALL(blas_, cublasDsyrk_v2, blas_.handle, kLower, CUBLAS_OP_N, panel.below, panel.width, &minus_one,
                  panel.lower_block, stride_, &one, panel.next_block, stride_);
    }
    std::vector<double> pivots = read_diagonal();
    for (double& pivot : pivots) pivot *= pivot;
    const std::vector<int> failed_at = failed_at_.download();
    for (std::size_t panel = 0; panel < failed_at.size(); ++panel) {
      if (failed_at[panel] > 0) pivots[panel * kPanel + failed_at[panel] - 1] = 0;
    }
    return pivots;
  }

  void substitute_in_band() {
    const double one = 1, minus_one = -1;
    const auto solve_block = [&](cublasOperation_t operation, const Panel& panel, double* x) {
      CLEAVE_CALL(blas_, cublasDtrsv_v2, blas_.handle, kLower, operation, CUBLAS_DIAG_NON_UNIT, panel.width,
                  panel.diagonal_block, stride_, x, 1);
    };
    const auto subtract = [&](cublasOperation_t operation, const Panel& panel, const double* from, double* to) {
      if (panel.below == 0) return;
      CLEAVE_CALL(blas_, cublasDgemv_v2, blas_.handle, operation, panel.below, panel.width, &minus_one,
                  panel.lower_block, stride_, from, 1, &one, to, 1);
    };
    for (int first = 0; first < size_; first += kPanel) {
      const Panel panel = panel_at(first);
      double* own = vector_.data() + first;
      solve_block(CUBLAS_OP_N, panel, own);
      subtract(CUBLAS_OP_N, panel, own, own + panel.width);
    }
    for (int first = (size_ - 1) / kPanel * kPanel; first >= 0; first -= kPanel) {
      const Panel panel = panel_at(first);
      double* own = vector_.data() + first;
      subtract(CUBLAS_OP_T, panel, own + panel.width, own);
      solve_block(CUBLAS_OP_T, panel, own);
    }
  }

  CudaExec& exec_;
  const SparseMatrix<CudaExec>& matrix_;
  const FactorPlan& plan_;
  int size_;
  int stride_;  // a panel's height, and room for the unused triangle over it
  std::size_t entries_;
  Cublas blas_;
  Cusolver solver_;
  Array<double, CudaExec> storage_, vector_;
  Array<std::int32_t, CudaExec> place_of_;
  Array<int, CudaExec> failed_at_;  // in each panel, from 1
  Array<std::int64_t, CudaExec> row_start_, column_start_, swaps_;
};

}  // namespace cleave::algebra
