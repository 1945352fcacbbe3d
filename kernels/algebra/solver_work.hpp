#pragma once

#include <optional>

#include "kernels/algebra/krylov/krylov.hpp"
#include "kernels/algebra/linear_solver.hpp"
#include "kernels/algebra/residual.hpp"
#include "kernels/algebra/row_pass_host.hpp"
#include "kernels/algebra/solver_driver.hpp"

// The body of LinearSolver, for the files that instantiate it. A GPU's must also include its `row_pass`.
namespace cleave::algebra {

/// Each back end says where its factors go.
template <class X>
std::unique_ptr<Factors> place_factors(const SparseMatrix<X>& matrix, const FactorPlan& plan);

template <class X>
class LinearSolver<X>::Work final : public PlacedSystem {
 public:
  Work(const SparseMatrix<X>& matrix, const std::vector<std::uint8_t>& held, SolverOptions options)
      : exec_(matrix.exec()),
        matrix_(matrix),
        space_(exec_, matrix.size()),
        held_(exec_, held),
        inverse_diagonal_(Array<double, X>::zeros(exec_, space_.shape.padded_rows())),
        residual_(exec_, space_.shape.padded_rows()),
        squares_(Array<ResidualSquares, X>::zeros(exec_, 1)),
        faults_(exec_, 1),
        driver_(*this, matrix.pattern(), held, std::move(options)) {}

  SolveReport solve(const Array<double, X>& load, Array<double, X>& x) {
    CLEAVE_EXPECT(load.size() == size() && x.size() == size() && &load != &x);
    load_ = load.read();
    x_ = &x;
    return driver_.solve();
  }

  void matrix_changed() { driver_.matrix_changed(); }

  FaultyRows invert_diagonal(bool symmetric) override {
    exec_.clear(faults_.data(), sizeof(FaultyRows));
    exec_.for_each(
        "invert_diagonal", size(),
        InvertDiagonal<X>{matrix_.view(), held_.read(), symmetric, size(), inverse_diagonal_.view(), faults_.data()});
    const FaultyRows found = faults_.download()[0];
    const auto row = [&](std::int32_t from_the_end) { return from_the_end == 0 ? -1 : size() - from_the_end; };
    return {row(found.not_finite), row(found.unresisted)};
  }

  [[nodiscard]] std::vector<double> inverse_diagonal() const override { return unpadded(inverse_diagonal_); }

  ResidualSquares measure_residual() override {
    row_pass(exec_, "residual", space_,
             MeasureResidual<X>{matrix_.view(), inverse_diagonal_.read(), load_, x_->read(), residual_.view()},
             squares_.data());
    return squares_.download()[0];
  }

  [[nodiscard]] std::vector<double> residual() const override { return unpadded(residual_); }

  void add_to_solution(const std::vector<double>& correction) override {
    residual_.upload(correction);
    add(residual_, false);
  }

  void zero_free_unknowns() override {
    exec_.for_each("zero_unknowns", size(), ZeroFreeUnknown<X>{inverse_diagonal_.read(), x_->view()});
  }

  void prepare_iterations(SolverKind kind) override {
    if (!krylov_) krylov_.emplace(kind, matrix_, space_, inverse_diagonal_, residual_);
    krylov_->copy_matrix();
  }

  void start_iterations(const KrylovState& state, int restarts) override { krylov_->start(state, restarts); }
  KrylovState iterate(std::vector<double>& residual_squares) override { return krylov_->iterate(residual_squares); }
  void add_iterated_correction() override { add(krylov_->correction(), !krylov_->is_cg()); }
  [[nodiscard]] std::vector<double> search_direction() const override { return unpadded(krylov_->direction()); }

  std::unique_ptr<Factors> make_factors(const FactorPlan& plan) override { return place_factors(matrix_, plan); }

 private:
  [[nodiscard]] std::int32_t size() const { return matrix_.size(); }

  [[nodiscard]] std::vector<double> unpadded(const Array<double, X>& vector) const {
    std::vector<double> values(size());
    vector.download(values);
    return values;
  }

  void add(const Array<double, X>& correction, bool is_scaled) {
    exec_.for_each("add_correction", size(),
                   AddCorrection<X>{inverse_diagonal_.read(), correction.read(), is_scaled, x_->view()});
  }

  X& exec_;
  const SparseMatrix<X>& matrix_;
  PassSpace<X> space_;
  Array<std::uint8_t, X> held_;
  Array<double, X> inverse_diagonal_, residual_;
  Array<ResidualSquares, X> squares_;
  Array<FaultyRows, X> faults_;
  std::optional<Krylov<X>> krylov_;
  View<const double, X> load_;
  Array<double, X>* x_ = nullptr;
  SolverDriver driver_;  // last, since it calls the rest as it is made
};

template <class X>
LinearSolver<X>::LinearSolver(const SparseMatrix<X>& matrix, const std::vector<std::uint8_t>& held,
                              SolverOptions options) {
  CLEAVE_EXPECT(held.empty() || std::ssize(held) == matrix.size());
  work_ = std::make_unique<Work>(matrix, held.empty() ? std::vector<std::uint8_t>(matrix.size()) : held,
                                 std::move(options));
}

template <class X>
LinearSolver<X>::~LinearSolver() = default;

template <class X>
SolveReport LinearSolver<X>::solve(const Array<double, X>& load, Array<double, X>& x) {
  return work_->solve(load, x);
}

template <class X>
void LinearSolver<X>::matrix_changed() {
  work_->matrix_changed();
}

}  // namespace cleave::algebra
