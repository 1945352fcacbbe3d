#pragma once

#include "kernels/algebra/solver_options.hpp"
#include "kernels/algebra/sparse_matrix.hpp"

namespace cleave::algebra {

/// Solves systems with one matrix, which stays on its back end and must outlive the solver. It is compiled once for
/// each back end, in kernels/algebra/backends/.
template <class X>
class LinearSolver {
 public:
  /// `held` is not 0 for each unknown whose value is prescribed; it may be empty. Only the matrix's pattern is read
  /// here. Throws RunError if the method asked for does not suit the matrix or fit in memory.
  LinearSolver(const SparseMatrix<X>& matrix, const std::vector<std::uint8_t>& held, SolverOptions options);
  LinearSolver(const LinearSolver&) = delete;
  LinearSolver& operator=(const LinearSolver&) = delete;
  ~LinearSolver();

  /// Solves `matrix * x = load` in the rows that are not held. `x` comes in with the held values, which stay, and a
  /// first guess for the others. The first call factors or preconditions the matrix, and later ones reuse that.
  /// Throws SingularMatrix or NotConverged.
  SolveReport solve(const Array<double, X>& load, Array<double, X>& x);

  /// Call it after changing the matrix's values.
  void matrix_changed();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace cleave::algebra
