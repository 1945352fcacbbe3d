#include <gmock/gmock.h>

#include "src/run/run.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/support/targets.hpp"

// Damping, added mass, viscosity, grading and preloads, on a column with E = 1 and nu = 0 that stands on its foot.
namespace cleave {
namespace {

constexpr const char* kColumn = R"(
cohesive = []
mesh = { generate = "rectangle", size = [1, 10], cells = [1, 10] }
model = { kinematics = "small" }
material = [{ young = 1, poisson = 0, density = 1 }]
boundary = [{ on = "bottom", displacement_y = 0 }, { on = "left", displacement_x = 0 }, { on = "top", pressure = 1e-3 }]
probe = [{ at = [0.5, 10] }, { at = [0.3, 5.2] }]
time = { end = 400 }
output = { frames = 0 }
)";
constexpr const char* kLayers =
    "material.orthotropic={ young = [3, 1, 2], poisson = [0.3, 0.2, 0.2], shear = [0.4, 0.4, 0.4] }";

RunResult run_column(const std::vector<std::string>& overrides) {
  RunResult run = run_model(parse_model(kColumn, "column", overrides), {.target = cpu_target()});
  if (run.history.size() > 1) expect_balanced(run.history, 1e-6);
  return run;
}

double sinking(const RunResult& run) { return -run.summary.probes[0].displacement.y; }

std::vector<double> series_of(const RunResult& run, const std::string& column) {
  std::vector<double> values;
  values.reserve(run.history.size());
  for (const HistoryRow& row : run.history)
    values.push_back(row.named.at(std::ranges::find(run.named_columns, column) - run.named_columns.begin()));
  return values;
}

TEST(LocalDamping, BringsASuddenLoadToRestAndTakesHalfItsWork) {
  const RunResult run = run_column({"model.local_damping=0.7"});
  EXPECT_NEAR(sinking(run), 0.01, 1e-5);
  EXPECT_NEAR(run.summary.energy.local_damping, 0.5 * run.summary.energy.external, 0.01 * run.summary.energy.external);
}

TEST(LocalDamping, DoesNotDragABodyThatMovesSteadily) {
  const RunResult run =
      run_column({"model.local_damping=0.9", "boundary=", "initial.velocity=[0.01, -0.02]", "time.end=50"});
  EXPECT_NEAR(run.summary.probes[0].velocity.y, -0.02, 1e-12);
}

TEST(LocalDamping, LeavesTheForceOfAContactAsItIs) {
  const RunResult run = run_column({"model.local_damping=0.7", "boundary=[{ on = 'top', pressure = 1e-3 }]",
                                    "obstacle=[{ name = 'floor', shape = 'wall', point = [0, 0], normal = [0, 1] }]"});
  EXPECT_NEAR(series_of(run, "floor.fy").back(), 1e-3, 1e-5);
}

TEST(LeastStep, AddsMassOnlyAsNeededAndTheMassHasNoWeight) {
  const double own_step = parse_model(kColumn, "column").problem.time_step;
  EXPECT_EQ(parse_model(kColumn, "column", {fmt::format("time.least_step={}", 0.9 * own_step)}).added_mass, 0);
  const RunResult run = run_column({fmt::format("time.least_step={}", 2 * own_step), "model.local_damping=0.7",
                                    "time.end=1500", "model.gravity=[0, -1e-4]", "boundary.2.pressure=0"});
  EXPECT_THAT(run.summary.time_step / own_step, testing::AllOf(testing::Ge(2), testing::Le(2.0001)));
  // Local damping shortens the stable step by the root of 1.7.
  EXPECT_NEAR(run.summary.added_mass, 4 * 1.7 - 1, 1e-3);
  EXPECT_NEAR(sinking(run), 1e-4 * 100 / 2, 2e-5);
  EXPECT_NEAR(run.fragments.at(0).mass, 10, 1e-12);
}

TEST(BulkViscosity, TakesTheRingingOutOfAFrontAndLeavesItsHeight) {
  const auto stresses = [](const std::string& viscosity) {
    return series_of(run_column({"mesh.cells=[2,40]", "time.end=12", "model.bulk_viscosity=" + viscosity}),
                     "probe_1.syy");
  };
  const std::vector<double> ringing = stresses("[0, 0]"), smooth = stresses("[0.3, 1.5]");
  EXPECT_LT(std::ranges::min(ringing), -1.15e-3);
  EXPECT_GT(std::ranges::min(smooth), -1.05e-3);
  EXPECT_NEAR(smooth.back(), -1e-3, 3e-5);
}

TEST(GradedMaterial, SinksAndWeighsAsItsIntegrals) {
  const RunResult run = run_column(
      {"time=", "static.solver=auto", "mesh.cells=[1,40]", "material.young=1 + y / 10", "material.density=1 + y"});
  EXPECT_NEAR(sinking(run), 0.01 * std::log(2), 1e-6);
  EXPECT_NEAR(run.fragments.at(0).mass, 60, 1e-9);
}

TEST(StaticStage, SolvesEveryLawWithEverySolverAndLeavesTheBodyAtRest) {
  const std::vector<std::vector<std::string>> laws{
      {"material.young=", "material.poisson=", kLayers, "material.angle=30"},
      {"material.law=neo_hookean", "material.poisson=0.48", "boundary.2={ on = 'top', traction = [0, 0.3] }"},
      {"material.law=von_mises", "material.yield_stress=0.01", "material.poisson=0.3"},
      {"material.law=drucker_prager", "material.cohesion=0.01", "material.friction_angle=30",
       "initial.stress=[-1e-3, -2e-3, 0, -1e-3]"}};
  for (std::vector<std::string> overrides : laws) {
    overrides.insert(overrides.end(), {"model.kinematics=finite", "time.end=5", "mesh.jitter=0.2"});
    std::vector<double> found;
    for (const char* solver : {"static.solver=cholesky", "static.solver=cg", "static.solver=relaxation"}) {
      overrides.emplace_back(solver);
      SCOPED_TRACE(testing::PrintToString(overrides));
      const RunResult run = run_column(overrides);
      EXPECT_LT(std::abs(run.summary.energy.kinetic), 1e-14 * run.summary.energy.strain);
      found.push_back(sinking(run));
      EXPECT_NEAR(found.back(), found.front(), 1e-6 * std::abs(found.front()));
    }
  }
}

TEST(StaticStage, RefusesAPlasticEquilibriumByName) {
  const std::vector<std::string> yielding{"static.solver=auto", "material.law=von_mises", "material.yield_stress=5e-4"};
  EXPECT_THAT(run_column({yielding[0], yielding[1], yielding[2], "time.end=1"}).summary.warnings,
              testing::Contains(testing::HasSubstr("They flow at once as [time] begins")));
  EXPECT_THAT(
      [&] {
        run_column({yielding[0], yielding[1], yielding[2], "time="});
      },
      testing::ThrowsMessage<RunError>(testing::HasSubstr("[static] takes von_mises as elastic")));
}

TEST(InitialStress, IsTheStressAtNoDisplacementUnderEveryLaw) {
  for (const char* law : {"material.law=elastic", "material.law=neo_hookean"}) {
    for (const char* plane : {"model.plane=strain", "model.plane=stress"}) {
      const RunResult run = run_column({law, plane, "model.kinematics=finite", "material.poisson=0.3", "time.end=5",
                                        "initial.stress=[-2e-3, -1e-3, 4e-4]", "boundary=[{ absorbing = true }]"});
      const ProbeReading& probe = run.summary.probes[1];
      EXPECT_LT(norm(probe.displacement), 1e-14);
      EXPECT_NEAR(probe.stress.xx, -2e-3, 1e-13);
      EXPECT_NEAR(probe.stress.xy, 4e-4, 1e-13);
    }
  }
}

TEST(InitialStress, ThatBearsTheWeightLeavesAbsorbingEdgesNoNetForceToDriftUnder) {
  const std::vector<std::vector<std::string>> ways{
      {"initial.stress=[0, '1e-4 * (y - 10)', 0]"},
      {"initial.stress=[0, '1e-4 * (y - 10)', 0]", "material.law=von_mises", "material.yield_stress=0.1"},
      {"initial.displacement=[0, '1e-4 * (y * y - 20 * y + 100) / 2']"}};
  for (std::vector<std::string> overrides : ways) {
    overrides.insert(overrides.end(),
                     {"model.gravity=[0, -1e-4]", "boundary=[{ where = 'ny < 0.5', absorbing = true }]"});
    const RunResult run = run_column(overrides);
    EXPECT_LT(std::abs(sinking(run)), 0.01 * 1e-4 * 100 / 2) << "of what its weight would press it down by";
    EXPECT_LT(norm(run.fragments.at(0).velocity), 1e-8) << overrides[0];
  }
}

constexpr const char* kRubberBlock = R"(
cohesive = []
mesh = { generate = "rectangle", size = [1, 1], cells = [3, 3], jitter = 0.2 }
material = [{ law = "neo_hookean", young = 1, poisson = 0.3, density = 1 }]
boundary = [{ on = "bottom", displacement_y = 0 }, { on = "left", displacement_x = 0 }, { on = "top", displacement_y = -0.4 }]
probe = [{ at = [0.6, 0.3] }]
)";

TEST(NeoHookeanBlock, StaysUniformWhenSqueezedShortOfBiotsInstability) {
  for (const char* poisson : {"material.poisson=0.3", "material.poisson=0.45", "material.poisson=0.499"}) {
    const RunResult run =
        run_model(parse_model(kRubberBlock, "block", {poisson, "static.solver=cholesky"}), {.target = cpu_target()});
    EXPECT_NEAR(run.summary.probes[0].stress.xx, 0, 1e-7) << poisson;
    EXPECT_NEAR(run.summary.probes[0].displacement.y, -0.4 * 0.3, 1e-7) << poisson;
  }
}

TEST(NeoHookeanBlock, StaysStableAtTheAutomaticStepWhenStretchedSixfold) {
  for (const char* poisson : {"material.poisson=0.3", "material.poisson=0.49"}) {
    const RunResult run = run_model(parse_model(kRubberBlock, "block",
                                                {poisson, "boundary.2.displacement_y=5", "time.end=100",
                                                 "boundary.2.amplitude=(1 - cos(pi * t / 100)) / 2",
                                                 "model.contact=crack_faces", "output.frames=0"}),
                                    {.target = cpu_target()});
    expect_balanced(run.history, 1e-4);
    EXPECT_LT(std::abs(run.summary.probes[0].stress.xx), 0.002 * run.summary.probes[0].stress.yy) << poisson;
  }
}

TEST(NearnessToFracture, IsByTheNominalTractionOfASheetThatThins) {
  const RunResult run = run_model(
      parse_model(kRubberBlock, "block",
                  {"static.solver=auto", "boundary.2={ on = 'top', traction = [0, 0.4] }", "model.plane=stress",
                   "mesh.jitter=0", "cohesive=[{ strength = 0.8, fracture_energy = 1 }]"}),
      {.target = cpu_target()});
  EXPECT_THAT(run.closing_note.value_or(""), testing::HasSubstr("came to 50% of the strength"));
}

TEST(ThermalStress, YieldsAHeldBarAndKeepsTheLedger) {
  const RunResult run =
      run_column({"material.law=drucker_prager", "material.cohesion=1e-3", "material.friction_angle=10",
                  "material.dilation_angle=10", "material.expansion=1e-3", "material.conductivity=1",
                  "material.heat_capacity=1", "heat={ initial = 0, source = 1, end = 10, step = 1 }",
                  "boundary.2={ on = 'top', displacement_y = 0 }", "time.end=100"});
  EXPECT_GT(run.summary.energy.plastic, 0.2 * run.summary.energy.thermal);
}

}  // namespace
}  // namespace cleave
