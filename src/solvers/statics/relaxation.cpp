#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/dynamics/stable_step.hpp"
#include "src/solvers/statics/equilibrium.hpp"
#include "src/solvers/statics/fictitious_problem.hpp"
#include "src/solvers/statics/kinetic_damping.hpp"

namespace cleave::statics {
namespace {

/// A check brings the state to the host, which costs as much as some tens of steps.
constexpr Step kFewestStepsBetweenChecks = 200;
constexpr Step kMostStepsBetweenReports = 2000;
constexpr double kRestOfContact = 1e-5;

/// Dynamic relaxation: the engine steps the body with fictitious masses, and damping brings it to rest. Kinetic damping
/// stops it at each peak of its kinetic energy. Viscous damping is kept critical for the slowest mode that shows.
class Relaxation {
 public:
  Relaxation(const StaticBody& body, std::vector<LoosePiece> loose, const EquilibriumOptions& options,
             const Target& target)
      : body_(body),
        loose_(std::move(loose)),
        options_(options),
        target_(target),
        most_steps_(options.most_iterations > 0 ? options.most_iterations
                                                : 100'000 + std::llround(4000 * std::sqrt(body.nodes.count))) {
    // Obstacles and other pieces hold a piece in ways that only the motion shows.
    if (!body.problem.obstacles.empty()) loose_.clear();
    std::erase_if(loose_, [](const LoosePiece& piece) { return piece.may_rest_on_others; });
    for (LoosePiece& piece : loose_) {
      if (piece.is_steadied_by_loads()) piece.stop_turning();
    }
    found_.solver = "relaxation";
    found_.choice = fmt::format("dynamic relaxation with {} damping", options.viscous ? "viscous" : "kinetic");
  }

  Equilibrium run() {
    // Large strains stiffen the body, and so may need a shorter step.
    for (const double step_share : {0.9, 0.45, 0.2}) {
      if (attempt(step_share)) {
        found_.usage = engine_->usage();
        return std::move(found_);
      }
    }
    throw algebra::NotConverged(
        "the static stage found no equilibrium: the load crushes the body, or turns elements inside out",
        "Load it less, or spread the load over more nodes");
  }

 private:
  bool attempt(double step_share) {
    engine_.reset();
    problem_ = with_fictitious_masses(body_);
    problem_.time_step = step_share * stable_step(problem_).step;
    relief_.assign(body_.nodes.count, {0, 0});
    found_.displacement = body_.start;
    found_.contact_forces.clear();
    if (body_.is_finite() || problem_.contact.is_on()) move_supports();
    body_.hold(found_.displacement, 1);
    if (options_.viscous) problem_.damping = 0.2 / problem_.time_step;
    if (!settle()) return false;
    if (!loose_.empty()) {
      for (const LoosePiece& piece : loose_) piece.recenter(found_.displacement);
      // In finite kinematics that may have turned a piece against its loads.
      if (!settle()) return false;
    }
    return body_.inverted_element(found_.displacement) == kNone;
  }

  void start_engine(NodeField velocity = {}) {
    velocity.resize(body_.nodes.count);
    engine_.reset();
    engine_ = dynamics::make_engine(problem_,
                                    {.nodes = body_.nodes,
                                     .displacement = found_.displacement,
                                     .velocity = std::move(velocity),
                                     .obstacles = std::vector<dynamics::ObstacleMotion>(problem_.obstacles.size()),
                                     .contact = {found_.contact_forces}},
                                    target_);
    mass_ = engine_->node_masses();
  }

  void advance(std::int64_t steps) {
    while (steps > 0) {
      if (found_.iterations >= most_steps_) give_up();
      const auto now = std::min<std::int64_t>({steps, kMostStepsBetweenReports, most_steps_ - found_.iterations});
      engine_->advance(static_cast<Step>(now));
      found_.iterations += now;
      steps -= now;
      if (options_.on_progress) options_.on_progress(found_.iterations, found_.imbalance.fraction());
    }
  }

  [[noreturn]] void give_up() {
    if (found_.imbalance.forces == 0) check();
    throw algebra::NotConverged(
        fmt::format("the static stage did not converge: after {} steps of relaxation {:.2g} of the forces is out of "
                    "balance",
                    most_steps_, found_.imbalance.fraction()),
        cure());
  }

  [[nodiscard]] std::string cure() const {
    const std::vector<LoosePiece> loose = find_loose_pieces(body_);
    const bool has_contact = !body_.problem.obstacles.empty() || !found_.contact_forces.empty() ||
                             std::ranges::any_of(loose, &LoosePiece::may_rest_on_others);
    if (!has_contact)
      return R"(Raise static.max_iterations or static.tolerance. A slender body needs static.solver = "cholesky")";
    if (loose.empty()) return "Raise static.max_iterations or static.tolerance";
    return fmt::format(
        "The supports leave {} free to {}. Check that it starts against what is to hold it, and cannot slide or roll "
        "off. If it can, give it friction, or hold one of its nodes",
        loose[0].name(), loose[0].freedoms());
  }

  void move_supports() {
    const Step steps = steps_to_move_supports(body_);
    if (steps == 0) return;
    for (Support& support : problem_.supports) {
      const double start = body_.start[body_.node_of(support.at)][support.component];
      support.value = (support.value - start) / (steps * problem_.time_step);
      support.is_displacement = false;
    }
    start_engine();
    advance(steps);
    dynamics::State moved = engine_->state().get();
    found_.displacement = std::move(moved.displacement);
    found_.contact_forces = std::move(moved.contact.forces);
    engine_.reset();
    problem_.supports = body_.problem.supports;
  }

  /// False if the motion has gone unstable.
  bool settle() {
    start_engine();
    double best = std::numeric_limits<double>::infinity();
    for (int idle_checks = 0;; ++idle_checks) {
      const NodeField last_displacement = found_.displacement;
      const NodeField last_left = left_;
      const double drift = check();
      const Imbalance& imbalance = found_.imbalance;
      if (!std::isfinite(imbalance.residual)) return false;
      if (imbalance.residual < 0.5 * best) {
        best = imbalance.residual;
        idle_checks = 0;
      }
      // The rounding of many steps rings in the body, and leaves more than that of one state.
      if (idle_checks >= 10 && imbalance.residual <= 100 * imbalance.round_off) return true;
      // Faces that touch and let go by turns may keep it from coming quite to rest.
      const bool is_slow = idle_checks >= 20 || found_.iterations > most_steps_ / 4;
      if (is_slow && !found_.contact_forces.empty() && imbalance.fraction() <= kRestOfContact) return true;
      if (imbalance.residual <= imbalance.goal(options_.tolerance)) return true;
      if (drift > imbalance.residual) {
        stop_drift();
      } else if (options_.viscous && engine_->step() > kFewestStepsBetweenChecks) {
        tune_damping(last_displacement, last_left);
      }
      if (options_.viscous) {
        advance(std::llround(
            std::clamp(4 / (problem_.damping * problem_.time_step), 1.0 * kFewestStepsBetweenChecks, 1e6)));
      } else {
        damping_.run(*engine_, std::max<std::int64_t>(kFewestStepsBetweenChecks, found_.iterations / 20),
                     found_.iterations, [&](std::int64_t steps) { advance(steps); });
      }
    }
  }

  /// Finds the forces out of balance from the acceleration of one step, which has those of obstacles in it. Returns the
  /// norm of the part that only accelerates loose pieces, and is left out of the residual.
  double check() {
    if (engine_->step() == 0) damping_ = {};
    engine_->advance(1);  // so that the next is not a first step, whose kick is half
    dynamics::State before = engine_->state().get();
    engine_->advance(1);
    const NodeField next_velocity = engine_->state().get().velocity;
    found_.iterations += 2;
    found_.displacement = std::move(before.displacement);
    velocity_ = std::move(before.velocity);
    found_.contact_forces = std::move(before.contact.forces);
    NodeField all = body_.unbalanced_forces(found_.displacement, 1, found_.imbalance);
    for (NodeId node = 0; node < body_.nodes.count; ++node) {
      const Vec2 acceleration = (1 / problem_.time_step) * (next_velocity[node] - velocity_[node]);
      all[node] = mass_[node] * (acceleration + 0.5 * problem_.damping * (next_velocity[node] + velocity_[node]));
    }
    left_ = all;
    for (const LoosePiece& piece : loose_) piece.relieve(found_.displacement, mass_, left_);
    drift_ = std::move(all);
    for (NodeId node = 0; node < body_.nodes.count; ++node) drift_[node] -= left_[node];
    found_.imbalance.residual = norm(left_);
    found_.spin_share = distance(drift_, relief_) / found_.imbalance.forces;
    return norm(drift_);
  }

  /// A piece that keeps gaining speed would hide the peaks of the kinetic energy.
  void stop_drift() {
    engine_.reset();
    for (NodeId node = 0; node < body_.nodes.count; ++node) relief_[node] -= drift_[node];
    const Problem plain = with_fictitious_masses(body_);
    problem_.loads = plain.loads;
    problem_.boundaries = plain.boundaries;
    add_node_loads(body_, relief_, problem_);
    start_engine();
    damping_ = {};
  }

  /// By Rayleigh's quotient of the motion since the last check.
  void tune_damping(const NodeField& last_displacement, const NodeField& last_left) {
    double stiffness = 0;
    double inertia = 0;
    for (NodeId node = 0; node < body_.nodes.count; ++node) {
      const Vec2 moved = found_.displacement[node] - last_displacement[node];
      stiffness += dot(moved, last_left[node] - left_[node]);
      inertia += mass_[node] * dot(moved, moved);
    }
    if (!(inertia > 0)) return;
    const double present = problem_.damping;
    const double critical = std::clamp(2 * std::sqrt(positive_part(stiffness) / inertia), present / 4, 4 * present);
    if (critical > 0.8 * present && critical < 2 * present) return;
    problem_.damping = smaller(0.9 * critical, 1 / problem_.time_step);
    start_engine(velocity_);
  }

  const StaticBody& body_;
  std::vector<LoosePiece> loose_;
  const EquilibriumOptions& options_;
  const Target& target_;
  std::int64_t most_steps_;
  Problem problem_;
  std::unique_ptr<dynamics::Engine> engine_;
  std::vector<double> mass_;
  NodeField relief_;                   // loads that cancel the drift
  NodeField velocity_, left_, drift_;  // at the last check
  KineticDamping damping_;
  Equilibrium found_;
};

}  // namespace

Equilibrium solve_by_relaxation(const StaticBody& body, std::vector<LoosePiece> loose,
                                const EquilibriumOptions& options, const Target& target) {
  return Relaxation(body, std::move(loose), options, target).run();
}

}  // namespace cleave::statics
