#pragma once

#include "kernels/heat/problem.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::heat {

/// Valid only during the call that is given it.
struct State {
  Step step = 0;
  double time = 0;
  std::span<const double> temperature;  // at each site
  /// The heat per unit time that enters through each of Problem::boundaries, in the step that ends here.
  std::span<const double> inflow;
};

struct Watcher {
  /// Called with the initial state and after each step, or once if the problem is steady. False stops the solve.
  std::function<bool(const State&)> on_state;
  /// Called now and then within a step. It may throw, to stop the solve.
  std::function<void()> on_progress;
};

struct Report {
  algebra::SolverKind solver = algebra::SolverKind::kAuto;  // what ran
  std::string choice;                                       // that in words, with the reason if `auto` picked it
  std::int64_t iterations = 0;                              // of the linear solver, in all
  std::int64_t picard_iterations = 0;                       // 0 if nothing depends on the temperature
  int colors = 0;
  std::vector<std::string> warnings;
  Usage usage;  // of the back end
};

/// Solves on a resolved target. Throws RunError if it does not converge, and InputError if a formula leaves its range.
Report solve(const Problem& problem, const Target& target, const Watcher& watcher);

/// About how much memory that takes on the back end, with an iterative solver.
std::int64_t memory_need(const Problem& problem);

}  // namespace cleave::heat
