#pragma once

#include <atomic>

#include "kernels/algebra/krylov/steps.hpp"
#include "kernels/algebra/solver_options.hpp"

namespace cleave::algebra {

/// Negative, and so apart from the keys of whoever else uses the back end.
inline std::int64_t new_replay_key() {
  static std::atomic<std::int64_t> last = 0;
  return --last;
}

/// The arrays and launches of one iterative method.
template <class X>
class Krylov {
 public:
  Krylov(SolverKind kind, const SparseMatrix<X>& matrix, const PassSpace<X>& space,
         const Array<double, X>& inverse_diagonal, Array<double, X>& residual)
      : exec_(matrix.exec()),
        space_(space),
        is_cg_(kind == SolverKind::kCg),
        matrix_(matrix, residual.size()),
        correction_(exec_, residual.size()),
        direction_(exec_, residual.size()),
        image_(exec_, residual.size()),
        shadow_(exec_, is_cg_ ? 0 : residual.size()),
        residual_image_(exec_, is_cg_ ? 0 : residual.size()),
        history_(Array<double, X>::zeros(exec_, kKrylovHistory)),
        state_(exec_, 1),
        v_{inverse_diagonal.read(), residual.view(), correction_.view(),     direction_.view(),
           image_.view(),           shadow_.view(),  residual_image_.view(), history_.view()} {}

  void copy_matrix() { matrix_.copy_values(v_.inverse_diagonal, !is_cg_); }

  /// From the residual as it is now, which the iterations overwrite.
  void start(const KrylovState& state, int restarts) {
    state_.upload({&state, 1});
    iterations_ = state.iterations;
    batches_ = 1;
    if (is_cg_) return run("cg_start", StartCg<X>{v_});
    run("bicgstab_start", StartBicgstab<X>{v_, restarts});
  }

  /// Runs a stretch of iterations with no word to the host, and appends their residuals' squares.
  KrylovState iterate(std::vector<double>& history) {
    for (int batch = 0; batch < batches_; ++batch) {
      exec_.replay(key_, [&] {
        for (int k = 0; k < kBatch; ++k) launch_iteration();
      });
    }
    KrylovState state;
    state_.download({&state, 1});
    const std::vector<double> ring = history_.download();
    for (; iterations_ < state.iterations; ++iterations_) history.push_back(ring[iterations_ % kKrylovHistory]);
    // Launches after the end do nothing, but take time, so a stretch is short beside the solve so far.
    if (!X::kOnHost) batches_ = std::min(batches_ + 1, kKrylovHistory / kBatch);
    return state;
  }

  /// BiCGSTAB's is yet to be multiplied by the inverse diagonal.
  [[nodiscard]] const Array<double, X>& correction() const { return correction_; }
  [[nodiscard]] const Array<double, X>& direction() const { return direction_; }
  [[nodiscard]] bool is_cg() const { return is_cg_; }

 private:
  static constexpr int kBatch = 8;

  template <class Step>
  void run(const char* name, const Step& step) {
    row_pass(exec_, name, space_, step, state_.data());
  }

  void launch_iteration() {
    if (is_cg_) {
      run("cg_product", CgProduct<X>{v_, matrix_.view(), direction_.read()});
      run("cg_update", CgUpdate<X>{v_});
      run("cg_direction", CgDirection<X>{v_});
    } else {
      run("bicgstab_product", BicgstabProduct<X>{v_, matrix_.view(), direction_.read()});
      run("bicgstab_half_step", BicgstabHalfStep<X>{v_});
      run("bicgstab_stabilize", BicgstabStabilize<X>{v_, matrix_.view(), {v_.residual.data, direction_.size()}});
      run("bicgstab_update", BicgstabUpdate<X>{v_});
    }
  }

  X& exec_;
  const PassSpace<X>& space_;
  bool is_cg_;
  SlicedMatrix<X> matrix_;
  Array<double, X> correction_, direction_, image_, shadow_, residual_image_, history_;
  Array<KrylovState, X> state_;
  KrylovVectors<X> v_;
  std::int64_t key_ = new_replay_key();
  std::int64_t iterations_ = 0;  // whose history the host has
  int batches_ = 1;
};

}  // namespace cleave::algebra
