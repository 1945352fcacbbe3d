#include <fmt/format.h>

#include <algorithm>

#include "kernels/statics/tangent_system.hpp"
#include "src/solvers/statics/equilibrium.hpp"

namespace cleave::statics {
namespace {

constexpr int kMostCorrections = 30;
constexpr double kSmallestLoadStep = 1.0 / 1024;
/// On the way to the full load, a state only has to be a good start for the next.
constexpr double kPassingTolerance = 1e-4;

/// Corrects the displacements until the elements' own forces balance the loads. In small kinematics the matrix stays,
/// and that is iterative refinement. In finite kinematics the load is cut into steps if it has to be.
class Newton {
 public:
  Newton(const StaticBody& body, std::vector<LoosePiece> loose, const EquilibriumOptions& options, const Target& target)
      : body_(body), loose_(std::move(loose)), options_(options), tangent_(make_tangent(body, target)) {
    linear_.kind = options.solver;
    linear_.repeatable = options.repeatable;
    linear_.name_unknown = [&body](std::int32_t unknown) {
      const Vec2 place = body.position[unknown / 2];
      return fmt::format("u{} at ({:g}, {:g})", "xy"[unknown % 2], place.x, place.y);
    };
    if (options.on_progress) {
      linear_.on_progress = [this](std::int64_t iterations, double residual) {
        options_.on_progress(found_.iterations + iterations, residual * smaller(found_.imbalance.fraction(), 1));
      };
    }
    found_.displacement = body.start;
  }

  Equilibrium run() {
    double step = 1;
    int steps = 0;
    while (carried_ < 1) {
      const NodeField before = found_.displacement;
      const double share = smaller(carried_ + step, 1);
      if (const auto failure = try_to_carry(share)) {
        step = (share - carried_) / 4;
        if (step < kSmallestLoadStep) refuse_load(*failure);
        found_.displacement = before;
        continue;
      }
      carried_ = share;
      step *= 2;
      ++steps;
    }
    if (found_.solver.empty()) {
      found_.solver = algebra::solver_name(options_.solver);
      found_.choice = "none was needed, since the start is in equilibrium";
    } else if (body_.is_finite()) {
      found_.choice += fmt::format("; {} of Newton's iterations", solves_);
      if (steps > 1) found_.choice += fmt::format(" in {} load steps", steps);
    }
    found_.usage = tangent_->usage();
    return std::move(found_);
  }

 private:
  [[noreturn]] void refuse_load(const std::string& failure) const {
    throw algebra::NotConverged(
        fmt::format("no stable equilibrium was found beyond {:.3g}% of the static load, where the body may buckle or "
                    "be crushed ({})",
                    100 * carried_, failure.substr(0, failure.find(". "))),
        R"(Load it less, or try static.solver = "relaxation", which can pass through a snap)");
  }

  [[noreturn]] void give_up() const {
    throw algebra::NotConverged(fmt::format("the static stage did not converge in {} iterations", found_.iterations),
                                is_out_of_iterations() ? "Raise static.max_iterations, or use another static.solver"
                                                       : "Raise static.tolerance, or use another static.solver");
  }

  [[nodiscard]] bool is_out_of_iterations() const {
    return options_.most_iterations > 0 && found_.iterations >= options_.most_iterations;
  }

  /// Says what went wrong, if a smaller load step might mend it.
  std::optional<std::string> try_to_carry(double share) {
    try {
      converge(share);
    } catch (const algebra::NotConverged& error) {
      if (!body_.is_finite() || solves_ == 0 || is_out_of_iterations()) throw;
      return error.what();
    } catch (const algebra::SingularMatrix&) {
      if (!body_.is_finite() || solves_ == 0) throw;
      return "its stiffness is no longer positive";
    }
    const ElementId inverted = body_.inverted_element(found_.displacement);
    if (inverted == kNone) return std::nullopt;
    const Vec2 middle = body_.problem.mesh.centroid(inverted);
    return fmt::format("the element at ({:g}, {:g}) turns inside out", middle.x, middle.y);
  }

  void converge(double share) {
    NodeField& u = found_.displacement;
    const double tolerance = share < 1 ? larger(options_.tolerance, kPassingTolerance) : options_.tolerance;
    for (int correction = 0;; ++correction) {
      const NodeField left = unbalanced_forces(share, correction > 0);
      NodeField change = u;
      body_.hold(change, share);
      const bool is_in_place = change == u;
      const Imbalance& imbalance = found_.imbalance;
      // Only the second correction has the tangent under this load, and so shows whether the body can carry it.
      if (is_in_place && imbalance.residual <= imbalance.goal(tolerance) && (share == 1 || correction > 1)) return;
      if (correction == kMostCorrections || is_out_of_iterations() || !std::isfinite(imbalance.residual)) give_up();
      // The first tangent is that of the last equilibrium: heat that has not yet moved anything could make it
      // indefinite.
      if (body_.is_finite()) {
        tangent_->assemble(u, correction == 0 ? carried_ : share);
      } else if (solves_ == 0) {
        tangent_->assemble(NodeField(u.size()), 0);
      }
      for (std::size_t node = 0; node < u.size(); ++node) change[node] -= u[node];
      solve(left, change,
            is_in_place && imbalance.residual > 0 ? 0.5 * imbalance.goal(tolerance) / imbalance.residual : 0);
      for (std::size_t node = 0; node < u.size(); ++node) u[node] += change[node];
      body_.hold(u, share);
      for (const LoosePiece& piece : loose_) piece.recenter(u);
    }
  }

  /// Less what would only accelerate loose pieces. `is_stressed` tells that the loads have taken hold.
  NodeField unbalanced_forces(double share, bool is_stressed) {
    const NodeField all = body_.unbalanced_forces(found_.displacement, share, found_.imbalance);
    NodeField left = all;
    for (const LoosePiece& piece : loose_) piece.relieve(found_.displacement, body_.mass, left);
    found_.imbalance.residual = norm(left);
    found_.spin_share = distance(all, left) / found_.imbalance.forces;
    // Below this the loads' hold on the angle may be too weak for a solver to feel.
    if (!is_stressed || !(found_.spin_share > 1e-9)) return left;
    bool has_changed = false;
    for (LoosePiece& piece : loose_) {
      if (!piece.is_steadied_by_loads()) continue;
      piece.stop_turning();
      has_changed = true;
    }
    return has_changed ? unbalanced_forces(share, false) : left;
  }

  void solve(const NodeField& load, NodeField& change, double wanted_share) {
    // No one solve has to reach the tolerance, which round-off may deny it: the next starts from the true residual.
    linear_.tolerance = std::clamp(wanted_share, body_.is_finite() ? 1e-4 : 1e-6, 0.1);
    if (options_.most_iterations > 0) linear_.most_iterations = options_.most_iterations - found_.iterations;
    std::vector<std::uint8_t> held = body_.held;
    for (const LoosePiece& piece : loose_) piece.pin(held);
    algebra::SolveReport report;
    try {
      report = tangent_->solve(held, linear_, load, change);
    } catch (const algebra::OutOfIterations&) {
      if (options_.most_iterations == 0) throw;
      found_.iterations = options_.most_iterations;
      give_up();
    }
    if (solves_++ == 0) found_.choice = report.choice;
    if (algebra::is_iterative(report.kind)) linear_.kind = report.kind;
    found_.solver = algebra::solver_name(report.kind);
    found_.iterations += report.iterations;
    if (options_.on_progress) options_.on_progress(found_.iterations, found_.imbalance.fraction());
  }

  const StaticBody& body_;
  std::vector<LoosePiece> loose_;
  const EquilibriumOptions& options_;
  std::unique_ptr<TangentSystem> tangent_;
  algebra::SolverOptions linear_;
  double carried_ = 0;  // the share of the load that is in equilibrium
  int solves_ = 0;
  Equilibrium found_;
};

}  // namespace

Equilibrium solve_by_newton(const StaticBody& body, std::vector<LoosePiece> loose, const EquilibriumOptions& options,
                            const Target& target) {
  return Newton(body, std::move(loose), options, target).run();
}

}  // namespace cleave::statics
