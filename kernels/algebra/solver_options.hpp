#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "topology/core/errors.hpp"

namespace cleave::algebra {

enum class SolverKind { kAuto, kCg, kBicgstab, kCholesky, kGauss };

/// As in a case file, in the order of SolverKind.
inline constexpr std::array<std::string_view, 5> kSolverNames{"auto", "cg", "bicgstab", "cholesky", "gauss"};

inline std::string_view solver_name(SolverKind kind) { return kSolverNames[static_cast<int>(kind)]; }
inline bool is_iterative(SolverKind kind) { return kind == SolverKind::kCg || kind == SolverKind::kBicgstab; }

struct SolverOptions {
  SolverKind kind = SolverKind::kAuto;
  /// On the residual's 2-norm, as a fraction of the load's. What held values pull counts as load.
  double tolerance = 1e-10;
  /// The matrix is symmetric and should be positive definite. cg and cholesky need that.
  bool symmetric = true;

  // What `auto` goes by, besides the matrix.
  bool repeatable = false;             // the result must have the same bits everywhere, as a crack's preload must
  bool prefer_direct = false;          // for beams, which iterate badly, and wherever a mechanism must be named
  std::int64_t solves_per_matrix = 1;  // as many are expected between two changes of the matrix

  std::int64_t most_iterations = 0;  // of one solve; 0 sets it by the size
  /// For messages, as in "uy of node 12". Without it they give the unknown's number.
  std::function<std::string(std::int32_t unknown)> name_unknown;
  /// Called now and then in a long solve. It may throw, to stop it.
  std::function<void(std::int64_t iterations, double residual)> on_progress;
};

struct SolveReport {
  SolverKind kind = SolverKind::kAuto;  // what ran; never kAuto
  std::string choice;                   // that in words, with the reason if `auto` picked it
  std::int64_t iterations = 0;          // for a direct solver, its substitutions
  double residual = 0;                  // computed afresh from the solution, as a fraction of the load
  std::vector<double> history;          // that fraction at the start and after each iteration
  std::int32_t half_band = 0;           // of cholesky, with the diagonal
  std::string warning;                  // for the user, if round-off kept the residual above the tolerance
};

/// The matrix does not determine `unknown`: it takes part in a motion that nothing resists.
class SingularMatrix : public RunError {
 public:
  SingularMatrix(std::int32_t at_fault, const std::string& cause, const std::string& cure)
      : RunError(cause, cure), unknown(at_fault) {}
  std::int32_t unknown;
};

/// The solver broke down, or did not reach the tolerance.
class NotConverged : public RunError {
 public:
  using RunError::RunError;
};

/// It used up SolverOptions::most_iterations.
class OutOfIterations : public NotConverged {
 public:
  using NotConverged::NotConverged;
};

}  // namespace cleave::algebra
