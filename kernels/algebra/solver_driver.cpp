#include "kernels/algebra/solver_driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cleave::algebra {
namespace {

/// Unless frames ask for it, `auto` considers no larger factors than these.
constexpr std::int64_t kMostDenseUnknowns = 500;
constexpr std::int64_t kMostBandUnknowns = 300'000;
constexpr double kMostBandEntries = 2.5e8;
/// After iterations fail, a factorization of a few seconds is worth trying.
constexpr double kMostRescueOperations = 2e11;
/// Round-off may keep the residual above the tolerance, up to this fraction of the load, as it does on a beam of very
/// many elements. Iterations cannot tell that from a singular matrix, and so must come nearer to the tolerance.
constexpr double kMostRoundOff = 1e-3;
constexpr double kMostIteratedTolerances = 1e4;

/// Both costs are in visits to an entry of a sparse matrix. Iterations grow with the distance across the mesh, but
/// time steps, with their heavy diagonal and good first guess, take few.
bool is_band_cheaper(const Pattern& pattern, const Ordering& order, std::int64_t solves) {
  constexpr double kOperationsPerVisit = 20, kIterationsPerLevel = 5, kIterationsPerTimeStep = 15;
  const double iteration = static_cast<double>(pattern.items.size()) + 4.0 * pattern.count();
  const double iterations = solves > 1 ? kIterationsPerTimeStep : kIterationsPerLevel * order.levels;
  const double factoring = order.operations / kOperationsPerVisit + 2 * order.entries;
  return order.entries <= kMostBandEntries &&
         factoring / static_cast<double>(std::max<std::int64_t>(solves, 1)) + order.entries < iterations * iteration;
}

}  // namespace

SolverDriver::SolverDriver(PlacedSystem& system, const Pattern& pattern, std::vector<std::uint8_t> held,
                           SolverOptions options)
    : system_(system),
      pattern_(pattern),
      held_(std::move(held)),
      options_(std::move(options)),
      free_unknowns_(std::ranges::count(held_, 0)) {
  CLEAVE_EXPECT(options_.tolerance > 0);
  if (options_.most_iterations <= 0) options_.most_iterations = 1000 * (1 + std::llround(std::sqrt(free_unknowns_)));
  const SolverKind kind = options_.kind;
  if (kind == SolverKind::kAuto) {
    const Pick picked = pick();
    adopt(picked.kind, picked.reason);
    return;
  }
  if (!options_.symmetric && (kind == SolverKind::kCg || kind == SolverKind::kCholesky)) {
    throw RunError(fmt::format("{} needs a symmetric matrix, and this one is not", solver_name(kind)),
                   R"(Use solver = "auto", "bicgstab" or "gauss")");
  }
  if (!is_iterative(kind)) direct_.emplace(system_, plan_factors(kind));
  adopt(kind, "");
}

SolverDriver::Pick SolverDriver::pick() {
  const SolverKind iterative = options_.symmetric ? SolverKind::kCg : SolverKind::kBicgstab;
  if (options_.repeatable) return {iterative, "its result has the same bits on every device"};
  if (!options_.symmetric) {
    if (free_unknowns_ <= kMostDenseUnknowns && try_direct(plan_factors(SolverKind::kGauss))) {
      return {SolverKind::kGauss, "the matrix is small and unsymmetric"};
    }
    return {iterative, "the matrix is unsymmetric"};
  }
  if (!options_.prefer_direct && free_unknowns_ > kMostBandUnknowns)
    return {iterative, "the matrix is symmetric and large"};
  FactorPlan plan = plan_factors(SolverKind::kCholesky);
  const std::int32_t half_band = plan.order.half_band;
  if (!options_.prefer_direct && !is_band_cheaper(pattern_, plan.order, options_.solves_per_matrix)) {
    return {iterative, fmt::format("iterating should cost less than a half-band of {}", half_band)};
  }
  if (!try_direct(std::move(plan)))
    return {iterative, fmt::format("a half-band of {} does not fit in memory", half_band)};
  return {SolverKind::kCholesky,
          options_.prefer_direct ? "this kind of matrix iterates badly" : "it should cost less than iterating"};
}

FactorPlan SolverDriver::plan_factors(SolverKind kind) const {
  const bool is_dense = kind == SolverKind::kGauss;
  return {.is_dense = is_dense,
          .is_asked_for = kind == options_.kind,
          .order = is_dense ? given_order(pattern_, held_) : narrow_order(pattern_, held_)};
}

bool SolverDriver::try_direct(FactorPlan plan) {
  try {
    direct_.emplace(system_, std::move(plan));
  } catch (const RunError&) {
    return false;
  }
  return true;
}

void SolverDriver::adopt(SolverKind kind, const std::string& reason) {
  kind_ = kind;
  choice_ = solver_name(kind);
  if (kind == SolverKind::kCholesky) choice_ += fmt::format(" with a half-band of {}", direct_->plan().order.half_band);
  if (!reason.empty()) choice_ += ", picked since " + reason;
}

void SolverDriver::prepare() {
  const FaultyRows faults = system_.invert_diagonal(options_.symmetric);
  if (faults.not_finite >= 0) {
    throw RunError(fmt::format("the matrix is not finite at {}", name(faults.not_finite)),
                   "Check the properties and the elements there");
  }
  if (faults.unresisted >= 0) throw_singular(faults.unresisted);
  if (is_iterative(kind_)) {
    system_.prepare_iterations(kind_);
  } else if (const auto unknown = direct_->factor()) {
    throw_singular(*unknown);
  }
  is_prepared_ = true;
}

SolveReport SolverDriver::solve() {
  if (!is_prepared_) prepare();
  SolveReport report{.kind = kind_, .choice = choice_};
  if (kind_ == SolverKind::kCholesky) report.half_band = direct_->plan().order.half_band;
  const Outcome outcome = refine(report);
  if (outcome == Outcome::kSolved) return report;
  const bool is_near = !is_iterative(kind_) || report.residual <= kMostIteratedTolerances * options_.tolerance;
  if (outcome == Outcome::kAtRoundOff && report.residual <= kMostRoundOff && is_near) {
    report.warning = fmt::format("round-off keeps the residual at {:.2g} of the load, above the tolerance of {:g}",
                                 report.residual, options_.tolerance);
    return report;
  }
  if (!is_iterative(kind_) || !turn_to_direct()) throw_not_converged(outcome, report);
  system_.zero_free_unknowns();
  return solve();
}

/// Each round corrects the solution by what the true residual calls for.
SolverDriver::Outcome SolverDriver::refine(SolveReport& report) {
  using Status = KrylovState::Status;
  ResidualSquares squares = system_.measure_residual();
  if (!std::isfinite(squares.load) || !std::isfinite(squares.terms)) {
    throw RunError("a load or a prescribed value is not finite, or too large to compute with",
                   "Check the loads and their units");
  }
  if (squares.load == 0) {
    system_.zero_free_unknowns();
    report.history = {0};
    return Outcome::kSolved;
  }
  report.residual = std::sqrt(squares.residual / squares.load);
  report.history = {report.residual};
  // A direct solver's answer should not depend on how good the first guess was.
  if (is_iterative(kind_) && report.residual <= options_.tolerance) return Outcome::kSolved;

  constexpr int kMostIdleRestarts = 4;
  for (int restarts = 0, idle = 0;;) {
    Status status = Status::kConverged;
    if (is_iterative(kind_)) {
      status = iterate(squares, restarts, report);
    } else {
      direct_->correct();
      ++report.iterations;
    }
    const double before = report.residual;
    squares = system_.measure_residual();
    report.residual = std::sqrt(squares.residual / squares.load);
    if (!is_iterative(kind_)) report.history.push_back(report.residual);
    if (report.residual <= options_.tolerance) return Outcome::kSolved;

    constexpr double kRoundOff = 2 * std::numeric_limits<double>::epsilon();
    const bool has_gained = report.residual < before / 2;
    const bool is_spent = report.iterations >= options_.most_iterations;
    if ((!has_gained || is_spent) && squares.residual <= kRoundOff * kRoundOff * squares.terms)
      return Outcome::kAtRoundOff;
    if (is_spent) return Outcome::kOutOfIterations;
    if (status != Status::kConverged) ++restarts;
    if (!has_gained && ++idle > kMostIdleRestarts)
      return status == Status::kConverged ? Outcome::kStalled : Outcome::kBrokeDown;
  }
}

KrylovState::Status SolverDriver::iterate(const ResidualSquares& squares, int restarts, SolveReport& report) {
  // Aiming a little low leaves room for the drift of the iterated residual from the true one. Far below round-off,
  // the iterated one means nothing.
  constexpr double kAim = 0.9, kMostGain = 1e-16, kMostGrowth = 1e12;
  const double aim = kAim * options_.tolerance;
  KrylovState state{.iterations = report.iterations,
                    .most_iterations = options_.most_iterations,
                    .goal = std::max(aim * aim * squares.load, kMostGain * kMostGain * squares.residual),
                    .ceiling = kMostGrowth * kMostGrowth * squares.residual};
  system_.start_iterations(state, restarts);
  while (state.is_running()) {
    std::vector<double> stretch;
    state = system_.iterate(stretch);
    for (const double square : stretch) report.history.push_back(std::sqrt(square / squares.load));
    if (options_.on_progress) options_.on_progress(state.iterations, report.history.back());
  }
  report.iterations = state.iterations;
  if (state.status == KrylovState::Status::kNotDefinite) {
    std::vector<double> motion = system_.search_direction();
    const std::vector<double> inverse = system_.inverse_diagonal();
    for (std::size_t k = 0; k < motion.size(); ++k)
      motion[k] = inverse[k] == 0 ? 0 : motion[k] * motion[k] / inverse[k];
    throw_singular(static_cast<std::int32_t>(std::ranges::max_element(motion) - motion.begin()));
  }
  if (state.status != KrylovState::Status::kDiverged) system_.add_iterated_correction();
  return state.status;
}

/// After iterations have failed, a factorization tells whether the matrix is singular. If not, `auto` may go on with
/// it.
bool SolverDriver::turn_to_direct() {
  if (free_unknowns_ > kMostBandUnknowns) return false;
  const SolverKind kind = options_.symmetric ? SolverKind::kCholesky : SolverKind::kGauss;
  FactorPlan plan = plan_factors(kind);
  if (plan.operations() > kMostRescueOperations || !try_direct(std::move(plan))) return false;
  if (const auto unknown = direct_->factor()) throw_singular(*unknown);
  if (options_.kind != SolverKind::kAuto || options_.repeatable) {
    direct_.reset();
    return false;
  }
  adopt(kind, fmt::format("{} did not converge", solver_name(kind_)));
  return true;
}

std::string SolverDriver::name(std::int32_t unknown) const {
  return options_.name_unknown ? options_.name_unknown(unknown) : fmt::format("unknown {}", unknown);
}

void SolverDriver::throw_singular(std::int32_t unknown) const {
  throw SingularMatrix(unknown, fmt::format("the matrix is singular: nothing determines {}", name(unknown)),
                       "Hold that part of the model, or join it to one that is held");
}

void SolverDriver::throw_not_converged(Outcome outcome, const SolveReport& report) const {
  if (!is_iterative(kind_) || (outcome == Outcome::kAtRoundOff && report.residual > kMostRoundOff)) {
    throw NotConverged(
        fmt::format(
            "the matrix is too ill-conditioned for double precision: {} leaves a residual of {:.2g} of the load",
            solver_name(kind_), report.residual),
        "Check that every part is held, and use fewer elements end to end, or stiffnesses that differ less");
  }
  const char* cause = outcome == Outcome::kAtRoundOff  ? "round-off allows no less"
                      : outcome == Outcome::kBrokeDown ? "it broke down at every restart"
                      : outcome == Outcome::kStalled   ? "it has stopped falling"
                                                       : "that is the limit";
  const char* cure = outcome == Outcome::kAtRoundOff
                         ? "Raise the tolerance, or make the stiffest and the softest parts less unlike"
                     : options_.symmetric ? R"(Check that every part is held, or use solver = "cholesky")"
                                          : R"(Check that every part is held, or use solver = "gauss")";
  const std::string fault = fmt::format(
      "{} did not converge: the residual is {:.2g} of the load, for a tolerance of {:g}, after {} "
      "iterations, and {}",
      solver_name(kind_), report.residual, options_.tolerance, report.iterations, cause);
  if (outcome == Outcome::kOutOfIterations) throw OutOfIterations(fault, cure);
  throw NotConverged(fault, cure);
}

}  // namespace cleave::algebra
