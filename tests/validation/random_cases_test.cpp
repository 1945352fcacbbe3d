#include <cstdlib>

#include "src/run/simulation.hpp"
#include "tests/kernels/contact/support.hpp"
#include "tests/validation/checked_run.hpp"
#include "tests/validation/random_case.hpp"

namespace cleave {
namespace {

/// CLEAVE_RANDOM_CASES asks for more.
int random_case_count() {
  const char* const wish = std::getenv("CLEAVE_RANDOM_CASES");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return wish == nullptr ? 200 : std::stoi(wish);
}

struct RandomRun {
  /// Its second half runs twice, the second time from a saved state and on the other schedule.
  RandomRun(const RandomCase& random, const std::vector<std::string>& overrides)
      : model(parse_model(random.text(), "random", overrides)) {
    Simulation simulation(model, cpu_target());
    before = momenta_of(model.problem, simulation.advance_observed().get());
    simulation.advance(model.steps / 2);
    const SavedSimulation saved = simulation.save().get();
    simulation.advance(model.steps);
    EXPECT_EQ(simulation.instability(), std::nullopt);
    if (simulation.instability()) return;
    const HashedFrame last = simulation.finish().get();
    after = momenta_of(model.problem, last.frame);
    history = simulation.history();
    warnings = simulation.ledger_warnings(history);

    Simulation resumed(model, saved, reference_target());
    resumed.advance(model.steps);
    EXPECT_EQ(resumed.finish().get().state_hash, last.state_hash);
    EXPECT_EQ(resumed.history().back().energy.numerical, history.back().energy.numerical);
  }

  Model model;
  Momenta before, after;
  std::vector<HistoryRow> history;
  std::vector<std::string> warnings;
};

TEST(RandomCases, KeepTheirEnergyAndMomentaOrAdviseAStepThatDoes) {
  int cracked = 0, warned = 0;
  for (int seed = 0; seed < random_case_count(); ++seed) {
    const RandomCase random(seed);
    SCOPED_TRACE(random.text());
    const RandomRun run(random, {});
    if (run.history.empty()) continue;
    cracked += run.history.back().cracks.inserted > 0 ? 1 : 0;
    const Problem& problem = run.model.problem;
    const bool is_finite = problem.kinematics == Kinematics::kFinite;
    if (random.is_free()) {
      EXPECT_LE(norm(run.after.linear - run.before.linear), 1e-12 * (run.before.linear_size + run.after.linear_size));
    }
    if (random.is_free() && is_finite && problem.contact.is_general) {
      EXPECT_NEAR(run.after.angular, run.before.angular,
                  1e-3 * std::max(run.before.angular_size, run.after.angular_size));
    }
    const double largest_error = is_finite ? kFiniteLedger : kSmallStrainLedger;
    if (run.warnings.empty()) {
      expect_balanced(run.history, largest_error);
      continue;
    }
    ++warned;
    const RandomRun advised(random, {fmt::format("time.step={}", problem.time_step / 4), "time.check_every=1"});
    expect_balanced(advised.history, largest_error);
  }
  fmt::print("of {} cases, {} cracked and {} were advised a shorter step\n", random_case_count(), cracked, warned);
  EXPECT_GT(cracked, 0.7 * random_case_count());
  EXPECT_LT(warned, 0.02 * random_case_count());
}

}  // namespace
}  // namespace cleave
