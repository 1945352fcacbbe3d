#include <Eigen/IterativeLinearSolvers>

#include "src/bench/peers/peers.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::bench {

PeerSolution peer_bicgstab(const Target& target, const algebra::HostSystem& system, std::int64_t iterations) {
#ifdef CLEAVE_HAS_CUDA
  if (target.device == Target::Device::kCuda) return cusparse_bicgstab(target, system, iterations);
#endif
  using Rows = Eigen::SparseMatrix<double, Eigen::RowMajor>;  // the form that Eigen multiplies on several threads
  const std::int32_t size = system.pattern.count();
  const Eigen::Map<const Rows> matrix(size, size, std::ssize(system.values), system.pattern.first.data(),
                                      system.pattern.items.data(), system.values.data());
  Eigen::setNbThreads(target.threads);
  Eigen::BiCGSTAB<Rows> solver(matrix);
  solver.setMaxIterations(iterations).setTolerance(0);
  PeerSolution solution{.name = "Eigen", .x = std::vector<double>(size)};
  const Stopwatch watch;
  Eigen::VectorXd::Map(solution.x.data(), size) = solver.solve(Eigen::VectorXd::Map(system.load.data(), size));
  solution.seconds = watch.seconds();
  return solution;
}

}  // namespace cleave::bench
