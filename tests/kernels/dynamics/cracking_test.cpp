#include "tests/kernels/dynamics/block.hpp"

// When and where facets crack. A uniform stress rises steadily, so the time of the first crack tells its stress.
namespace cleave {
namespace {

constexpr double kTensionRate = kYoung * 0.01;
constexpr double kShearRate = kShearModulus * 0.01;

std::string rising_tension() { return steady_flow("0.01 * x", "0"); }
std::string rising_shear() { return steady_flow("0", "0.01 * x"); }

/// It cracks in the first step that has reached the strength.
void expect_cracking_at(const BlockRun& run, double stress, double rate) {
  EXPECT_GE(run.cracking_time() * rate, stress);
  EXPECT_LT((run.cracking_time() - run.summary.time_step) * rate, stress);
}

TEST(Criterion, TensionCracksAtTheStrengthAndCompressionNever) {
  const std::string law = joint({"strength = 1.02", "shear_strength = 0.3", "fracture_energy = 0.01"});
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    expect_cracking_at(run_block(law + rising_tension(), {order}), 1.02, kTensionRate);
    EXPECT_EQ(run_block(law + steady_flow("-0.01 * x", "0"), {order}).summary.cracks.inserted, 0);
  }
}

TEST(Criterion, ShearCracksAtTheShearStrengthWhichDefaultsToTheStrength) {
  const std::string tables = joint({"strength = 1.02", "fracture_energy = 0.01"}) + rising_shear();
  expect_cracking_at(run_block(tables), 1.02, kShearRate);
  expect_cracking_at(run_block(tables, {"cohesive.shear_strength=2.51"}), 2.51, kShearRate);
  expect_cracking_at(run_block(tables, {"cohesive.shear_strength=0.31"}), 0.31, kShearRate);
}

TEST(Criterion, TensionLowersTheShearThatCracksAndFrictionRaisesIt) {
  const auto under = [](double stress) {
    return run_block(joint({"strength = 1", "shear_strength = 2.01", "fracture_energy = 0.01", "friction = 0.4"}) +
                     rising_shear() + entry("initial", {fmt::format("displacement = ['{} * x', 0]", stress / kYoung)}));
  };
  expect_cracking_at(under(0.6), 2.01 * 0.8, kShearRate);
  expect_cracking_at(under(-3), 2.01 + 0.4 * 3, kShearRate);
}

TEST(Criterion, TurnsWithTheFacetInFiniteKinematics) {
  const BlockRun run =
      run_block(joint({"strength = 1.02", "shear_strength = 0.1", "fracture_energy = 0.01"}) + rising_shear() +
                    entry("initial", {"displacement = ['-y - x', 'x - y']"}),  // a quarter turn: y is now its length
                {"model.kinematics=finite", "time.end=0.2"});
  expect_cracking_at(run, 1.02, kTensionRate);
  EXPECT_GT(run.last_frame.cracks.at(0).opening, 0);
  EXPECT_NEAR(run.last_frame.cracks.at(0).slip, 0, 1e-9);
}

TEST(CheckEvery, PutsACrackOffToTheNextCheck) {
  const std::string tables = joint({"strength = 1.02", "fracture_energy = 0.01"}) + rising_tension();
  EXPECT_NEAR(run_block(tables, {"time.check_every=10"}).cracking_time(), 30 * kStep, 1e-12);  // due in step 21
  EXPECT_NEAR(run_block(tables, {"time.check_every=7"}).cracking_time(), 21 * kStep, 1e-12);
}

TEST(Scatter, TheWeakestFacetCracksFirstAndTheSeedPicksIt) {
  const auto model_with = [](int seed) {
    return block_model(joint({"strength = 1", "fracture_energy = 0.01", "scatter = 0.5"}) + rising_tension(),
                       {"mesh.cells=[2,4]", "time.step=0.002", "time.end=0.2", fmt::format("seed={}", seed)});
  };
  std::vector<std::string> hashes;
  for (const int seed : {1, 2, 1}) {
    const Model model = model_with(seed);
    double weakest = 1.5;
    for (FacetId facet = 0; facet < model.problem.facets.count(); ++facet) {
      if (model.problem.facet_to_law[facet] == 0)
        weakest = std::min(weakest, model.problem.facet_strength[facet].normal);
    }
    const BlockRun run = run_on_one_core(model);
    expect_cracking_at(run, weakest, kTensionRate);
    EXPECT_EQ(std::ranges::min(run.last_frame.cracks, {}, &Crack::strength).strength, weakest);
    hashes.push_back(run.summary.state_hash);
  }
  EXPECT_NE(hashes[0], hashes[1]);
  EXPECT_EQ(hashes[0], hashes[2]);
}

TEST(Weibull, RefiningTheMeshDoesNotWeakenTheBody) {
  constexpr int kSeeds = 60;
  const std::string tables =
      joint({"strength = 1", "fracture_energy = 0.01", "weibull_modulus = 8", "weibull_length = 0.1"}) +
      rising_tension();
  // The joint is ten Weibull lengths long. Unscaled, 16 facets would be 23% weaker than 2.
  const double expected = std::tgamma(1 + 1.0 / 8) * std::pow(0.1, 1.0 / 8);
  for (const char* cells : {"mesh.cells=[2,2]", "mesh.cells=[2,16]"}) {
    double mean = 0;
    for (int seed = 1; seed <= kSeeds; ++seed) {
      const BlockRun run = run_block(tables, {cells, "mesh.order=1", "time.step=0.001", "time.end=0.12",
                                              "output.history=1", fmt::format("seed={}", seed)});
      mean += kTensionRate * (run.cracking_time() - 0.0005) / kSeeds;
    }
    EXPECT_NEAR(mean / expected, 1, 3 * 0.148 / std::sqrt(kSeeds)) << cells;  // three standard errors
  }
}

}  // namespace
}  // namespace cleave
