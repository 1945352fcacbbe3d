#pragma once

#include <memory>

#include "kernels/algebra/solver_options.hpp"
#include "kernels/statics/static_body.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::statics {

/// A body's stiffness matrix on one device, and its solver.
class TangentSystem {
 public:
  TangentSystem() = default;
  TangentSystem(const TangentSystem&) = delete;
  TangentSystem& operator=(const TangentSystem&) = delete;
  virtual ~TangentSystem() = default;

  /// At these displacements, under `load_share` of the heat and the pressures.
  virtual void assemble(const NodeField& u, double load_share) = 0;
  /// As LinearSolver::solve. A direct solver keeps its factors and options until the matrix or `held` changes.
  virtual algebra::SolveReport solve(const std::vector<std::uint8_t>& held, const algebra::SolverOptions& options,
                                     const NodeField& load, NodeField& x) = 0;
  virtual Usage& usage() = 0;
};

/// On a resolved target.
std::unique_ptr<TangentSystem> make_tangent(const StaticBody& body, const Target& target);

// Each back end is one translation unit that only instantiates.
std::unique_ptr<TangentSystem> make_cpu_tangent(const StaticBody& body, const Target& target);
CLEAVE_TESTS_ONLY std::unique_ptr<TangentSystem> make_checking_tangent(const StaticBody& body, const Target& target);
std::unique_ptr<TangentSystem> make_cuda_tangent(const StaticBody& body, const Target& target);

}  // namespace cleave::statics
