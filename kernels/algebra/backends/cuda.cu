#include "kernels/algebra/backends/backends.hpp"
#include "kernels/algebra/row_pass.cuh"
#include "kernels/algebra/solver_work.hpp"
#ifdef CLEAVE_HAS_CUDA_LIBRARIES
#include "kernels/algebra/direct/cuda_factors.cuh"
#endif

namespace cleave::algebra {
namespace {

std::unique_ptr<Factors> make_cuda_factors([[maybe_unused]] const SparseMatrix<CudaExec>& matrix,
                                           [[maybe_unused]] const FactorPlan& plan) {
#ifdef CLEAVE_HAS_CUDA_LIBRARIES
  return std::make_unique<CudaFactors>(matrix, plan);
#else
  throw RunError("this build found no headers of cuBLAS, cuSOLVER and cuSPARSE",
                 "Build again with the whole CUDA Toolkit, or use --device cpu");
#endif
}

}  // namespace

template <>
std::unique_ptr<Factors> place_factors(const SparseMatrix<CudaExec>& matrix, const FactorPlan& plan) {
  constexpr double kOperationsWorthLibraries = 3e10;  // which take about as long to start as a CPU takes for these
  if (plan.is_asked_for || plan.operations() > kOperationsWorthLibraries) {
    try {
      return make_cuda_factors(matrix, plan);
    } catch (const RunError&) {
      if (plan.is_asked_for) throw;
    }
  }
  auto download = [&matrix, values = std::vector<double>()]() mutable {
    return (values = matrix.values().download()).data();
  };
  return make_host_factors(matrix.pattern(), download, plan, 0);
}

template class LinearSolver<CudaExec>;

HostSolution solve_on_cuda(const Target& target, const HostSystem& system, const SolverOptions& options, int repeats) {
  CudaExec exec(target.cuda_index, target.profile);
  return solve_on(exec, system, options, repeats);
}

}  // namespace cleave::algebra
