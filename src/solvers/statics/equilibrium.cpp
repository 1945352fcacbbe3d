#include "src/solvers/statics/equilibrium.hpp"

#include <fmt/format.h>

#include "src/solvers/statics/meetings.hpp"

namespace cleave::statics {
namespace {

Equilibrium solve_without_touching(const StaticBody& body, const std::vector<LoosePiece>& loose,
                                   const EquilibriumOptions& options, const Target& target) {
  Equilibrium found = solve_by_newton(body, loose, options, target);
  const auto inside = node_in_obstacle(body, found.displacement);
  if (const auto place = inside ? std::nullopt : new_overlap(body, found.displacement)) {
    throw algebra::NotConverged(fmt::format("faces meet near ({:g}, {:g}), which the {} solver cannot handle", place->x,
                                            place->y, found.solver),
                                R"(Use static.solver = "relaxation" or "auto")");
  }
  if (!inside) return found;
  throw algebra::NotConverged(
      fmt::format("the node at ({:g}, {:g}) meets an obstacle, which the {} solver cannot handle", inside->x, inside->y,
                  found.solver),
      R"(Use static.solver = "relaxation" or "auto")");
}

Equilibrium solve_by_fitting_method(const StaticBody& body, const EquilibriumOptions& options, const Target& target) {
  const std::vector<LoosePiece> loose = find_loose_pieces(body);
  const bool may_relax = options.relax || options.solver == algebra::SolverKind::kAuto;
  if (const auto cause = unheld_load(body, loose, may_relax))
    throw RunError(*cause, "Add a support that stops that motion");
  if (options.relax) return solve_by_relaxation(body, loose, options, target);

  if (!may_relax) return solve_without_touching(body, loose, options, target);
  if (body.problem.obstacles.empty() && !unheld_load(body, loose, false)) {
    // Only an overlap calls for relaxation here. Any other failure is the body's own.
    Equilibrium found = solve_by_newton(body, loose, options, target);
    if (!new_overlap(body, found.displacement)) return found;
  }
  // Often an obstacle is there only for the impact that follows, and no contact has to be found.
  if (!body.problem.obstacles.empty() && !unheld_load(body, loose, false)) {
    try {
      return solve_without_touching(body, loose, options, target);
    } catch (const algebra::NotConverged&) {  // NOLINT(bugprone-empty-catch): it needs an obstacle
    }
  }
  Equilibrium found = solve_by_relaxation(body, loose, options, target);
  found.choice += body.problem.obstacles.empty() ? ", since faces touch" : ", since the body needs its obstacles";
  return found;
}

}  // namespace

Equilibrium find_equilibrium(const StaticBody& body, const EquilibriumOptions& options, const Target& target) {
  Equilibrium found = solve_by_fitting_method(body, options, target);
  if (found.imbalance.fraction() > larger(options.tolerance, 1e-4)) {
    throw algebra::NotConverged(
        fmt::format("the static problem is too close to singular: round-off leaves {:.2g} of the forces "
                    "out of balance",
                    found.imbalance.fraction()),
        "Look for a part that is very slender, far softer than the rest, or barely held");
  }
  return found;
}

}  // namespace cleave::statics
