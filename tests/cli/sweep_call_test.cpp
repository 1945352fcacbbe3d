#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "src/run/analyses/open_case.hpp"
#include "src/run/sweep/memory_turns.hpp"
#include "src/run/sweep/sweep.hpp"
#include "tests/cli/small_case.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

using ::testing::ElementsAre;

TEST(Variation, TakesRangesAndListsOfAnyValues) {
  EXPECT_THAT(parse_variation("seed = -1..1").values, ElementsAre("-1", "0", "1"));
  EXPECT_THAT(parse_variation("mesh.cells=[[2,1],[4,2]]").values, ElementsAre("[2, 1]", "[4, 2]"));
  EXPECT_THAT(parse_variation("time.end=[0.1, 1.0000000000000002]").values, ElementsAre("0.1", "1.0000000000000002"));
  EXPECT_THAT(parse_variation(R"(title=["1..2", "7"])").values, ElementsAre(R"("1..2")", R"("7")"));
  EXPECT_THAT(parse_variation("model.plane=[strain, stress]").values, ElementsAre("strain", "stress"));
  EXPECT_THAT(parse_variation("material.poisson=[-.5, .25, 1]").values, ElementsAre("-0.5", "0.25", "1"));
}

TEST(Variation, KnowsWhichKeysNameOneValue) {
  EXPECT_TRUE(keys_overlap("cohesive[0].strength", "cohesive.strength"));
  EXPECT_TRUE(keys_overlap("mesh.cells.1", "mesh.cells"));
  EXPECT_FALSE(keys_overlap("mesh.cells.1", "mesh.cells.0"));
  EXPECT_FALSE(keys_overlap("cohesive.0.strength", "cohesive.friction"));
  EXPECT_FALSE(keys_overlap("seed", "mesh.seed"));
}

void expect_the_hashes_of_single_runs(const Target& target) {
  const std::vector<Variation> variations{{"model.contact", {"crack_faces", "all"}}, {"seed", {"1", "2"}}};
  const auto runs = run_sweep(parse_case_source(kSmallCase, "bar"), variations, {.run = {.target = target}});
  ASSERT_EQ(runs.size(), 4);
  for (const SweepRun& run : runs) {
    const auto alone =
        open_case(parse_case_source(kSmallCase, "bar", {"model.contact=" + run.values[0], "seed=" + run.values[1]}));
    EXPECT_EQ(run.status, "finished") << run.message;
    EXPECT_EQ(run.outcome.summary.state_hash, alone->run({.target = cpu_target()}).summary.state_hash) << run.label;
    EXPECT_TRUE(run.folder.empty());
  }
}

TEST(SweepCall, GivesTheHashesOfSingleRunsWithNoFolder) {
  expect_the_hashes_of_single_runs(cpu_target(Schedule::kTiled, 2));
}

TEST(SweepCall, GivesThemOnCudaToo) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (const Target& target : cuda_targets()) expect_the_hashes_of_single_runs(target);
}

/// Its runs would take hours.
std::vector<SweepRun> endless_sweep(const std::function<void()>& once_it_steps, const std::atomic<bool>* stop) {
  const auto on_progress = [&, caller = std::this_thread::get_id()](const SweepProgress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    if (progress.share > 0) once_it_steps();
  };
  return run_sweep(parse_case_source(kSmallCase, "bar", {"time.end=1", "output.history=10"}), {{"seed", {"1", "2"}}},
                   {.run = {.target = cpu_target(), .stop = stop}, .on_progress = on_progress});
}

TEST(SweepCall, ReportsProgressOnTheCallingThreadWhileNoRunEndsAndCanBeStoppedFromThere) {
  std::atomic<bool> stop = false;
  const auto runs = endless_sweep([&] { stop = true; }, &stop);
  EXPECT_EQ(runs.at(0).status, "interrupted");
  EXPECT_EQ(runs.at(1).status, "waiting");
  EXPECT_THROW(endless_sweep([] { throw std::range_error("enough"); }, nullptr), std::range_error);
}

TEST(MemoryTurns, CountWhatFitsInEachMemory) {
  const sweeps::MemoryTurns gpu({100, 1000}, false), cpu({100, 100}, true);
  EXPECT_EQ(gpu.fitting({30, 30}, 16), 3);
  EXPECT_EQ(gpu.fitting({1, 400}, 16), 2);
  EXPECT_EQ(gpu.fitting({1, 1}, 16), 16);
  EXPECT_EQ(cpu.fitting({20, 20}, 16), 2);
  EXPECT_EQ(cpu.fitting({500, 20}, 16), 1);
}

TEST(MemoryTurns, NeverAdmitMoreThanFitsButForOneRunAlone) {
  sweeps::MemoryTurns turns({100, 100}, false);
  std::atomic<std::int64_t> used = 0;
  const auto take_turns = [&](std::int64_t need) {
    for (int k = 0; k < 200; ++k) {
      const sweeps::MemoryTurns::Turn turn(turns, {need, 0});
      EXPECT_LE(used += need, std::max<std::int64_t>(need, 100));
      std::this_thread::yield();
      used -= need;
    }
  };
  std::vector<std::future<void>> threads;
  for (const int need : {40, 40, 40, 70, 150}) threads.push_back(std::async(std::launch::async, take_turns, need));
}

}  // namespace
}  // namespace cleave
