#include <gtest/gtest.h>

#include "kernels/dynamics/bulk.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"

// Bulk laws in bodies of several tiles. A GPU's tiles advance the states themselves, hand stresses to each other, and
// store the others only near a crack. Each law, kinematics and plane has a kernel of its own for that.
namespace cleave {
namespace {

std::vector<std::string> yielding_ceramic() {
  return {"material.0.law=von_mises", "material.0.yield_stress=200e6", "material.0.hardening=50e9"};
}

void expect_same_bits_with(const std::string& name, const std::vector<std::string>& overrides,
                           const std::vector<Target>& targets) {
  SCOPED_TRACE(fmt::format("{} with {}", name, overrides));
  Scenario scenario = scenario_named(name);
  scenario.overrides.insert(scenario.overrides.end(), overrides.begin(), overrides.end());
  const Model model = scenario_model(scenario);
  const RunResult reference = run_model(model, {.target = reference_target()});
  EXPECT_GT(reference.summary.cracks.inserted, 0);
  EXPECT_EQ(reference.summary.energy.plastic > 0, has_plastic_law(model.problem));
  expect_same_bits_on(targets, model, reference);
}

void expect_same_bits_under_each_law(const std::vector<Target>& targets) {
  const std::vector<std::vector<std::string>> laws{
      yielding_ceramic(),
      {"material.0.law=von_mises", "material.0.johnson_cook={ a = 200e6, b = 3e9, n = 0.5 }"},
      {"material.0.law=drucker_prager", "material.0.cohesion=250e6", "material.0.friction_angle=20"},
      {"material.0.law=von_mises", "material.0.yield_stress=200e6", "material.0.hardening=50e9",
       "initial.stress=[20e6, 0, 10e6]"},
      {"model.bulk_viscosity=[0.06, 1.5]"}};
  for (const char* plane : {"model.plane=strain", "model.plane=stress"}) {
    for (std::vector<std::string> overrides : laws) {
      overrides.emplace_back(plane);
      for (const char* name : {"T6Small", "T6Finite"}) expect_same_bits_with(name, overrides, targets);
    }
    expect_same_bits_with("T6Finite", {"material.0.law=neo_hookean", plane}, targets);
  }
}

void expect_same_bits_in_each_setting(const std::vector<Target>& targets) {
  for (const char* name : {"CheckedEveryFifthStep", "EveryLoad", "HolesAndPinchPoints", "HighValences",
                           "NeighboringHubs", "Quenched", "FlawedAndDropped"})
    expect_same_bits_with(name, yielding_ceramic(), targets);
}

TEST(TiledMaterials, HaveTheBitsOfTheReference) {
  expect_same_bits_under_each_law({cpu_target()});
  expect_same_bits_in_each_setting({cpu_target()});
}

TEST(CudaMaterials, GiveTheBitsOfTheCpuAcrossTiles) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_same_bits_under_each_law({cuda_target(Schedule::kTiled)});
  expect_same_bits_in_each_setting({cuda_target(Schedule::kTiled)});
}

TEST(CudaMaterials, AgreeOnBothSchedulesWithMoreTilesThanRunAtOnce) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  // Few facets are weak, so most tiles store only what their neighbors need.
  Scenario scenario{"Large", kFlyingApart, 600, yielding_ceramic()};
  scenario.overrides.insert(scenario.overrides.end(),
                            {"mesh.cells=[256,192]", "model.contact=crack_faces", "initial.velocity=['3e5 * x', 0]",
                             "cohesive.0.strength='sin(1e5 * x) * sin(1e5 * y) > 0.99 ? 300e6 : 30e9'"});
  const Model model = scenario_model(scenario);
  const RunResult reference = run_model(model, {.target = cuda_target(Schedule::kColored)});
  EXPECT_GT(reference.summary.cracks.inserted, 0);
  EXPECT_GT(reference.summary.energy.plastic, 0);
  expect_same_bits_on({cuda_target(Schedule::kTiled)}, model, reference);
}

}  // namespace
}  // namespace cleave
