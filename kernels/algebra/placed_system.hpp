#pragma once

#include <memory>

#include "kernels/algebra/direct/factors.hpp"
#include "kernels/algebra/krylov/state.hpp"
#include "kernels/algebra/solver_options.hpp"

namespace cleave::algebra {

/// The squares of 2-norms over the rows that are not held.
struct ResidualSquares {
  double residual = 0;
  double load = 0;   // with what the held values pull
  double terms = 0;  // of the sizes of a row's terms, added up: what round-off is a fraction of

  [[nodiscard]] static CLEAVE_HD bool is_running() { return true; }
};

/// The first row of each kind, or -1.
struct FaultyRows {
  std::int32_t not_finite;
  std::int32_t unresisted;  // all zero, or in a symmetric matrix, with a diagonal that is not positive
};

/// A system in some back end's memory, as the code that drives a solve sees it. That code is then compiled once.
class PlacedSystem {
 public:
  PlacedSystem() = default;
  PlacedSystem(const PlacedSystem&) = delete;
  PlacedSystem& operator=(const PlacedSystem&) = delete;
  virtual ~PlacedSystem() = default;

  /// Comes first, whenever the matrix has changed.
  virtual FaultyRows invert_diagonal(bool symmetric) = 0;
  /// Zero in held rows. Where the diagonal is zero, the row's largest entry stands in.
  [[nodiscard]] virtual std::vector<double> inverse_diagonal() const = 0;

  virtual ResidualSquares measure_residual() = 0;
  [[nodiscard]] virtual std::vector<double> residual() const = 0;
  virtual void add_to_solution(const std::vector<double>& correction) = 0;
  virtual void zero_free_unknowns() = 0;

  virtual void prepare_iterations(SolverKind kind) = 0;
  /// From the residual last measured.
  virtual void start_iterations(const KrylovState& state, int restarts) = 0;
  virtual KrylovState iterate(std::vector<double>& residual_squares) = 0;
  virtual void add_iterated_correction() = 0;
  [[nodiscard]] virtual std::vector<double> search_direction() const = 0;

  /// Throws RunError if they would not fit, or need a library that is absent. `plan` must outlive them.
  virtual std::unique_ptr<Factors> make_factors(const FactorPlan& plan) = 0;
};

}  // namespace cleave::algebra
