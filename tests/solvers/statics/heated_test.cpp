#include "src/results/heat_frames.hpp"
#include "tests/solvers/statics/strip.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

/// From a stress-free 20 degrees, with a diffusivity of 1e-3.
Model heated_strip(const std::string& more, Overrides overrides = {}) {
  overrides.insert(overrides.begin(), {"heat.initial=20", "material.conductivity=500", "material.heat_capacity=500",
                                       "material.expansion=1e-5"});
  return strip(more, overrides);
}

const std::string kHotEdges = "[[boundary]]\nname = 'edges'\ntemperature = 120\n";
/// The source warms the strip evenly, by 100 degrees in all.
const Overrides kWarming{"heat.source=5e6", "heat.end=10", "heat.step=1", "model.kinematics=small"};

Overrides with(Overrides overrides, const Overrides& more) {
  overrides.insert(overrides.end(), more.begin(), more.end());
  return overrides;
}

TEST(ThermalEquilibrium, AFreeBodySwellsWithNoStress) {
  for (const std::string& solver : kStaticSolvers) {
    const RunResult run = solve(heated_strip(kHotEdges, {"static.solver=" + solver, "mesh.jitter=0"}));
    EXPECT_LT(stress_error(run.last_frame, {}), 1e-7 * kStripYoung * 1e-3) << solver;
    // The thermal strain is a Green's strain.
    EXPECT_NEAR(column(run, "corner.ux"), std::sqrt(1 + 2e-3) - 1, 1e-10) << solver;
    EXPECT_NEAR(column(run, "corner.temperature"), 120, 1e-8);
  }
}

TEST(ThermalEquilibrium, AStripBetweenWallsPushesOnThem) {
  for (const std::string& solver : kStaticSolvers) {
    const RunResult run = solve(heated_strip("[[boundary]]\non = 'right'\ndisplacement_x = 0\n" + kOnRollers,
                                             with(kWarming, {"static.solver=" + solver})));
    EXPECT_LT(stress_error(run.last_frame, {.xx = -1e6}), 0.1) << solver;
    EXPECT_NEAR(column(run, "right.fx"), -1e6 * kStripThickness, 0.01) << solver;
  }
}

TEST(ThermalEquilibrium, TwoLayersCurlAsTimoshenkoSays) {
  const RunResult run = solve(heated_strip(
      kClamped + kHotEdges,
      {"mesh.size=[2,0.04]", "mesh.cells=[50,2]", "mesh.jitter=0", "probe.at=[2,0.02]", "material.poisson=0",
       "material.1={where='y > 0.02', young=1e9, poisson=0, density=1, conductivity=1, expansion=0}"}));
  const double curvature = 1.5 * 1e-3 / 0.04;
  EXPECT_NEAR(column(run, "corner.uy") / (0.5 * curvature * 2 * 2), 1, 0.01);
}

TEST(HeatedRun, StaysAtRestAfterAThermalPreload) {
  const RunResult run = solve(heated_strip(kClamped + "temperature = '20 + 300 * y'", {"time.end=4e-3"}));
  EXPECT_LT(largest_kinetic_share(run), 1e-15);
  EXPECT_EQ(run.summary.stages.size(), 2U);
}

TEST(HeatedRun, ReplaysTheHistoryOverItsOwnTime) {
  const RunResult run = solve(heated_strip("[[boundary]]\nfixed = true", with(kWarming, {"static=", "time.end=0.03"})));
  for (std::size_t row = 0; row < run.history.size(); row += 50) {
    const double rise = 100 * run.history[row].time / run.summary.time;
    EXPECT_NEAR(column(run, "corner.temperature", row), 20 + rise, 1e-6);
    EXPECT_NEAR(column(run, "corner.sxx", row), -kStripYoung * 1e-5 * rise / 0.75, 0.1);
  }
  EXPECT_THAT(run.last_frame.temperature, testing::Each(testing::DoubleNear(120, 1e-6)));
  EXPECT_EQ(run.last_frame.temperature.size(), run.last_frame.points.size());
}

TEST(HeatedRun, WarnsOfAReplayThatIsFastBesideAWavesTransit) {
  const auto too_fast = testing::Contains(testing::HasSubstr("the heat is replayed in only 4.6 times the 0.00217"));
  EXPECT_THAT(heated_strip("", with(kWarming, {"time.end=0.01"})).advice.warnings, too_fast);
  EXPECT_THAT(heated_strip("", with(kWarming, {"time.end=0.03"})).advice.warnings,
              testing::Each(testing::Not(testing::HasSubstr("replayed"))));
  EXPECT_THAT(heated_strip(kHotEdges, {"static=", "time.end=0.03"}).advice.warnings,
              testing::Contains(testing::HasSubstr("strikes the body at once")));
}

const std::string kQuenched = kClamped + R"(
  [[boundary]]
  on = "top"
  film = {coefficient = 1e4, ambient = -500}
  [[cohesive]]
  strength = 5e5
  fracture_energy = 5
  scatter = 0.1
  )";
const Overrides kQuench{"heat.end=100", "heat.step=10", "time.end=0.01", "model.gravity=[0,-10]", "output.frames=3"};

void expect_resumed_as_unbroken(const Target& first, const Target& second) {
  const ScratchFolder folder;
  const Model model = heated_strip(kQuenched, kQuench);
  std::atomic<bool> stop = false;
  const auto halfway = [&](const Progress& progress) { stop = 2 * progress.step > progress.steps; };
  ASSERT_TRUE(run_model(model, {.output = folder.path(), .target = first, .on_progress = halfway, .stop = &stop})
                  .summary.status == "interrupted");
  const RunOptions resuming{.output = folder.path(), .target = second, .resume = true};
  EXPECT_THROW(run_model(heated_strip(kQuenched, with(kQuench, {"time.end=0.02"})), resuming), InputError);
  const RunResult unbroken = solve(model, reference_target());
  ASSERT_GT(unbroken.summary.cracks.broken, 0);
  expect_same_bits(run_model(model, resuming), unbroken);
}

TEST(HeatedRun, ResumesOnAnotherTargetToTheSameBits) {
  expect_resumed_as_unbroken(cpu_target(), checking_target(Schedule::kTiled, 1));
}

TEST(CudaHeatedRun, ResumesOnTheCpuToTheSameBits) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_resumed_as_unbroken(cuda_target(Schedule::kTiled), cpu_target());
}

TEST(HeatAlone, WritesItsFramesAndRowsAndTheFlowThroughEachBoundary) {
  const ScratchFolder folder;
  const Model model = heated_strip("[[boundary]]\non = 'left'\nflux = 70",
                                   with(kWarming, {"static=", "output.frames=2", "output.history=3"}));
  const RunResult run = run_model(model, {.output = folder.path(), .target = cpu_target()});
  EXPECT_THAT(run.named_columns, testing::ElementsAre("left.heat_flow", "corner.temperature"));
  ASSERT_EQ(run.history.size(), 4U);
  EXPECT_EQ(run.history[2].time, 7);
  EXPECT_NEAR(column(run, "corner.temperature", 2), 90, 1e-3);
  EXPECT_NEAR(column(run, "left.heat_flow", 2), 70 * kStripThickness, 1e-9);
  EXPECT_THAT(file_text(folder / "frames/bulk_00002.vtu"), testing::HasSubstr("Name=\"temperature\""));
  EXPECT_FALSE(exists(folder / "frames/bulk_00003.vtu"));
  EXPECT_THAT(file_text(folder / "summary.json"), testing::HasSubstr("\"corner\": {\n      \"temperature\": 1"));
}

TEST(HeatAlone, DrawsOnlyTheOuterFacesOfASolidThatLookAtTheViewer) {
  // A unit cube of two prisms.
  const heat::Problem cube{
      .points = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
      .cells = {{heat::CellType::kPrism, {0, 1, 2, 4, 5, 6, 0, 2, 3, 4, 6, 7}, {0, 0}}}};
  const Frame view = heat_view(cube);
  EXPECT_EQ(view.element_to_nodes.size(), 3 * 6U);
  EXPECT_THAT(view.element_to_nodes, testing::Each(testing::Ne(3)));  // the hidden corner
  EXPECT_THAT(heat_grid(cube).cell_types, testing::ElementsAre(13, 13));
}

}  // namespace
}  // namespace cleave
