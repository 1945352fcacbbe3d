#include <gtest/gtest.h>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/results/state_hash.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

void expect_same_runs(const Scenario& scenario, const std::vector<Target>& targets) {
  const Model model = scenario_model(scenario);
  const RunResult reference = run_model(model, {.target = reference_target()});
  ASSERT_GT(reference.summary.cracks.broken, 0);
  ASSERT_GT(reference.summary.cracks.inserted, reference.summary.cracks.broken);
  ASSERT_GT(reference.summary.nodes, reference.summary.nodes_initial);
  expect_same_bits_on(targets, model, reference);
}

/// Each target takes a leg of the run, from the state that the one before it left. The last step is measured, since
/// the work done so far is in no hash.
std::string relay(const Model& model, const std::vector<Target>& targets) {
  dynamics::State state = dynamics::initial_state(model.problem);
  dynamics::Events events;
  for (std::size_t leg = 0; leg < targets.size(); ++leg) {
    const auto engine = dynamics::make_engine(model.problem, state, targets[leg]);
    engine->advance(static_cast<Step>(model.steps * (leg + 1) / targets.size()) - state.step - 1);
    engine->advance_measured();
    events = engine->take_events();
    state = engine->state().get();
  }
  EXPECT_FALSE(events.broken.empty());
  return fmt::format("{}, {} inserted, {} broken, sums {}, unconverged {} and {}", state_hash(state),
                     events.inserted.size(), events.broken.size(), events.measurements.back().sums,
                     state.site_convergence.unconverged_share(), state.contact.convergence.unconverged_share());
}

void expect_relay_changes_nothing(const Scenario& scenario, const std::vector<Target>& targets) {
  const Model model = scenario_model(scenario);
  EXPECT_EQ(relay(model, targets), relay(model, {reference_target()}));
}

class HostRun : public testing::TestWithParam<Scenario> {};

TEST_P(HostRun, HasTheSameBitsOnEveryBackEndScheduleAndThreadCount) {
  expect_same_runs(GetParam(), other_host_targets());
}

TEST_P(HostRun, GoesOnFromAStateThatAnotherTargetSaved) {
  expect_relay_changes_nothing(GetParam(), other_host_targets(2));
}

INSTANTIATE_TEST_SUITE_P(Host, HostRun, testing::ValuesIn(scenarios()), testing::PrintToStringParamName());

TEST(Obstacles, ChangeNoBitByBeingNear) {
  const auto hash_with_wall_at = [](double y) {
    Scenario scenario = scenario_named("T6Small");
    scenario.overrides.push_back(fmt::format("obstacle=[{{ shape = 'wall', point = [0, {}], normal = [0, 1] }}]", y));
    scenario.steps = 60;
    return run_model(scenario_model(scenario), {}).summary.state_hash;
  };
  // The lower edge moves down by under 4 um in all, and a wave runs about 10 um in a step.
  EXPECT_EQ(hash_with_wall_at(-5e-6), hash_with_wall_at(-1));
  EXPECT_NE(hash_with_wall_at(-1e-6), hash_with_wall_at(-1));
}

TEST(Unconverged, CountsTheSolvesThatReachTheirCap) {
  const auto shares_of = [](const char* name) {
    return run_model(scenario_model(scenario_named(name)), {}).summary.unconverged.value_or(Unconverged{-1, -1});
  };
  // A ring of 270 stiff points cannot settle in 32 iterations, and the mid-side sites always do.
  const Unconverged hub = shares_of("HugeHub");
  EXPECT_GT(hub.sites, 0);
  EXPECT_LT(hub.sites, 0.3);
  EXPECT_GT(shares_of("HeapPressed").contact, 0);
  EXPECT_EQ(shares_of("T6Small").contact, 0);
}

TEST(TiledSchedule, CracksAFacetBetweenTwoElementsThatAreInNoTile) {
  const Model model = scenario_model(scenario_named("NeighboringHubs"));
  const auto engine =
      dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), cpu_target(Schedule::kTiled));
  engine->advance(model.steps);
  const FacetId diagonal = model.problem.facets.element_to_facets[0][2];
  ASSERT_EQ(model.problem.facets.list[diagonal].element[1], 1);
  EXPECT_TRUE(dynamics::cut_facets(model.problem, engine->state().get().cohesive)[diagonal]);
}

class CudaRun : public testing::TestWithParam<Scenario> {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
  }
};

TEST_P(CudaRun, HasTheSameBitsAsTheCpuOnBothSchedules) { expect_same_runs(GetParam(), cuda_targets()); }

TEST_P(CudaRun, GoesOnFromAStateThatAnotherTargetSaved) {
  const Target tiled = cuda_target(Schedule::kTiled);
  expect_relay_changes_nothing(GetParam(), {tiled, cpu_target(), cuda_target(Schedule::kColored), tiled});
}

INSTANTIATE_TEST_SUITE_P(Cuda, CudaRun, testing::ValuesIn(scenarios()), testing::PrintToStringParamName());

}  // namespace
}  // namespace cleave
