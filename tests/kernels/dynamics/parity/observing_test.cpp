#include <gtest/gtest.h>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/results/state_hash.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

/// The state at the end, and the work done on the way there.
std::string outcome_of(const Model& model, Schedule schedule, void (*take_step)(dynamics::Engine&)) {
  const auto engine =
      dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), cpu_target(schedule));
  while (engine->step() < model.steps) take_step(*engine);
  engine->advance_measured();
  const dynamics::State state = engine->state().get();
  EXPECT_FALSE(state.cohesive.empty());
  return fmt::format("{} {}", state_hash(state), engine->take_events().measurements.back().sums);
}

TEST(Observing, ChangesNoBitOfTheMotionOrTheLedger) {
  for (const char* name : {"EveryLoadT3Small", "Obstacles", "CheckedEveryFifthStep"}) {
    const Model model = scenario_model(scenario_named(name));
    for (const Schedule schedule : {Schedule::kTiled, Schedule::kColored}) {
      SCOPED_TRACE(fmt::format("{} on {}", name, label(cpu_target(schedule))));
      const std::string unobserved = outcome_of(model, schedule, [](dynamics::Engine& engine) { engine.advance(10); });
      EXPECT_EQ(outcome_of(model, schedule, [](dynamics::Engine& engine) { engine.advance_measured(); }), unobserved);
      EXPECT_EQ(outcome_of(model, schedule,
                           [](dynamics::Engine& engine) {
                             engine.advance_observed().get();
                             engine.state().get();
                             engine.take_events();
                           }),
                unobserved);
    }
  }
}

TEST(Observing, FramesCheckpointsAndProfilingChangeNoRowOfARun) {
  Model model = scenario_model(scenario_named("EveryLoad"));
  model.output.frame_interval = 45 * model.problem.time_step;  // mostly between rows
  model.output.checkpoint_every = 67;
  const ScratchFolder folder;
  RunOptions options{.output = folder / "run", .target = cpu_target()};
  options.target.profile = true;
  const RunResult written = run_model(model, options);
  EXPECT_FALSE(written.summary.kernels.empty());
  expect_same_bits(written, run_model(model, {.target = cpu_target()}));
}

}  // namespace
}  // namespace cleave
