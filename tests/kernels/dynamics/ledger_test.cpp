#include <cstring>

#include "src/results/ledger.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/kernels/dynamics/block.hpp"
#include "tests/support/draws.hpp"

// The ledger closes with every load, obstacle and law, and nothing creates energy.
namespace cleave {
namespace {

using Ordeal = std::pair<std::string, std::string>;

/// Ways to break a unit square whose strength is 0.2% of its modulus. At a `force` of 2 or more, most crack all of it
/// within a few steps.
std::vector<Ordeal> ordeals(double force) {
  const auto times = [&](const char* line) { return fmt::format(fmt::runtime(line), force); };
  const std::string ground = entry("boundary", {"on = 'bottom'", "fixed = true"});
  const auto wall = [](const Settings& lines) { return entry("obstacle", Settings{"shape = 'wall'"} + lines); };
  return {
      {"burst", entry("initial", {times("velocity = ['{0} * 0.08 * (x - 0.5)', '{0} * 0.08 * (y - 0.5)']")})},
      {"spun", entry("initial", {times("velocity = ['{0} * (0.2 * x - 1.5 * y + 0.65)', '{0} * 1.5 * (x - 0.5)']")})},
      {"prestrained", entry("initial", {times("displacement = [0, '{} * 0.0006 * y']")}) +
                          steady_flow("0", times("{} * 0.01 * y")) +
                          entry("notch", {"from = [0, 0.5]", "to = [0.25, 0.5]"})},
      {"crushed", ground + entry("boundary",
                                 {"on = 'top'", "velocity_x = 0.01", "velocity_y = -0.03", times("amplitude = '{}'")})},
      {"sheared",
       ground + entry("boundary", {"on = 'top'", "displacement_x = 0.04", times("amplitude = '{} * sin(3 * t)'")}) +
           entry("boundary", {"on = 'top'", times("pressure = {}")})},
      {"pulsed", entry("boundary", {"on = ['left', 'right']", "pressure = -3", times("amplitude = '{} * sin(5 * t)'"),
                                    "during = [0.05, 0.4]"})},
      {"pulled",
       ground +
           entry("boundary", {"on = 'top'", "traction = [1, 2]", times("amplitude = [[0, 0], [0.1, {}], [0.4, 0]]")}) +
           entry("boundary", {"at = [0.5, 0.5]", times("force = ['{} * 0.1', 0]")})},
      {"walled", entry("initial", {times("velocity = ['{0} * 0.08', '{0} * -0.08']")}) +
                     wall({"point = [0, 0]", "normal = [0.05, 1]", "friction = 0.4"}) +
                     wall({"point = [1, 1]", "normal = [0, -1]", "velocity = [0, -0.04]", times("amplitude = '{}'")}) +
                     wall({"point = [1.01, 0]", "normal = [-1, 0]", "mass = 20", "friction = 0.2"})},
      {"struck",
       entry("boundary", {"on = 'bottom'", "velocity_y = 0"}) +
           entry("obstacle", {"shape = 'circle'", "center = [0.45, 1.4]", "radius = 0.4",
                              fmt::format("velocity = [0, {}]", -0.12 * force), "mass = 8", "friction = 0.4"})},
  };
}

Settings random_settings(int seed) {
  Draws draws(seed);
  const auto pick = [&](const char* key, std::initializer_list<const char*> values) {
    return fmt::format("{}={}", key, draws.one_of(values));
  };
  Settings settings{fmt::format("seed={}", seed),
                    pick("mesh.order", {"1", "2"}),
                    pick("mesh.jitter", {"0", "0.2"}),
                    pick("model.kinematics", {"small", "finite"}),
                    pick("model.plane", {"strain", "stress"}),
                    pick("model.damping", {"0", "0", "1"}),
                    pick("model.gravity", {"[0,0]", "[0,-0.1]"}),
                    pick("material.poisson", {"0", "0.25", "0.4"}),
                    pick("cohesive.shear_strength", {"2", "2", "1", "6"}),
                    pick("cohesive.fracture_energy", {"1e-4", "5e-4", "2e-3"}),
                    pick("cohesive.friction", {"0", "0.3", "1"}),
                    pick("time.check_every", {"1", "1", "5"})};
  if (draws.one_of({false, true})) return settings;
  return settings + Settings{"cohesive.law=ppr", pick("cohesive.shear_fracture_energy", {"1e-4", "5e-4", "2e-3"}),
                             pick("cohesive.alpha", {"1.3", "2", "4"}), pick("cohesive.beta", {"1.3", "2", "4"})};
}

Model square_under(const Ordeal& ordeal, const Settings& settings) {
  return block_model(ordeal.second + entry("cohesive", {"strength = 2", "fracture_energy = 1", "scatter = 0.2"}),
                     Settings{"mesh.size=[1,1]", "mesh.cells=[4,4]", "time.step=auto"} + settings);
}

double largest_error(const BlockRun& run) {
  double largest = 0;
  for (const HistoryRow& row : run.history) largest = std::max(largest, std::abs(row.energy.error));
  return largest;
}

/// The step that the run's warning about its balance asks for, or nothing if it has no such warning.
std::optional<std::string> advised_step(const BlockRun& run) {
  for (const std::string& warning : run.summary.warnings) {
    const std::size_t first = warning.find("time.step = ");
    if (warning.starts_with("the energy balance was off") && first != std::string::npos) {
      return fmt::format("time.step={}", std::stod(warning.substr(first + std::strlen("time.step = "))));
    }
  }
  return std::nullopt;
}

/// Central differences conserve energy exactly only where forces are linear in the displacements. In finite kinematics
/// a run may therefore miss its bound, but then it must say so, and its advice must work.
BlockRun expect_balanced_or_cured(const Ordeal& ordeal, const Settings& settings) {
  SCOPED_TRACE(testing::PrintToString(settings));
  const Model model = square_under(ordeal, settings);
  const double tolerance = model.problem.kinematics == Kinematics::kSmall ? 1e-6 : 0.002;
  BlockRun run = run_on_one_core(model);
  const auto step = advised_step(run);
  EXPECT_EQ(step.has_value(), largest_error(run) > tolerance);
  if (step) {
    expect_nothing_created(run.history);
    expect_balanced(run_on_one_core(square_under(ordeal, settings + Settings{*step, "time.check_every=1"})).history,
                    tolerance);
  } else {
    expect_balanced(run.history, tolerance);
  }
  return run;
}

class LedgerUnder : public testing::TestWithParam<int> {};

TEST_P(LedgerUnder, ClosesAndCreatesNothing) {
  constexpr int kCases = 12;
  int broken_bodies = 0;
  for (int seed = kCases * GetParam(); seed < kCases * (GetParam() + 1); ++seed) {
    const Ordeal ordeal = ordeals(1)[GetParam()];
    SCOPED_TRACE(testing::PrintToString(random_settings(seed)));
    const Model model = square_under(ordeal, random_settings(seed));
    const BlockRun run = run_on_one_core(model);
    expect_balanced(run.history, model.problem.kinematics == Kinematics::kSmall ? 1e-6 : 0.002);
    broken_bodies += run.fragments.size() > 1 ? 1 : 0;
  }
  EXPECT_GE(broken_bodies, kCases / 2) << "the loading is too gentle to test the cracks";
}

void expect_conserving_step_creates_nothing(const Ordeal& ordeal, const Settings& settings) {
  const BlockRun run = expect_balanced_or_cured(ordeal, settings + Settings{"model.cohesive_step=conserving"});
  SCOPED_TRACE(testing::PrintToString(settings));
  EXPECT_GT(run.summary.cracks.inserted, 0);
  check_rows(run.history, [](const Energy& energy, double put_in) {
    ASSERT_GE(energy.numerical + energy.contact + energy.friction, -1e-4 * put_in);
  });
}

TEST_P(LedgerUnder, TheConservingStepClosesAndCreatesUnderAHundredthOfAPercent) {
  constexpr int kCases = 12;
  for (int seed = kCases * GetParam(); seed < kCases * (GetParam() + 1); ++seed) {
    const Settings settings = random_settings(seed);
    expect_conserving_step_creates_nothing(ordeals(1)[GetParam()], settings + Settings{"model.contact=crack_faces"});
    if (std::ranges::count(settings, "model.kinematics=finite") > 0)
      expect_conserving_step_creates_nothing(ordeals(1)[GetParam()], settings);
  }
}

// In the first five, general contact and stops push on nodes that cohesive points still hold. In the last two, rings
// with high friction do not settle.
TEST(ConservingStep, CreatesNothingWhereOtherForcesChangeAJump) {
  const std::vector<Ordeal> all = ordeals(1);
  for (const int seed : {12, 39, 78, 84, 222, 65, 210})
    expect_conserving_step_creates_nothing(all[seed % all.size()], random_settings(seed));
}

TEST_P(LedgerUnder, CreatesNothingThoughAllOfItCracksAtOnce) {
  constexpr int kCases = 24;
  for (int seed = kCases * GetParam(); seed < kCases * (GetParam() + 1); ++seed) {
    expect_balanced_or_cured(ordeals(seed % 2 == 0 ? 2 : 4)[GetParam()],
                             random_settings(seed) + Settings{"time.end=0.25"});
  }
}

INSTANTIATE_TEST_SUITE_P(Ordeals, LedgerUnder, testing::Range(0, static_cast<int>(ordeals(1).size())),
                         [](const auto& index) { return ordeals(1)[index.param].first; });

// In these every facet opens in one step and closes in the next. Were `cohesive` to count the law's traction and not
// the one that acts, they would seem to create 2% to 10% of their energy.
TEST(Ledger, CracksThatOpenForOneStepCreateNothing) {
  for (const auto& [seed, force] : {std::pair{27, 1}, {63, 2}, {1782, 1}, {2241, 1}}) {
    const BlockRun run =
        run_on_one_core(square_under(ordeals(force)[0], random_settings(seed) + Settings{"time.end=0.2"}));
    expect_nothing_created(run.history);
  }
}

TEST(Ledger, TheErrorOfFiniteKinematicsIsWarnedOfAndFallsWithTheSquareOfTheStep) {
  const Ordeal burst = ordeals(4)[0];
  for (const int seed : {18, 72, 234}) {
    const BlockRun run = expect_balanced_or_cured(burst, random_settings(seed) + Settings{"time.end=0.2"});
    EXPECT_GT(largest_error(run), 0.002) << "the case is too gentle to test the warning";
  }
  // With no cracks, the motion does not depend on the step by chance.
  const auto error_at = [&](const char* step) {
    return largest_error(run_block(burst.second, {"model.kinematics=finite", "time.end=0.5", step}));
  };
  EXPECT_NEAR(error_at("time.step=0.002") / error_at("time.step=0.001"), 4, 0.1);
}

TEST(Ledger, WarnsOfATenthOfAPercentCreatedAndStopsAtOnePercent) {
  const Problem problem{.time_step = 4e-9};
  const Ledger ledger{.initial = 100};
  const auto creating = [](double amount) { return Energy{.initial = 100, .fracture = 50, .numerical = -amount}; };
  EXPECT_TRUE(ledger.warnings({{.energy = creating(0.09)}}, 0, problem).empty());
  EXPECT_EQ(ledger.warnings({{.energy = creating(0.3)}, {.energy = creating(0)}}, 0, problem),
            Settings{"cracks and contacts took less work than they spent, by up to 0.3% of the energy put in, so they "
                     "open or close too fast for the step. Repeat the run with time.step = 1e-09, and compare."});
  EXPECT_FALSE(ledger.instability(creating(0.99), 0, 0.8));
  EXPECT_TRUE(ledger.instability(creating(1.01), 0, 0.8));
}

TEST(Ledger, FacesThatSlideWhileTheyTurnCreateNothing) {
  for (int seed = 1; seed <= 6; ++seed) {
    const BlockRun run =
        run_block(entry("cohesive", {"strength = 2", "fracture_energy = 5e-4", "scatter = 0.2"}) +
                      entry("boundary", {"on = 'bottom'", "fixed = true"}) +
                      entry("boundary", {"on = 'top'", "displacement_x = 0.02", "amplitude = 'sin(3 * t)'"}) +
                      entry("boundary", {"on = 'top'", "pressure = 1"}),
                  {"mesh.size=[1,1]", "mesh.cells=[4,4]", "model.kinematics=finite", "time.step=auto", "time.end=2",
                   fmt::format("seed={}", seed)});
    expect_balanced(run.history, 0.002);
  }
}

TEST(Momentum, SurvivesShatteringWithContactAndFriction) {
  for (const char* kinematics : {"model.kinematics=small", "model.kinematics=finite"}) {
    const BlockRun run =
        run_block(entry("cohesive", {"strength = 2", "fracture_energy = 2e-4", "scatter = 0.2", "friction = 0.5"}) +
                      entry("initial", {"velocity = ['0.1 - 0.3 * (x - 1)', '0.2 + 0.3 * (y - 0.5)']"}),
                  {kinematics, "mesh.cells=[6,3]", "time.step=auto"});
    EXPECT_GT(run.fragments.size(), 5);
    EXPECT_GT(run.summary.energy.friction, 0);
    EXPECT_NEAR(norm(run.momentum() - kMass * Vec2{0.1, 0.2}), 0, 1e-12);
  }
}

}  // namespace
}  // namespace cleave
