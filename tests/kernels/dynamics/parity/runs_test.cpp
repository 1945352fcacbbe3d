#include <gtest/gtest.h>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/results/frame_builder.hpp"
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
  return fmt::format("{}, {} inserted, {} broken, sums {}", state_hash(state), events.inserted.size(),
                     events.broken.size(), events.measurements.back().sums);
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
