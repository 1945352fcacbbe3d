#include <gmock/gmock.h>

#include "tests/kernels/dynamics/block.hpp"

namespace cleave {
namespace {

/// Every element is loose and starts with a rough velocity. The step is `share` of the stable one.
BlockRun shake_loose_elements(const char* order, double share) {
  Model model = block_model(entry("notch", {"where = 'true'"}) +
                                entry("initial", {"velocity = ['sin(9 * x + 17 * y)', 'cos(23 * x - 5 * y)']"}),
                            {order, "mesh.jitter=0.2", "material.poisson=0.3", "time.step=auto"});
  model.problem.time_step = share * model.advice.stable.step;  // a case file could not ask for more than 1
  model.steps = 1000;
  return run_on_one_core(model);
}

void expect_no_alarm(const std::string& tables, const Settings& settings = {}) {
  for (const char* kinematics : {"model.kinematics=small", "model.kinematics=finite"}) {
    EXPECT_NO_THROW(run_block(tables, Settings{kinematics, "time.step=auto"} + settings)) << kinematics << tables;
  }
}

TEST(StableStep, OfTheNotchedBarIsThatOfItsFreeElement) {
  const Model model = load_model("notched_bar", {"time.step=auto"});
  EXPECT_NEAR(model.advice.stable.step, 7.54e-9, 0.005e-9);  // the reference has three digits
  EXPECT_NEAR(model.problem.time_step / model.advice.stable.step, 0.8, 0.001);
}

TEST(StableStep, AFreeElementIsStableJustUnderItAndNotAbove) {
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    // Central differences conserve an energy that bounds the strain energy, to a factor of 1 / (1 - share^2).
    for (const HistoryRow& row : shake_loose_elements(order, 0.999).history) {
      ASSERT_LE(row.energy.strain, row.energy.initial / (1 - 0.999 * 0.999)) << order;
    }
    EXPECT_THROW(shake_loose_elements(order, 1.001), RunError) << order;
  }
}

TEST(Instability, StopsARunThatStretchingHasStiffenedPastItsStep) {
  const std::string stretch = steady_flow("x", "y") + entry("boundary", {"at = [0.5, 0.5]", "force = [0.1, 0]"});
  EXPECT_THROW(run_block(stretch, {"model.kinematics=finite", "time.step=auto", "time.end=3"}), RunError);
  EXPECT_NO_THROW(run_block(stretch, {"model.kinematics=finite", "time.step=0.001", "time.end=3"}));
}

TEST(Instability, SuddenLoadsAndSupportsAreNotTakenForIt) {
  for (const char* action : {"force = [0.01, 0]", "displacement_x = 1e-4", "velocity_y = 0.01"}) {
    for (const char* timing : {"", "during = [0.1, 0.5]", "during = [0, 0.01]"}) {
      expect_no_alarm(entry("boundary", {"at = [0, 0]", action, timing}));
    }
  }
  expect_no_alarm(
      entry("obstacle", {"shape = 'wall'", "point = [0, -0.001]", "normal = [0, 1]", "velocity = [0, 0.01]"}));
  expect_no_alarm(left_end_fixed(), {"model.gravity=[0,-0.01]"});
}

TEST(Instability, ABodyThatShattersWithinAFewStepsIsNotTakenForUnstable) {
  const std::string tables = entry("cohesive", {"law = 'ppr'", "strength = 2", "shear_strength = 6",
                                                "fracture_energy = 0.002", "scatter = 0.2"}) +
                             entry("initial", {"velocity = ['0.16 * (x - 0.5)', '0.16 * (y - 0.5)']"});
  for (int seed = 1; seed <= 2; ++seed) {
    expect_no_alarm(tables, {"mesh.size=[1,1]", "mesh.cells=[4,4]", "mesh.order=1", "material.poisson=0.25",
                             "time.end=0.2", fmt::format("seed={}", seed)});
  }
}

TEST(Instability, ABodyThatWaitsInARigidPoseIsNotTakenForUnstable) {
  expect_no_alarm("");
  expect_no_alarm(entry("initial", {"displacement = [0.1, 0.3]"}));
  EXPECT_NO_THROW(run_block(entry("initial", {"displacement = ['-0.01 * y', '0.01 * x']"}), {"mesh.cells=[3,2]"}));
  EXPECT_NO_THROW(run_block(entry("initial", {"displacement = ['-0.2 * x - 0.6 * y', '0.6 * x - 0.2 * y']"}),
                            {"mesh.cells=[3,2]", "model.kinematics=finite"}));
}

TEST(Collapse, ABodyCrushedPastWhatItsLawCanBearIsWarnedOf) {
  const auto warnings = [](double end) {
    const std::string platens =
        "[[boundary]]\non = 'bottom'\nfixed = true\n[[boundary]]\non = 'top'\nvelocity_y = -0.5\n";
    const Model model = parse_model(kBlock + platens, "block",
                                    {"model.kinematics=finite", "time.step=0.001", fmt::format("time.end={}", end)});
    return run_model(model, {.target = {.device = Target::Device::kCpu, .threads = 1}}).summary.warnings;
  };
  EXPECT_THAT(warnings(0.4), testing::Not(testing::Contains(testing::HasSubstr("crushed"))));  // by 20%
  EXPECT_THAT(warnings(1.0), testing::Contains(testing::HasSubstr("crushed")));                // by 50%
}

}  // namespace
}  // namespace cleave
