#pragma once

#include <optional>

#include "kernels/algebra/placed_system.hpp"

namespace cleave::algebra {

/// Solves by a factorization, and tells a singular matrix from a merely stiff one.
class DirectSolver {
 public:
  /// Throws as PlacedSystem::make_factors does.
  DirectSolver(PlacedSystem& system, FactorPlan plan);

  /// If the matrix is singular to working precision, or not positive definite where it must be, returns an unknown
  /// that takes part in a motion which nothing resists.
  std::optional<std::int32_t> factor();

  /// Adds to the solution what removes the residual last measured.
  void correct();

  [[nodiscard]] const FactorPlan& plan() const { return plan_; }

 private:
  std::optional<std::int32_t> find_free_motion();

  PlacedSystem& system_;
  FactorPlan plan_;
  std::unique_ptr<Factors> factors_;
  std::vector<double> scale_;  // by unknown; it gives the matrix a diagonal of ones, whatever the units
};

}  // namespace cleave::algebra
