#include <functional>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/kernels/dynamics/block.hpp"
#include "tests/support/heated.hpp"

// The dynamic engine under a temperature history that the test lays down itself.
namespace cleave {
namespace {

constexpr double kExpansion = 1e-5;

BlockRun run_heated(const std::string& tables, const Settings& settings, const std::vector<double>& times,
                    const std::function<double(Vec2, double)>& temperature_change) {
  Model model = block_model(tables + entry("probe", {"name = 'p'", "at = [1.3, 0.4]"}), settings);
  heat_problem(model.problem, kExpansion, times, temperature_change);
  return run_on_one_core(model);
}

std::vector<Settings> every_formulation() {
  std::vector<Settings> all;
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    for (const char* kinematics : {"model.kinematics=small", "model.kinematics=finite"}) {
      all.push_back(
          {order, kinematics, "material.poisson=0.25", "mesh.cells=[3,2]", "mesh.jitter=0.2", "time.step=0.002"});
    }
  }
  return all;
}

TEST(ThermalStress, AHeldBlockTakesThePressureAndEnergyOfTheory) {
  for (const Settings& settings : every_formulation()) {
    for (const auto& [plane, directions] : {std::pair{"model.plane=strain", 3}, {"model.plane=stress", 2}}) {
      SCOPED_TRACE(testing::PrintToString(settings) + plane);
      const BlockRun run = run_heated(steady_flow("0", "0"), settings + Settings{plane, "time.end=0.2"}, {0.02, 0.12},
                                      [](Vec2, double time) { return 1000 * (time - 0.02); });
      const double strain = 100 * kExpansion;
      const double pressure = kYoung * strain / (1 - (directions - 1) * 0.25);
      // A sheet thickens, and in finite kinematics a stress is per present area.
      const bool thickens = directions == 2 && settings[1].ends_with("finite");
      const double area = thickens ? std::sqrt(1 + 2 * strain * 1.25 / 0.75) : 1;
      EXPECT_EQ(run.at("p.sxx", 0.01), 0);
      EXPECT_NEAR(run.at("p.syy", 0.07), -pressure / 2, 1e-3 * pressure);
      EXPECT_NEAR(run.last("p.sxx"), -pressure / area, 1e-9);
      EXPECT_NEAR(run.summary.energy.strain, 0.5 * directions * pressure * strain * kVolume, 1e-15);
      EXPECT_NEAR(run.summary.energy.thermal, run.summary.energy.strain, 1e-15);
    }
  }
}

TEST(ThermalStress, AFreeBlockSwellsAndComesToRestWithNone) {
  for (const Settings& settings : every_formulation()) {
    for (const auto& [plane, factor] : {std::pair{"model.plane=strain", 1.25}, {"model.plane=stress", 1.0}}) {
      SCOPED_TRACE(testing::PrintToString(settings) + plane);
      const BlockRun run = run_heated("", settings + until_at_rest() + Settings{plane, "output.history=4"}, {0},
                                      [](Vec2, double) { return 100; });
      const double strain = factor * 100 * kExpansion;
      const double stretch = settings[1].ends_with("finite") ? std::sqrt(1 + 2 * strain) - 1 : strain;
      const Vec2 from_center{0.3, -0.1};  // its length, since a body that vibrates may also turn a little
      EXPECT_NEAR(norm(from_center + Vec2{run.last("p.ux"), run.last("p.uy")}) / norm(from_center), 1 + stretch, 1e-10);
      EXPECT_NEAR(run.last("p.sxx"), 0, 1e-9);
      EXPECT_EQ(run.summary.energy.thermal, 0) << "a temperature that is there from the start counts as initial";
    }
  }
}

TEST(ThermalStress, ALinearTemperatureBendsAFreeSheetOfSixNodeTrianglesWithNone) {
  const BlockRun run = run_heated("", until_at_rest() + Settings{"model.plane=stress", "time.end=6"}, {0},
                                  [](Vec2 at, double) { return 100 * at.y; });
  EXPECT_LT(run.summary.energy.strain, 1e-12 * run.summary.energy.initial);
}

TEST(ThermalStress, EachMaterialSwellsByItsOwnExpansion) {
  Model model = block_model(left_end_fixed() + entry("boundary", {"on = 'right'", "fixed = true"}) +
                                entry("boundary", {"where = 'ny != 0'", "velocity_y = 0"}) +
                                entry("material", {"where = 'x > 1'", "young = 1000", "poisson = 0", "density = 10"}),
                            until_at_rest() + Settings{"model.plane=stress"});
  heat_problem(model.problem, kExpansion, {0}, [](Vec2, double) { return 100; });
  model.problem.materials[1].expansion = 3 * kExpansion;
  EXPECT_NEAR(run_on_one_core(model).last("left.fx"), kYoung * 200 * kExpansion * kSection, 1e-9);
}

TEST(ThermalStress, AGrippedBarCracksWhenItHasCooledToItsStrength) {
  for (const char* kinematics : {"model.kinematics=small", "model.kinematics=finite"}) {
    const BlockRun run = run_heated(steady_flow("0", "0") + joint({"strength = 2.002", "fracture_energy = 1e-4"}),
                                    {kinematics}, {0, 1}, [](Vec2, double time) { return -400 * time; });
    EXPECT_NEAR(run.cracking_time(), 0.505, 1e-12);  // the first step after 2.002 / (E x expansion x 400)
  }
}

// With a field every 0.001 several pass in each step, and with one every 0.03 they pass within the device's stretches.
TEST(ThermalStress, TheLedgerClosesThroughAQuenchHoweverItsFieldsFallAmongTheSteps) {
  for (const Settings& settings : every_formulation()) {
    for (const int fields : {400, 14}) {
      SCOPED_TRACE(testing::PrintToString(settings) + std::to_string(fields));
      const BlockRun run = run_heated(
          entry("cohesive", {"strength = 1", "fracture_energy = 1e-4", "scatter = 0.1"}),
          settings + Settings{"mesh.cells=[8,4]", "time.end=0.5", "time.step=auto"}, even_times(0.4, fields),
          [](Vec2 at, double time) { return -1500 * time * std::pow(1 - at.y, 6) * (1 + 0.2 * std::sin(90 * time)); });
      EXPECT_GT(run.summary.cracks.broken, 0);
      expect_balanced(run.history, settings[1].ends_with("small") ? 1e-12 : 0.002);
    }
  }
}

TEST(ThermalStress, ADeviceHoldsNoMoreOfALongHistoryThanOfAShortOne) {
  const auto bytes = [](int fields) {
    Model model = block_model("", {"mesh.cells=[8,4]", "time.step=auto"});
    heat_problem(model.problem, kExpansion, even_times(1, fields), [](Vec2, double time) { return time; });
    const auto engine = dynamics::make_engine(model.problem, dynamics::initial_state(model.problem),
                                              {.device = Target::Device::kCpu, .threads = 1});
    engine->advance(model.steps);
    return engine->usage().peak_bytes();
  };
  EXPECT_EQ(bytes(1000), bytes(10));
}

}  // namespace
}  // namespace cleave
