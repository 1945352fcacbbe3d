#include "src/run/simulation.hpp"
#include "meshes/given_mesh.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "meshes/generators.hpp"
#include "src/run/pacer.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

RunResult result_of(Simulation& simulation) {
  simulation.advance(simulation.model().steps);
  const HashedFrame last = simulation.finish().get();
  return {.summary = {.state_hash = last.state_hash, .unconverged = last.unconverged}, .history = simulation.history()};
}

TEST(Simulation, GivesTheSameBitsHoweverItsStepsAreGroupedAndWatched) {
  const Model model = scenario_model(scenario_named("EveryLoad"));
  Simulation simulation(model, cpu_target());
  for (int call = 0; !simulation.is_at_end(); ++call) {
    const Step step = simulation.step();
    if (call % 3 == 0) simulation.advance(static_cast<Step>(20 * uniform_draw(1, call)));
    if (call % 3 == 1) {
      EXPECT_EQ(simulation.advance_measured().step, step);
    } else if (call % 3 == 2) {
      EXPECT_EQ(simulation.advance_observed().get().time, step * model.problem.time_step);
    }
  }
  EXPECT_EQ(simulation.step(), model.steps);
  expect_same_bits(result_of(simulation), run_model(model, {.target = cpu_target()}));
}

TEST(Simulation, GoesOnFromASavedStateOnAnotherSchedule) {
  const Model model = scenario_model(scenario_named("Obstacles"));
  Simulation first(model, cpu_target());
  first.advance(100);
  Simulation second(model, first.save().get(), reference_target());
  EXPECT_EQ(second.step(), 100);
  RunResult joined = result_of(second);
  joined.history.insert(joined.history.begin(), first.history().begin(), first.history().end());
  expect_same_bits(joined, run_model(model, {.target = cpu_target()}));
}

/// Four simulations of one model, whose loads are formulas. Each stretch of each is taken by a new thread.
void expect_threads_to_agree(const Target& target) {
  const Model model = scenario_model(scenario_named("EveryLoad"));
  const RunResult alone = run_model(model, {.target = cpu_target()});
  std::array<std::optional<Simulation>, 4> simulations;
  const auto at_once = [&](const auto& work) {
    std::vector<std::jthread> threads;
    threads.reserve(simulations.size());
    for (auto& simulation : simulations) threads.emplace_back([&] { work(simulation); });
  };
  at_once([&](auto& simulation) { simulation.emplace(model, target); });
  while (!simulations[0]->is_at_end()) at_once([](auto& simulation) { simulation->advance(37); });
  at_once([&](auto& simulation) {
    expect_same_bits(result_of(*simulation), alone);
    simulation.reset();
  });
}

TEST(Simulation, RunsBesideOthersOnAnyThread) { expect_threads_to_agree(cpu_target(Schedule::kTiled, 2)); }

TEST(CudaSimulation, RunsBesideOthersOnAnyThread) {
  if (!has_gpu()) GTEST_SKIP() << "there is no GPU";
  for (int trial = 0; trial < 5; ++trial) expect_threads_to_agree(cuda_target(Schedule::kTiled));
}

TEST(Simulation, RefusesHeatAlone) {
  const Model model = parse_model(R"(
    mesh = { generate = "rectangle", size = [1, 1], cells = [2, 2] }
    material = [{ conductivity = 1 }]
    heat = {}
    boundary = [{ on = "left", temperature = 1 }])",
                                  "warm plate");
  EXPECT_THAT([&] { Simulation simulation(model, cpu_target()); }, ThrowsMessage<InputError>(HasSubstr("Add [time]")));
}

constexpr const char* kPulledBar = R"(
  material = [{ young = 275e9, poisson = 0.25, density = 2750 }]
  cohesive = [{ strength = 300e6, fracture_energy = 15, scatter = 0.2 }]
  boundary = [{ on = "left", velocity_x = -30 }, { on = "right", velocity_x = 30 }]
  time = { end = 2e-7 }
)";

Model pulled_bar(const Mesh& mesh, const std::vector<std::string>& overrides = {}) {
  CaseSource source = parse_case_source(kPulledBar, "bar", overrides);
  source.mesh = list_given_mesh(mesh);
  return build_model(std::move(source));
}

TEST(MeshInMemory, GivesTheBitsOfTheSameMeshFromTheCase) {
  const Model generated =
      parse_model(kPulledBar, "bar", {"mesh.generate=rectangle", "mesh.size=[1e-3, 5e-4]", "mesh.cells=[8, 4]"});
  const RunResult expected = run_model(generated, {.target = cpu_target()});
  ASSERT_GT(expected.summary.cracks.broken, 0);
  Mesh mesh = rectangle_mesh({1e-3, 5e-4}, 8, 4);
  mesh.points.push_back({7, 7});  // no triangle uses it
  const Model model = pulled_bar(mesh);
  Simulation simulation(model, cpu_target());
  expect_same_bits(result_of(simulation), expected);
}

TEST(MeshInMemory, IsPartOfTheCaseThatACheckpointBelongsTo) {
  Mesh mesh = rectangle_mesh({1e-3, 5e-4}, 2, 1);
  const Model model = pulled_bar(mesh);
  EXPECT_EQ(model.settings, pulled_bar(mesh).settings);
  std::swap(mesh.groups[0].name, mesh.groups[1].name);
  EXPECT_NE(model.settings, pulled_bar(mesh).settings);
}

TEST(MeshInMemory, IsCheckedAsAFileIs) {
  const auto expect_refused = [](const auto& change, const char* cause, const std::vector<std::string>& keys = {}) {
    Mesh mesh = rectangle_mesh({1e-3, 5e-4}, 2, 1);
    change(mesh);
    EXPECT_THAT([&] { pulled_bar(mesh, keys); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refused([](Mesh& mesh) { mesh.triangles[1][2] = 8; }, "a triangle uses point 8, but there are only 8");
  expect_refused([](Mesh& mesh) { mesh.groups[0].elements = {-1}; }, "uses triangle -1");
  expect_refused([](Mesh& mesh) { mesh.cell_arrays = {{"grain", {1}}}; }, "1 values for 8 triangles");
  expect_refused([](Mesh& mesh) { mesh.points[0].x = NAN; }, "the given mesh");
  expect_refused([](Mesh& mesh) { mesh.triangles[0][1] = mesh.triangles[0][0]; }, "the given mesh");
  expect_refused([](Mesh& mesh) { mesh = {}; }, "no triangles");
  expect_refused([](Mesh& /*mesh*/) {}, "would be a second one", {"mesh.generate=disc"});
}

TEST(Pacer, StopsOnceAsked) {
  std::atomic<bool> stop = false;
  Pacer pacer(&stop);
  EXPECT_FALSE(pacer.next(0).stops);
  stop = true;
  EXPECT_TRUE(pacer.next(32).stops);
}

}  // namespace
}  // namespace cleave
