#pragma once

#include "kernels/algebra/host_system.hpp"

// Other people's solvers, which the benchmarks set beside ours. Each throws RunError if its library is absent.
namespace cleave::bench {

struct PeerSolution {
  std::string name;
  std::vector<double> x;
  double seconds = 0;  // of the solve alone, with the matrix already in the form and the place that the peer wants
  double setup_seconds = 0;  // of LAPACK: to allocate and fill that form
};

/// So many iterations of BiCGSTAB with a diagonal preconditioner, on a system with nothing held. On a GPU it is a loop
/// of cuSPARSE and cuBLAS calls, and on the CPU it is Eigen's.
PeerSolution peer_bicgstab(const Target& target, const algebra::HostSystem& system, std::int64_t iterations);
PeerSolution cusparse_bicgstab(const Target& target, const algebra::HostSystem& system, std::int64_t iterations);

/// dpbsv, in the band that the system's numbering gives, or dgesv, from the LAPACK that the system loads.
PeerSolution lapack_solve(const algebra::HostSystem& system, bool is_dense, int threads);

}  // namespace cleave::bench
