#pragma once

#include <optional>

#include "kernels/algebra/solver_options.hpp"
#include "kernels/structures/membrane.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::structures {

struct Residual {
  std::int64_t iteration = 0;
  double fraction = 0;  // the forces out of balance, over those that act from outside
};

/// A component of a node.
struct Motion {
  NodeId node = kNone;
  int component = 0;
};

struct Equilibrium {
  enum class Status {
    kFound,
    kMechanism,      // nothing resists `at_fault`
    kRunaway,        // `at_fault` grew without bound
    kOutOfTries,     // of iterations, or of choices of slack cables
    kFilmCollapsed,  // around `at_fault`
    kFilmUnsettled,
    kCableCollapsed,  // one with no modulus, at `at_fault`
  };
  Status status = Status::kFound;
  Motion at_fault;

  std::vector<Six> displacements;
  std::vector<Patch> patches;  // one for each triangle
  std::string solver;
  std::string warning;  // a linear solver's
  std::int64_t iterations = 0;
  std::vector<Residual> history;  // never empty if it was found
  int film_updates = 0;
  double film_error = 0;  // the root mean square of the films' departure from their prestress, as a fraction of it
  Usage usage;
};

// Both take a resolved target. Of the options, relaxation reads the tolerance, most_iterations and on_progress.

/// By dynamic relaxation, with the same bits on every target.
Equilibrium relax(const Structure& structure, const algebra::SolverOptions& options, const Target& target);

/// Lines alone, under small displacements. Cables that would be in compression are taken out. Throws NotConverged.
Equilibrium solve_linear(const Structure& structure, const algebra::SolverOptions& options, const Target& target);

/// A motion that strains no line, in the displaced shape, or in the given one if `displacements` is empty.
std::optional<Motion> find_mechanism(Structure structure, const std::vector<Six>& displacements, const Target& target);

}  // namespace cleave::structures
