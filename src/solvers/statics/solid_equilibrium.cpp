#include "src/solvers/statics/solid_equilibrium.hpp"

#include <fmt/core.h>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/dynamics/heating.hpp"
#include "kernels/solids/bulk.hpp"
#include "kernels/solids/free_motions.hpp"
#include "kernels/solids/stable_step.hpp"
#include "src/solvers/statics/kinetic_damping.hpp"
#include "topology/core/prepared_loop.hpp"

namespace cleave::statics {
namespace {

/// Nothing cracks, every element has the same highest frequency, and its true weight is a load.
Problem with_even_frequencies(Problem problem) {
  problem.laws.clear();
  problem.facet_strength.clear();
  for (std::int16_t& law : problem.facet_to_law) law = law == kNotch ? kNotch : kUnbreakable;
  problem.probes.clear();
  const auto boundary = static_cast<int>(problem.boundaries.size());
  problem.boundaries.emplace_back();
  for (ElementId element = 0; element < problem.element_count() && problem.gravity != Vec3{}; ++element) {
    const double mass = problem.constants_of(element).density * size_of(problem, element);
    for (int k = 0; k < nodes_per_element(problem); ++k)
      problem.loads.push_back({{element, k}, boundary, mass * mass_share(problem, k) * problem.gravity});
  }
  problem.gravity = {};
  problem.scaled_density = solids::unit_frequency_densities(problem);
  return problem;
}

/// Mass times acceleration, over one step from rest. The engine must be halted or new.
std::vector<Vec3> forces_at_rest(dynamics::Engine& engine, double time_step) {
  engine.advance(1);
  std::vector<Vec3> forces = engine.state().get().solid.velocity;
  const std::vector<double> masses = engine.node_masses();
  for (std::size_t node = 0; node < forces.size(); ++node) forces[node] = 2 * masses[node] / time_step * forces[node];
  return forces;
}

class SolidRelaxation {
 public:
  SolidRelaxation(const Problem& frozen, const EquilibriumOptions& options, const Target& target)
      : problem_(with_even_frequencies(frozen)), options_(options), target_(target) {
    // What rounding leaves of balanced loads would carry a loose piece away.
    for (NodalLoad load : solids::find_free_motions(frozen).relief) {
      load.boundary = static_cast<int>(frozen.boundaries.size());
      problem_.loads.push_back(load);
    }
  }

  SolidEquilibrium run() {
    // Large strains stiffen the body, and so may need a shorter step.
    for (const double step_share : {0.9, 0.45, 0.2}) {
      problem_.time_step = 2 * step_share;
      found_.state = dynamics::initial_state(problem_);
      if (most_steps_ == 0) most_steps_ = 100'000 + std::llround(8000 * std::cbrt(found_.state.nodes.count));
      if (problem_.kinematics == Kinematics::kFinite || problem_.contact.is_on()) move_supports();
      if (!settle()) continue;
      found_.usage = engine_->usage();
      return std::move(found_);
    }
    throw algebra::NotConverged(
        "the static stage found no equilibrium: the load crushes the body, or turns elements inside out",
        "Load it less, or spread the load over more nodes");
  }

 private:
  static constexpr std::int64_t kFewestStepsBetweenChecks = 200, kMostStepsBetweenReports = 2000;

  void advance(std::int64_t steps) {
    while (steps > 0) {
      if (found_.iterations >= most_steps_) {
        throw algebra::NotConverged(fmt::format("the static stage did not converge: after {} steps of relaxation "
                                                "{:.2g} of the forces is out of balance",
                                                most_steps_, found_.imbalance.fraction()),
                                    "Check that the supports stop every turn that the loads drive. If they do, raise "
                                    "static.max_iterations or static.tolerance");
      }
      const auto now = std::min({steps, kMostStepsBetweenReports, most_steps_ - found_.iterations});
      engine_->advance(static_cast<Step>(now));
      found_.iterations += now;
      steps -= now;
      if (options_.on_progress) options_.on_progress(found_.iterations, found_.imbalance.fraction());
    }
  }

  /// Keeps the engine's displacements and contact's forces, and nothing of its motion.
  void take_state() {
    dynamics::State now = engine_->state().get();
    found_.state.solid.displacement = std::move(now.solid.displacement);
    found_.state.solid.contact_forces = std::move(now.solid.contact_forces);
  }

  /// Slowly, since a jump could turn the elements there inside out.
  void move_supports() {
    constexpr double kWidthsPerStep = 0.002;
    Problem moving = problem_;
    found_.state.solid.displacement =
        dynamics::evaluate_fields<Vec3>(problem_, found_.state.nodes, problem_.initial_displacement);
    double steps = 1;
    for (Support& support : moving.supports) {
      support.value -=
          found_.state.solid.displacement[found_.state.nodes.of[place_of(moving, support.at)]][support.component];
      steps = larger(
          steps, std::abs(support.value) / (kWidthsPerStep * side_shape(moving, support.at.element, 0).longest_edge));
    }
    steps = std::ceil(smaller(steps, 1e6));
    for (Support& support : moving.supports) {
      support.value /= steps * moving.time_step;
      support.is_displacement = false;
    }
    engine_ = dynamics::make_engine(moving, found_.state, target_);
    advance(static_cast<std::int64_t>(steps));
    take_state();
    engine_.reset();
    for (const Support& support : problem_.supports)
      found_.state.solid.displacement[found_.state.nodes.of[place_of(problem_, support.at)]][support.component] =
          support.value;
  }

  /// False if the motion has gone unstable.
  bool settle() {
    engine_ = dynamics::make_engine(problem_, found_.state, target_);
    KineticDamping damping;
    for (double first_forces = 0;;) {
      engine_->halt();
      take_state();
      Imbalance& imbalance = found_.imbalance;
      if (!measure_forces()) return false;
      // A body that is only heated or released ends with no forces at all.
      if (first_forces == 0) first_forces = imbalance.forces;
      imbalance.forces = larger(imbalance.forces, 1e-3 * first_forces);
      double squares = 0;
      for (const Vec3 force : forces_at_rest(*engine_, problem_.time_step)) squares += dot(force, force);
      imbalance.residual = std::sqrt(squares);
      if (!std::isfinite(imbalance.residual)) return false;
      if (imbalance.residual <= imbalance.goal(options_.tolerance)) return true;
      ++found_.iterations;
      damping.run(*engine_, std::max(kFewestStepsBetweenChecks, found_.iterations / 5), found_.iterations,
                  [&](std::int64_t steps) { advance(steps); });
    }
  }

  /// Sets all of the imbalance but its residual. False if an element is inside out.
  bool measure_forces() {
    const std::vector<double> temperature_change = temperature_change_at(problem_.heating, 0);
    const std::vector<Vec3>& u = found_.state.solid.displacement;
    const solids::Deformation body{found_.state.nodes.of, u, temperature_change};
    const solids::Bulk bulk(problem_);
    double squares = 0, rounding = 0;
    for (const NodalLoad& load : problem_.loads) squares += dot(load.force, load.force);
    const auto forces_of = [&](ElementId element) { return bulk.forces(element, bulk.stress(element, body)); };
    bool is_whole = true;
    for_each_prepared(
        problem_.element_count(), forces_of, [&](ElementId element, const solids::NodeVectors<2>& forces) {
          for (const Vec3 force : forces) squares += dot(force, force);
          std::array<Vec3, solids::kCorners> corners = problem_.solid.corners(element);
          for (int k = 0; k < solids::kCorners; ++k) {
            // At a frequency of 1, an element's mass is its stiffness.
            const Vec3 moved = u[body.element_to_nodes[place_of(problem_, {element, k})]];
            const double force = problem_.inertial_density(element) * size_of(problem_, element) * norm(moved);
            rounding += force * force;
            corners[k] += moved;
          }
          is_whole &= problem_.kinematics == Kinematics::kSmall || solids::TetShape::of(corners).volume > 0;
        });
    found_.imbalance.forces = std::sqrt(squares);
    found_.imbalance.round_off = 16 * std::numeric_limits<double>::epsilon() * std::sqrt(rounding);
    return is_whole;
  }

  Problem problem_;
  const EquilibriumOptions& options_;
  const Target& target_;
  std::int64_t most_steps_ = options_.most_iterations;
  std::unique_ptr<dynamics::Engine> engine_;
  SolidEquilibrium found_;
};

}  // namespace

SolidEquilibrium relax_solid(const Problem& frozen, const EquilibriumOptions& options, const Target& target) {
  return SolidRelaxation(frozen, options, target).run();
}

std::vector<Vec3> unbalanced_forces(const Problem& frozen, std::vector<Vec3> displacement, const Target& target) {
  Problem problem = with_even_frequencies(frozen);
  problem.time_step = 1;
  for (Support& support : problem.supports) support = {support.at, support.boundary, support.component, false, 0};
  dynamics::State state = dynamics::initial_state(problem);
  state.solid.displacement = std::move(displacement);
  return forces_at_rest(*dynamics::make_engine(problem, state, target), problem.time_step);
}

}  // namespace cleave::statics
