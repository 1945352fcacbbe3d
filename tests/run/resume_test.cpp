#include <gtest/gtest.h>

#include <map>

#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

/// Every file but the summary and the report, which tell how long the run took.
std::map<std::string, std::size_t> digests_of_results(const std::filesystem::path& folder) {
  std::map<std::string, std::size_t> digests;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder).string();
    if (!entry.is_regular_file() || name == "summary.json" || name == "report.html") continue;
    digests[name] = std::hash<std::string>{}(file_text(entry.path()));
  }
  return digests;
}

Model with_frames(const std::string& scenario) {
  Model model = scenario_model(scenario_named(scenario));
  model.output.frame_interval = 45 * model.problem.time_step;
  return model;
}

/// A run reports at every frame if not before, so it stops less than a frame's interval after `step`.
RunResult run_until(const Model& model, RunOptions options, Step step) {
  std::atomic<bool> stop = step == 0;
  options.stop = &stop;
  options.on_progress = [&](const Progress& progress) { stop = progress.step >= step; };
  return run_model(model, options);
}

class ResumedRun : public testing::Test {
 protected:
  void expect_as_unbroken(const RunResult& resumed, const Model& model) {
    const RunResult unbroken = run_model(model, {.output = folder / "unbroken", .target = cpu_target()});
    ASSERT_GT(unbroken.summary.cracks.broken, 0);
    EXPECT_EQ(resumed.summary.status, "finished");
    expect_same_bits(resumed, unbroken);
    EXPECT_EQ(digests_of_results(output), digests_of_results(folder / "unbroken"));
  }

  [[nodiscard]] RunOptions starting() const { return {.output = output, .target = cpu_target()}; }
  [[nodiscard]] RunOptions resuming(const Target& target = cpu_target()) const {
    return {.output = output, .target = target, .resume = true};
  }

  ScratchFolder folder;
  std::filesystem::path output = folder / "resumed";
};

TEST_F(ResumedRun, AfterStopsOnSeveralTargetsWritesWhatAnUnbrokenRunDoes) {
  const Model model = with_frames("EveryLoad");
  ASSERT_EQ(run_until(model, starting(), 0).summary.steps, 0);
  ASSERT_EQ(run_until(model, resuming(reference_target()), 90).summary.status, "interrupted");
  const RunResult part = run_until(model, resuming(checking_target(Schedule::kTiled, 1)), 136);
  ASSERT_EQ(part.summary.status, "interrupted");
  ASSERT_GT(part.summary.cracks.broken, 0);
  expect_as_unbroken(run_model(model, resuming()), model);
}

TEST_F(ResumedRun, WritesAgainWhatCameAfterItsLastPeriodicCheckpoint) {
  struct Killed : std::exception {};
  Model model = with_frames("Obstacles");
  model.output.checkpoint_every = 101;
  RunOptions options = starting();
  options.on_progress = [](const Progress& progress) {
    if (progress.step > 150) throw Killed{};
  };
  ASSERT_THROW(run_model(model, options), Killed);
  options = resuming();
  options.on_progress = [](const Progress& progress) { EXPECT_EQ(progress.first_step, 101); };
  expect_as_unbroken(run_model(model, options), model);
}

TEST_F(ResumedRun, KeepsTheForcesOfContact) {
  const Model model = with_frames("HeapPressed");
  ASSERT_EQ(run_until(model, starting(), 181).summary.status, "interrupted");
  ASSERT_EQ(run_until(model, resuming(reference_target()), 300).summary.status, "interrupted");
  expect_as_unbroken(run_model(model, resuming()), model);
}

TEST_F(ResumedRun, ThatHadFinishedEndsAsBefore) {
  const Model model = with_frames("T3Small");
  run_model(model, starting());
  expect_as_unbroken(run_model(model, resuming()), model);
}

TEST_F(ResumedRun, ToALaterEndKeepsItsIntervalsAndDropsTheOldLastRowAndFrame) {
  Model model = with_frames("CheckedEveryFifthStep");
  const Step later_end = std::exchange(model.steps, 83);  // no row, frame or check is due there
  run_model(model, starting());
  model.steps = later_end;
  const OutputPlan first_plan = model.output;
  // As `frames` and `history` do when they are counts.
  model.output.frame_interval *= later_end / 83.0;
  model.output.history_interval *= later_end / 83.0;
  const RunResult resumed = run_model(model, resuming());
  model.output = first_plan;
  expect_as_unbroken(resumed, model);
}

}  // namespace
}  // namespace cleave
