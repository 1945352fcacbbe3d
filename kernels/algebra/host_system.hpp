#pragma once

#include "kernels/algebra/pattern.hpp"
#include "kernels/algebra/solver_options.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::algebra {

/// A linear system in the host's memory.
struct HostSystem {
  Pattern pattern;
  std::vector<double> values;  // in the order of the pattern's items
  std::vector<double> load;
  std::vector<std::uint8_t> held;  // not 0 for each unknown that is held; may be empty
  std::vector<double> start;       // the held values, and a first guess for the others; empty for zeros
};

struct HostSolution {
  std::vector<double> x;
  SolveReport report;
  double seconds = 0;         // from the host's memory back to it, but for the repeats
  double repeat_seconds = 0;  // of the quickest repeat
  Usage usage;
};

/// Solves on a resolved target, and then `repeats` times more from the start, with everything in place.
HostSolution solve_system(const Target& target, const HostSystem& system, const SolverOptions& options,
                          int repeats = 0);

}  // namespace cleave::algebra
