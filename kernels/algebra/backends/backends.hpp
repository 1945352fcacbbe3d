#pragma once

#include <algorithm>

#include "kernels/algebra/host_system.hpp"
#include "kernels/algebra/linear_solver.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::algebra {

HostSolution solve_on_cpu(const Target& target, const HostSystem& system, const SolverOptions& options, int repeats);
CLEAVE_TESTS_ONLY HostSolution solve_on_checking(const Target& target, const HostSystem& system,
                                                 const SolverOptions& options, int repeats);
HostSolution solve_on_cuda(const Target& target, const HostSystem& system, const SolverOptions& options, int repeats);

template <class X>
HostSolution solve_on(X& exec, const HostSystem& system, const SolverOptions& options, int repeats) {
  const Stopwatch watch;
  SparseMatrix<X> matrix(exec, system.pattern);
  matrix.values().upload(system.values);
  const Array<double, X> load(exec, system.load);
  const auto start = [&] {
    return system.start.empty() ? Array<double, X>::zeros(exec, system.load.size())
                                : Array<double, X>(exec, system.start);
  };
  Array<double, X> x = start();
  LinearSolver<X> solver(matrix, system.held, options);
  HostSolution solution{.report = solver.solve(load, x)};
  solution.x = x.download();
  solution.seconds = watch.seconds();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    x = start();
    exec.wait();
    const Stopwatch again;
    solver.solve(load, x);
    solution.repeat_seconds = repeat == 0 ? again.seconds() : std::min(solution.repeat_seconds, again.seconds());
  }
  solution.usage = exec.usage();
  return solution;
}

}  // namespace cleave::algebra
