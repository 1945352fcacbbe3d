#include "topology/exec/checking.hpp"

#include "kernels/algebra/backends/backends.hpp"
#include "kernels/algebra/solver_work.hpp"

namespace cleave::algebra {

template <>
std::unique_ptr<Factors> place_factors(const SparseMatrix<CheckingExec>& matrix, const FactorPlan& plan) {
  return make_host_factors(
      matrix.pattern(), [&matrix] { return matrix.values().data(); }, plan, 1);
}

template class LinearSolver<CheckingExec>;

HostSolution solve_on_checking(const Target& target, const HostSystem& system, const SolverOptions& options,
                               int repeats) {
  CheckingExec exec(target.shuffle_seed);
  return solve_on(exec, system, options, repeats);
}

}  // namespace cleave::algebra
