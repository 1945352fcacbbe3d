#include "topology/exec/cpu.hpp"

#include "kernels/algebra/backends/backends.hpp"
#include "kernels/algebra/solver_work.hpp"

namespace cleave::algebra {

template <>
std::unique_ptr<Factors> place_factors(const SparseMatrix<CpuExec>& matrix, const FactorPlan& plan) {
  return make_host_factors(
      matrix.pattern(), [&matrix] { return matrix.values().data(); }, plan, matrix.exec().threads());
}

template class LinearSolver<CpuExec>;

HostSolution solve_on_cpu(const Target& target, const HostSystem& system, const SolverOptions& options, int repeats) {
  CpuExec exec(target.threads, target.profile);
  return solve_on(exec, system, options, repeats);
}

}  // namespace cleave::algebra
