#pragma once

#include "kernels/algebra/solver_options.hpp"
#include "kernels/contact/records.hpp"
#include "kernels/statics/loose_pieces.hpp"
#include "topology/exec/launch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::statics {

struct EquilibriumOptions {
  bool relax = false;  // by dynamic relaxation, else by Newton's method with `solver`
  algebra::SolverKind solver = algebra::SolverKind::kAuto;
  bool viscous = false;  // relaxation's damping, else kinetic
  double tolerance = 1e-10;
  std::int64_t most_iterations = 0;  // in all; 0 sets it by the size
  bool repeatable = false;           // `auto` must keep the same bits everywhere
  /// Called now and then. It may throw, to stop the solver.
  std::function<void(std::int64_t iterations, double residual)> on_progress;
};

struct Equilibrium {
  NodeField displacement;
  std::vector<contact::LastForce> contact_forces;
  std::string solver;  // what ran, as a case names it
  std::string choice;  // that in words, with the reason if `auto` picked it
  std::int64_t iterations = 0;
  Imbalance imbalance;
  double spin_share = 0;  // of the acting forces, left to turn a loose piece
  Usage usage;
};

/// On a resolved target. Throws RunError, with the cause, unless the displacements are in equilibrium.
Equilibrium find_equilibrium(const StaticBody& body, const EquilibriumOptions& options, const Target& target);

// The two methods, which leave the last checks to find_equilibrium. Newton's sees neither obstacles nor contact.
Equilibrium solve_by_newton(const StaticBody& body, std::vector<LoosePiece> loose, const EquilibriumOptions& options,
                            const Target& target);
Equilibrium solve_by_relaxation(const StaticBody& body, std::vector<LoosePiece> loose,
                                const EquilibriumOptions& options, const Target& target);

}  // namespace cleave::statics
