#include "src/solvers/heat/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/heat/surfaces.hpp"
#include "src/solvers/heat/warnings.hpp"

namespace cleave::heat {
namespace {

constexpr int kMostPicardIterations = 200;
constexpr int kMostHalvings = 10;
constexpr double kRunaway = 1e12;  // times the first iterate
constexpr int kMostRefinements = 4;
/// A field that decays below this is zero, before the squares in the solver's norms underflow.
constexpr double kFadedAway = 1e-80;
/// A temperature counts as settled within this many times the linear solver's tolerance, of the step's change.
constexpr double kSettled = 100;
/// What round-off leaves in one row's balance, and in a solution, which the matrix's condition magnifies.
constexpr double kRowNoise = 1e-13;
constexpr double kSolutionNoise = 1e-9;

double largest_size(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = larger(std::abs(value), largest);
  return largest;
}

/// Aitken's relaxation of a fixed-point iteration, which damps one that swings back and forth.
class Relaxation {
 public:
  double factor_for(const std::vector<double>& change) {
    double overlap = 0;
    double length_squared = 0;
    for (std::size_t k = 0; k < last_.size(); ++k) {
      overlap = mul_add(last_[k], change[k] - last_[k], overlap);
      length_squared = mul_add(change[k] - last_[k], change[k] - last_[k], length_squared);
    }
    // With no swing there is nothing to damp.
    factor_ = overlap < 0 ? std::clamp(-factor_ * overlap / length_squared, 0.01, 1.0) : 1;
    last_ = change;
    return factor_;
  }

 private:
  std::vector<double> last_;
  double factor_ = 1;
};

class HeatRun {
 public:
  HeatRun(const Problem& problem, const Target& target, const Watcher& watcher)
      : problem_(problem),
        watcher_(watcher),
        surfaces_(problem),
        system_(make_system(problem, surfaces_.faces(), target)),
        temperature_(starting_temperature(problem)),
        residual_(problem.points.size()) {
    for (const Field field : kFields) {
      uses_temperature_[field] = field_uses_temperature(problem, field);
    }
    matrix_varies_ =
        uses_temperature_[kConductivity] || uses_temperature_[kCapacity] ||
        std::ranges::any_of(problem.boundaries, [](const auto& each) { return each.film.uses_temperature; });
    is_nonlinear_ = matrix_varies_ || uses_temperature_[kSource];
    if (!problem.is_steady()) {
      const auto [low, high] = std::ranges::minmax(problem.initial);
      initial_range_ = {low, high};
    }
  }

  Report run() && {
    const std::vector<double> no_inflow(problem_.boundaries.size());
    bool goes_on = problem_.is_steady() || watcher_.on_state({0, 0, temperature_, no_inflow});
    for (Step step = problem_.is_steady() ? 0 : 1; goes_on && step <= problem_.steps; ++step) {
      time_ = problem_.time_at(step);
      try {
        take_step(step);
      } catch (const algebra::SingularMatrix& error) {
        refuse_singular(error.unknown);
      }
      look_for_warnings();
      goes_on = watcher_.on_state({step, time_, temperature_, surfaces_.inflow(temperature_, residual_)});
    }
    report_.warnings = {overshoot_, skipped_peak_, round_off_};
    std::erase(report_.warnings, "");
    report_.colors = system_->colors();
    report_.usage = system_->usage();
    return std::move(report_);
  }

 private:
  void take_step(Step step) {
    if (!problem_.is_steady()) {
      if (largest_size(temperature_) < kFadedAway) std::ranges::fill(temperature_, 0);
      previous_.swap(temperature_);
      system_->set_previous(previous_);
      if (is_nonlinear_ || step < 3) {
        temperature_ = previous_;
      } else {  // a straight line through the last two steps is a closer first guess
        for (std::size_t k = 0; k < previous_.size(); ++k) temperature_[k] = 2 * previous_[k] - temperature_[k];
      }
    }
    if (surfaces_.hold(time_, temperature_)) system_->hold(surfaces_.held(), solver_options());
    base_ = problem_.is_steady() ? temperature_ : previous_;
    for (std::size_t k = 0; k < base_.size(); ++k) {
      if (surfaces_.held()[k] != 0) base_[k] = temperature_[k];
    }
    if (is_nonlinear_) {
      iterate();
    } else {
      assemble();
      solve();
    }
  }

  /// Picard's method: solve with the coefficients of the last temperatures until these no longer change.
  void iterate() {
    Relaxation relaxation;
    std::vector<double> change(temperature_.size());
    double first_size = 0;
    assemble();
    for (int iteration = 1;; ++iteration) {
      const std::vector<double> guess = temperature_;
      solve();
      ++report_.picard_iterations;
      std::ranges::transform(temperature_, guess, change.begin(), std::minus{});
      if (largest_size(change) <= settled(kSolutionNoise)) return;
      if (iteration == 1) first_size = larger(largest_size(temperature_), largest_size(guess));
      if (iteration == kMostPicardIterations || !(largest_size(temperature_) < kRunaway * first_size))
        refuse_unsettled(iteration, change);
      advance(guess, change, relaxation.factor_for(change));
      if (watcher_.on_progress) watcher_.on_progress();
    }
  }

  /// Moves part of the way and assembles there. An iterate may overshoot to where a formula does not hold, though the
  /// solution lies within its range, so then it moves less far.
  void advance(const std::vector<double>& guess, const std::vector<double>& change, double factor) {
    for (int halvings = 0;; ++halvings, factor /= 2) {
      for (std::size_t k = 0; k < guess.size(); ++k) temperature_[k] = mul_add(factor, change[k], guess[k]);
      try {
        assemble();
        return;
      } catch (const InputError& error) {
        if (halvings < kMostHalvings) continue;
        throw algebra::NotConverged(
            fmt::format("the heat cannot converge{}, since the temperature leaves the range of a formula",
                        when(problem_, time_)),
            error.what());
      }
    }
  }

  void assemble() {
    const bool is_first = diagonal_.empty();
    for (const Field field : kFields) {
      if (!is_first && !uses_temperature_[field] && !(field == kSource && problem_.source.uses_time)) continue;
      for (std::size_t block = 0; block < problem_.cells.size(); ++block) {
        system_->set_field(block, field,
                           sample_field(problem_, problem_.cells[block], field, {time_, temperature_, previous_}));
      }
    }
    const bool matrix_too = surfaces_.update(time_, temperature_) || is_first || matrix_varies_;
    if (const SiteId site = problem_.is_steady() && matrix_too ? surfaces_.floating_site() : kNone; site != kNone) {
      throw RunError(fmt::format("nothing sets the steady temperature of the piece with {}", site_name(problem_, site)),
                     "Give it a temperature, or a film whose coefficient stays above zero");
    }
    system_->set_shares(surfaces_.faces());
    system_->assemble(matrix_too);
    if (matrix_too) diagonal_ = system_->diagonal();
  }

  /// The unknown is the change from the base, so that the tolerance does not depend on the zero of the scale. That
  /// tolerance is on the whole load, in which a strong film or a good conductor can drown the other rows. So each row
  /// is checked against its own diagonal, and what is left over is solved for again.
  void solve() {
    system_->find_residual(base_, residual_);
    correct(base_);
    for (int round = 0;; ++round) {
      system_->find_residual(temperature_, residual_);
      const double limit = settled(kRowNoise);
      SiteId off = kNone;
      for (SiteId site = 0; site < std::ssize(residual_) && off == kNone; ++site) {
        if (surfaces_.held()[site] == 0 && !(std::abs(residual_[site]) <= limit * std::abs(diagonal_[site])))
          off = site;
      }
      if (off == kNone) return;
      if (round == kMostRefinements) {
        throw algebra::NotConverged(
            fmt::format("the heat does not balance at {}{}", site_name(problem_, off), when(problem_, time_)),
            "Check the units of conductivity and film, or use a larger heat.tolerance");
      }
      correct(temperature_);
    }
  }

  /// Solves for the residual at `from`, and adds that to it. The present temperatures are the first guess.
  void correct(const std::vector<double>& from) {
    std::vector<double> correction(from.size());
    std::ranges::transform(temperature_, from, correction.begin(), std::minus{});
    count(system_->solve_for_residual(correction));
    std::ranges::transform(from, correction, temperature_.begin(), std::plus{});
  }

  /// A difference of temperature that no longer matters. `noise` is a fraction of the temperatures themselves.
  [[nodiscard]] double settled(double noise) const {
    double change = 0;
    for (std::size_t k = 0; k < base_.size(); ++k) change = larger(std::abs(temperature_[k] - base_[k]), change);
    return smaller(kSettled * problem_.tolerance, 1e-3) * change + noise * largest_size(temperature_);
  }

  void count(const algebra::SolveReport& solve) {
    report_.solver = solve.kind;
    report_.choice = solve.choice;
    report_.iterations += solve.iterations;
    if (round_off_.empty() && !solve.warning.empty()) round_off_ = "heat: " + solve.warning;
  }

  [[nodiscard]] algebra::SolverOptions solver_options() const {
    algebra::SolverOptions options{.kind = problem_.solver, .tolerance = problem_.tolerance};
    options.symmetric = !problem_.has_convection();
    options.repeatable = problem_.repeatable;
    options.solves_per_matrix = matrix_varies_ ? 1 : std::max(problem_.steps, 1);
    options.name_unknown = [this](std::int32_t site) { return "the temperature of " + site_name(problem_, site); };
    if (watcher_.on_progress) options.on_progress = [this](std::int64_t, double) { watcher_.on_progress(); };
    return options;
  }

  /// Each kind is reported once.
  void look_for_warnings() {
    const Moment moment{time_, temperature_, previous_};
    const std::array range{smaller(initial_range_[0], surfaces_.range()[0]),
                           larger(initial_range_[1], surfaces_.range()[1])};
    if (overshoot_.empty()) overshoot_ = overshoot_warning(problem_, moment, range, settled(kSolutionNoise));
    if (skipped_peak_.empty()) skipped_peak_ = skipped_peak_warning(problem_, moment);
  }

  [[noreturn]] void refuse_singular(SiteId site) const {
    throw algebra::SingularMatrix(
        site,
        fmt::format("the heat's matrix is singular{}: to within round-off, nothing sets the temperature of {}",
                    when(problem_, time_), site_name(problem_, site)),
        problem_.has_convection() ? "Give a temperature where the flow enters"
                                  : "Check the units of conductivity, film, heat_capacity and heat.step");
  }

  [[noreturn]] void refuse_unsettled(int iterations, const std::vector<double>& change) const {
    const auto worst = static_cast<SiteId>(
        std::ranges::max_element(change, {}, [](double value) { return std::abs(value); }) - change.begin());
    throw algebra::NotConverged(
        fmt::format("the properties that depend on T did not converge{}: after {} Picard iterations, the temperature "
                    "of {} is {:.4g} and still changes by {:.3g}",
                    when(problem_, time_), iterations, site_name(problem_, worst), temperature_[worst], change[worst]),
        problem_.is_steady() ? "There may be no steady state. Give heat.end and heat.step to follow it in time"
                             : "Use a smaller heat.step, or properties that change less abruptly with T");
  }

  const Problem& problem_;
  const Watcher& watcher_;
  Surfaces surfaces_;
  std::unique_ptr<System> system_;
  std::array<bool, kFieldCount> uses_temperature_{};
  bool matrix_varies_ = false;
  bool is_nonlinear_ = false;
  std::array<double, 2> initial_range_ = surfaces_.range();  // empty if steady

  double time_ = 0;
  std::vector<double> temperature_, previous_, residual_;
  std::vector<double> base_;      // the temperatures before the step, with the held ones of its end
  std::vector<double> diagonal_;  // empty until the first assembly
  std::string round_off_;         // the solver's first warning
  std::string overshoot_, skipped_peak_;
  Report report_;
};

}  // namespace

Report solve(const Problem& problem, const Target& target, const Watcher& watcher) {
  return HeatRun(problem, target, watcher).run();
}

std::int64_t memory_need(const Problem& problem) {
  constexpr std::int64_t kVectors = 16;  // the points, the system's own, and the solver's
  std::int64_t bytes = 8 * kVectors * std::ssize(problem.points);
  for (const Cells& cells : problem.cells) {
    const std::int64_t nodes = nodes_per_cell(cells.type);
    // The matrix entries that a cell adds, in a large mesh of its type.
    constexpr std::array<std::int64_t, 4> kEntries{4, 23, 3, 11};
    const std::int64_t tables = 4 * (nodes * nodes + 2 * nodes + 1);
    std::int64_t formulas = 0;
    for (const Field field : kFields) formulas += field_is_formula(problem, field) ? 1 : 0;
    bytes += cells.count() * (tables + 12 * kEntries[static_cast<int>(cells.type)] + 8 * nodes * formulas);
  }
  return bytes;
}

}  // namespace cleave::heat
