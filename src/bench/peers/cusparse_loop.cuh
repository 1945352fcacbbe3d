#pragma once

#include <cusparse.h>

#include "kernels/algebra/cuda_libraries.cuh"
#include "kernels/algebra/sparse_matrix.hpp"
#include "src/bench/peers/peers.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::bench {

struct LoopScalars {
  double one = 1, zero = 0;
  double rho = 1, next_rho = 0, numerator = 0, denominator = 0;
  double alpha = 1, minus_alpha = -1, omega = 1, minus_omega = -1, beta = 0;
  double residual_square = 0;
};

struct UpdateLoopScalars {
  enum class Which { kBeta, kAlpha, kOmega };
  Which which;
  LoopScalars* s;

  __device__ void operator()(std::int32_t) const {
    if (which == Which::kBeta) {
      s->beta = s->next_rho / s->rho * (s->alpha / s->omega);
      s->rho = s->next_rho;
    } else if (which == Which::kAlpha) {
      s->minus_alpha = -(s->alpha = s->rho / s->denominator);
    } else {
      s->minus_omega = -(s->omega = s->numerator / s->denominator);
    }
  }
};

/// BiCGSTAB from library calls. It has the advantages that ours has: the preconditioner is folded into the matrix,
/// and the scalars stay on the device, so the host never waits.
class CusparseLoop {
 public:
  CusparseLoop(CudaExec& exec, const algebra::HostSystem& system)
      : exec_(exec),
        system_(system),
        blas_(exec, "the comparison"),
        sparse_("cusparse", CUSPARSE_VER_MAJOR, "the comparison"),
        size_(system.pattern.count()),
        matrix_(exec, system.pattern),
        diagonal_(size_),
        scalars_(exec, std::vector<LoopScalars>(1)) {
    const algebra::Pattern& pattern = system.pattern;
    for (std::int32_t row = 0; row < size_; ++row) {
      diagonal_[row] =
          system.values[pattern.first[row] + (std::ranges::find(pattern[row], row) - pattern[row].begin())];
    }
    std::vector<double> scaled = system.values;
    for (std::size_t k = 0; k < scaled.size(); ++k) scaled[k] /= diagonal_[pattern.items[k]];
    matrix_.values().upload(scaled);

    CLEAVE_CALL(blas_, cublasSetPointerMode_v2, blas_.handle, CUBLAS_POINTER_MODE_DEVICE);
    CLEAVE_CALL(sparse_, cusparseCreate, &handle_);
    owners_.push_back(sparse_.own<decltype(cusparseDestroy)>("cusparseDestroy", handle_));
    CLEAVE_CALL(sparse_, cusparseSetStream, handle_, exec.stream());
    CLEAVE_CALL(sparse_, cusparseSetPointerMode, handle_, CUSPARSE_POINTER_MODE_DEVICE);
    const algebra::MatrixView<CudaExec> rows = matrix_.view();
    CLEAVE_CALL(sparse_, cusparseCreateCsr, &rows_, size_, size_, std::ssize(scaled),
                const_cast<std::int32_t*>(rows.first.data), const_cast<std::int32_t*>(rows.columns.data),
                rows.values.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    owners_.push_back(sparse_.own<decltype(cusparseDestroySpMat)>("cusparseDestroySpMat", rows_));
    for (Vector* vector : {&x_, &r_, &shadow_, &p_, &v_, &t_}) {
      vector->values = Array<double, CudaExec>::zeros(exec, size_);
      CLEAVE_CALL(sparse_, cusparseCreateDnVec, &vector->described, size_, vector->values.data(), CUDA_R_64F);
      owners_.push_back(sparse_.own<decltype(cusparseDestroyDnVec)>("cusparseDestroyDnVec", vector->described));
    }
    std::size_t bytes = 0;
    call_product<decltype(cusparseSpMV_bufferSize)>("cusparseSpMV_bufferSize", p_, v_, &bytes);
    space_ = {exec, bytes};
#if CUSPARSE_VERSION >= 12300
    call_product<decltype(cusparseSpMV_preprocess)>("cusparseSpMV_preprocess", p_, v_, space_.data());
#endif
  }

  PeerSolution solve(std::int64_t iterations) {
    PeerSolution solution{.name = "cuSPARSE and cuBLAS"};
    for (const std::int64_t count : {std::int64_t{1}, iterations}) {  // the first loads the kernels
      for (Vector* vector : {&x_, &p_, &v_}) exec_.clear(vector->values.data(), size_ * sizeof(double));
      r_.values.upload(system_.load);
      shadow_.values.upload(system_.load);
      scalars_.upload(std::vector<LoopScalars>(1));
      exec_.wait();
      const Stopwatch watch;
      for (std::int64_t k = 0; k < count; ++k) iterate();
      exec_.wait();
      solution.seconds = watch.seconds();
    }
    solution.x = x_.values.download();
    for (std::int32_t row = 0; row < size_; ++row) solution.x[row] /= diagonal_[row];
    return solution;
  }

 private:
  struct Vector {
    Array<double, CudaExec> values;
    cusparseDnVecDescr_t described = nullptr;
  };

  template <class Function, class Last>
  void call_product(const char* name, const Vector& from, Vector& to, Last last) {
    sparse_.call<Function>(name, handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &scalars_.data()->one, rows_,
                           from.described, &scalars_.data()->zero, to.described, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT,
                           last);
  }

  void iterate() {
    using Which = UpdateLoopScalars::Which;
    LoopScalars* s = scalars_.data();
    const auto multiply = [&](const Vector& from, Vector& to) {
      call_product<decltype(cusparseSpMV)>("cusparseSpMV", from, to, space_.data());
    };
    const auto dot = [&](const Vector& a, const Vector& b, double* sum) {
      CLEAVE_CALL(blas_, cublasDdot_v2, blas_.handle, size_, a.values.data(), 1, b.values.data(), 1, sum);
    };
    const auto add = [&](Vector& to, const double* factor, const Vector& from) {
      CLEAVE_CALL(blas_, cublasDaxpy_v2, blas_.handle, size_, factor, from.values.data(), 1, to.values.data(), 1);
    };
    const auto update = [&](Which which) { exec_.for_each("scalars", 1, UpdateLoopScalars{which, s}); };

    dot(shadow_, r_, &s->next_rho);
    update(Which::kBeta);
    add(p_, &s->minus_omega, v_);
    CLEAVE_CALL(blas_, cublasDscal_v2, blas_.handle, size_, &s->beta, p_.values.data(), 1);
    add(p_, &s->one, r_);
    multiply(p_, v_);
    dot(shadow_, v_, &s->denominator);
    update(Which::kAlpha);
    add(x_, &s->alpha, p_);
    add(r_, &s->minus_alpha, v_);
    multiply(r_, t_);
    dot(t_, r_, &s->numerator);
    dot(t_, t_, &s->denominator);
    update(Which::kOmega);
    add(x_, &s->omega, r_);
    add(r_, &s->minus_omega, t_);
    dot(r_, r_, &s->residual_square);
  }

  CudaExec& exec_;
  const algebra::HostSystem& system_;
  algebra::Cublas blas_;
  algebra::CudaLibrary sparse_;
  std::int32_t size_;
  algebra::SparseMatrix<CudaExec> matrix_;
  std::vector<double> diagonal_;
  Array<LoopScalars, CudaExec> scalars_;
  Array<std::byte, CudaExec> space_;
  Vector x_, r_, shadow_, p_, v_, t_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t rows_ = nullptr;
  std::vector<std::shared_ptr<void>> owners_;
};

}  // namespace cleave::bench
