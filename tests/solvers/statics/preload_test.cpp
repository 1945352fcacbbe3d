#include "tests/solvers/statics/strip.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

const std::string kGripped = R"(
  time = {end = 4e-3}
  [[boundary]]
  on = "bottom"
  fixed = true
  [[boundary]]
  on = "top"
  displacement_y = 0.02
  )";
const std::string kBrittle = "[[cohesive]]\nstrength = 2.2e7\nfracture_energy = 2e4\nscatter = 0.1\n";

double notch_opening(const Frame& frame, Vec2 mouth) {
  std::vector<double> lips;
  for (std::size_t node = 0; node < frame.points.size(); ++node) {
    if (norm(frame.points[node] - mouth) < 1e-9) lips.push_back(frame.displacement[node].y);
  }
  return std::ranges::max(lips) - std::ranges::min(lips);
}

TEST(Preload, OpensTheNotchOfTheBarWhichThenStaysAtRest) {
  for (const char* kinematics : {"model.kinematics=small", "model.kinematics=finite"}) {
    const RunResult run = solve(load_model(
        "notched_bar", {"static.solver=auto", "cohesive=", "mesh.cells=[32,8]", "time.end=2e-6", kinematics}));
    // The grips are 60 um apart, and the arms beside the notch are nearly free of stress.
    EXPECT_NEAR(notch_opening(run.last_frame, {0, 2e-3}), 60e-6, 10e-6);
    EXPECT_LT(largest_kinetic_share(run), 1e-15);
    EXPECT_GT(run.summary.iterations, 0);
  }
}

TEST(Preload, ByEveryKindOfLoadLeavesTheBodyAtRest) {
  const std::string text = "time = {end = 4e-3}\n" + kClamped + kEdgeNotch + R"(name = "cut"
    [[boundary]]
    on = ["top", "cut"]
    pressure = "1e6 * x"
    [[boundary]]
    on = "right"
    traction = [1e7, 0]
    force = [0, 1e4]
    )";
  for (const char* solver : {"static.solver=cg", "static.solver=relaxation"}) {
    for (const char* order : {"mesh.order=1", "mesh.order=2"})
      EXPECT_LT(largest_kinetic_share(solve(strip(text, {solver, order, "model.gravity=[0,-1000]"}))), 1e-15);
  }
}

TEST(Preload, ANotchCutAfterItStartsClosedInTheUniformStress) {
  const Model model =
      strip(kGripped + kEdgeNotch + "cut = 'after_static'", {"model.kinematics=small", "material.poisson=0"});
  const RunResult run = solve(model);
  EXPECT_NEAR(run.history[0].energy.strain / (0.5 * kStripYoung * 0.02 * 0.02 * 2 * kStripThickness), 1, 1e-9);
  EXPECT_GT(largest_kinetic_share(run), 0.05);
}

TEST(Preload, LoadsActOnlyInTheirStage) {
  const std::string text = "time = {end = 1e-3}\n" + kOnRollers + "[[boundary]]\non = 'right'\ntraction = [1e6, 0]\n";
  const auto during = [&](const char* when) {
    return solve(strip(text + "during = " + when, {"model.kinematics=small"}));
  };
  const RunResult released = during("'static'");
  EXPECT_NEAR(column(released, "corner.ux"), 2e-3, 1e-11);
  EXPECT_EQ(column(released, "right.fx"), 0);
  const RunResult struck = during("'time'");
  EXPECT_EQ(column(struck, "corner.ux"), 0);
  EXPECT_NEAR(column(struck, "right.fx"), 1e6 * kStripThickness, 1e-6);
  EXPECT_NEAR(column(during("[0, 5e-4]"), "corner.ux"), 2e-3, 1e-11);
  EXPECT_EQ(column(during("[2e-4, 1]"), "corner.ux"), 0);
}

TEST(Preload, AVelocityHoldsTheInitialDisplacementAndThenMovesOn) {
  const RunResult run = solve(strip("time = {end = 1e-3}\ninitial = {displacement = ['1e-3 * x^3', 0]}\n" + kOnRollers +
                                        "[[boundary]]\non = 'right'\nvelocity_x = 2",
                                    {"model.kinematics=small"}));
  EXPECT_NEAR(column(run, "corner.sxx"), kStripYoung * 8e-3 / 2, 1);
  EXPECT_NEAR(run.summary.probes[0].displacement.x, 8e-3 + 2 * run.summary.time, 1e-14);
}

TEST(Preload, WarnsOfASupportThatUndoesItAndOfAStressBeyondTheStrength) {
  const RunResult run = solve(strip(kGripped +
                                    "during = 'static'\n[[boundary]]\nname = 'lid'\non = 'top'\n"
                                    "displacement_y = 0.019\nduring = 'time'\n" +
                                    kEdgeNotch + kBrittle));
  EXPECT_THAT(run.summary.warnings, testing::Contains(testing::HasSubstr("\"lid\" overrules the preload's")));
  EXPECT_THAT(run.summary.warnings, testing::Contains(testing::HasSubstr("static stress exceeds the strength of")));
}

void expect_same_crack_on(const std::vector<Target>& targets) {
  const std::string text = kGripped + "pressure = 1e6\n" + kEdgeNotch + kBrittle;
  for (const Overrides& settings : {Overrides{"static.solver=auto"},
                                    {"static.solver=bicgstab", "mesh.order=1"},
                                    {"static.solver=relaxation"},
                                    {"static.solver=relaxation", "static.damping=viscous"}}) {
    const Model model = strip(text, settings);
    const RunResult reference = solve(model, reference_target());
    ASSERT_GT(reference.summary.cracks.broken, 0);
    for (const Target& target : targets) {
      SCOPED_TRACE(settings.back() + " on " + label(target));
      const RunResult run = solve(model, target);
      EXPECT_EQ(run.summary.iterations, reference.summary.iterations);
      expect_same_bits(run, reference);
    }
  }
}

TEST(Preload, GivesTheSameCrackOnEveryHostTarget) {
  expect_same_crack_on({cpu_target(Schedule::kTiled, 3), checking_target(Schedule::kTiled, 1)});
}

TEST(CudaPreload, GivesTheSameCrackAsTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_same_crack_on(cuda_targets());
}

TEST(CudaPreload, ByADirectSolverAgreesWithTheCpuToRoundOff) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (const char* solver : {"static.solver=cholesky", "static.solver=gauss"}) {
    const Model model = strip(kGripped + kEdgeNotch, {solver, "time=", "static.tolerance=1e-14"});
    EXPECT_LT(difference(solve(model).last_frame, solve(model, cuda_target(Schedule::kTiled)).last_frame), 1e-12);
  }
}

class StaticFolder : public testing::Test {
 protected:
  ScratchFolder folder;
  RunOptions options{.output = folder / "out", .target = cpu_target()};
};

TEST_F(StaticFolder, APreloadedRunResumesToTheSameBitsWithoutSolvingAgain) {
  const std::string text = kGripped + kEdgeNotch + kBrittle;
  run_model(strip(text, {"time.end=2e-3", "output.history_interval=1e-4"}), options);
  options.resume = true;
  options.on_status = [](const std::string& status) { ADD_FAILURE() << status; };
  const Model whole = strip(text, {"output.history_interval=1e-4"});
  const RunResult resumed = run_model(whole, options);
  const RunResult unbroken = solve(whole);
  expect_same_bits(resumed, unbroken);
  EXPECT_EQ(resumed.summary.iterations, unbroken.summary.iterations);
  EXPECT_EQ(resumed.summary.warnings, unbroken.summary.warnings);
}

TEST_F(StaticFolder, HoldsOneFrameAndRowAndNoCheckpoint) {
  const Model model = strip(kGripped, {"time="});
  EXPECT_EQ(run_model(model, options).history.size(), 1U);
  for (const char* name :
       {"frames/bulk_00000.vtu", "frames.pvd", "report.html", "cracks.png", "deformed.png", "history.csv"})
    EXPECT_TRUE(exists(options.output / name)) << name;
  for (const char* name : {"frames/bulk_00001.vtu", "checkpoint"}) EXPECT_FALSE(exists(options.output / name));
  EXPECT_THAT(file_text(options.output / "summary.json"), testing::HasSubstr("\"static\": {\n    \"solver\": "));
  EXPECT_EQ(solve(load_model(options.output / "case.toml")).summary.state_hash, solve(model).summary.state_hash);
  options.resume = true;
  EXPECT_THROW(run_model(model, options), InputError);
}

TEST_F(StaticFolder, KeepsAnEarlierRunIfTheSolveFailsOrIsStopped) {
  run_model(strip(kGripped), options);
  const std::string summary = file_text(options.output / "summary.json");
  options.overwrite = true;
  EXPECT_THROW(run_model(strip(kGripped, {"static.max_iterations=2"}), options), RunError);
  const std::atomic<bool> stop = true;
  options.stop = &stop;
  const RunResult stopped = run_model(strip(kGripped), options);
  EXPECT_EQ(stopped.summary.status, "interrupted");
  EXPECT_FALSE(stopped.can_resume);
  EXPECT_EQ(file_text(options.output / "summary.json"), summary);
}

}  // namespace
}  // namespace cleave
