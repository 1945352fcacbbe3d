#include "kernels/dynamics/engine/footprint.hpp"

#include <gtest/gtest.h>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

/// The estimate guesses the tiles' rims, and takes boundary facets for interior ones. Each is worth a percent or two.
constexpr double kFootprintTolerance = 0.05;

void expect_true_footprint(const Scenario& scenario) {
  const Model model = scenario_model(scenario);
  for (const Schedule schedule : {Schedule::kTiled, Schedule::kColored}) {
    const auto engine =
        dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), cpu_target(schedule));
    engine->advance(2);
    engine->advance_observed().get();
    const auto real = static_cast<double>(engine->usage().peak_bytes());
    EXPECT_NEAR(static_cast<double>(dynamics::solver_footprint(model.problem, schedule)) / real, 1, kFootprintTolerance)
        << scenario.name << " on " << label(cpu_target(schedule));
  }
}

Scenario on_a_finer_plate(const std::string& name) {
  Scenario scenario = scenario_named(name);
  scenario.overrides.emplace_back("mesh.cells=[64,48]");
  return scenario;
}

TEST(Footprint, IsWhatAnEngineReserves) {
  for (const char* name : {"T6Small", "T3Finite", "Ppr", "EveryLoad", "EveryLoadT3Small", "Obstacles"}) {
    expect_true_footprint(on_a_finer_plate(name));
  }
}

TEST(Footprint, IsWhatAnEngineReservesWhereNothingMayCrack) {
  Scenario scenario = on_a_finer_plate("T6Finite");
  scenario.overrides.emplace_back("cohesive=");
  expect_true_footprint(scenario);
}

TEST(Footprint, IsWhatAnEngineReservesForAnIrregularMesh) {
  expect_true_footprint({.name = "disc", .mesh = [] { return disc_mesh(1e-3, 25e-6); }});
}

template <int kWheels>
Mesh row_of_wheels() {
  Mesh mesh;
  for (int k = 0; k < kWheels; ++k) add_piece(mesh, wheel_mesh({3e-3 * k, 0}, 1e-3, 12, 2));
  return mesh;
}

TEST(Footprint, CountsTheWorkingSpaceOfWideSites) {
  expect_true_footprint({.name = "wheels", .mesh = row_of_wheels<300>});
}

TEST(Footprint, CountsLessSpareRoomForALongOutline) {
  expect_true_footprint({.name = "many wheels", .mesh = row_of_wheels<4000>});
}

}  // namespace
}  // namespace cleave
