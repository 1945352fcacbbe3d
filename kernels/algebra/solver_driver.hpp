#pragma once

#include <optional>

#include "kernels/algebra/direct/direct_solver.hpp"

namespace cleave::algebra {

/// Drives the solves of one system from the host: picks the method, repeats it until the true residual is small
/// enough, and says why if that fails.
class SolverDriver {
 public:
  SolverDriver(PlacedSystem& system, const Pattern& pattern, std::vector<std::uint8_t> held, SolverOptions options);

  SolveReport solve();
  void matrix_changed() { is_prepared_ = false; }

 private:
  enum class Outcome { kSolved, kStalled, kAtRoundOff, kBrokeDown, kOutOfIterations };

  struct Pick {
    SolverKind kind;
    std::string reason;
  };

  Pick pick();
  [[nodiscard]] FactorPlan plan_factors(SolverKind kind) const;
  bool try_direct(FactorPlan plan);
  void adopt(SolverKind kind, const std::string& reason);
  void prepare();
  Outcome refine(SolveReport& report);
  KrylovState::Status iterate(const ResidualSquares& squares, int restarts, SolveReport& report);
  bool turn_to_direct();
  [[nodiscard]] std::string name(std::int32_t unknown) const;
  [[noreturn]] void throw_singular(std::int32_t unknown) const;
  [[noreturn]] void throw_not_converged(Outcome outcome, const SolveReport& report) const;

  PlacedSystem& system_;
  const Pattern& pattern_;
  std::vector<std::uint8_t> held_;
  SolverOptions options_;
  std::int64_t free_unknowns_;
  SolverKind kind_ = SolverKind::kAuto;
  std::string choice_;
  std::optional<DirectSolver> direct_;
  bool is_prepared_ = false;
};

}  // namespace cleave::algebra
