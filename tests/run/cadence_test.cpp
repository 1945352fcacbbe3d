#include "src/run/cadence.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace cleave {
namespace {

std::vector<Step> steps_included(const Cadence& cadence, Step last) {
  std::vector<Step> steps;
  for (Step step = 0; step <= last; ++step) {
    if (cadence.includes(step)) steps.push_back(step);
  }
  return steps;
}

TEST(Cadence, PutsEachOutputOnTheNearestStep) {
  EXPECT_THAT(steps_included(Cadence(4), 12), testing::ElementsAre(0, 4, 8, 12));
  EXPECT_THAT(steps_included(Cadence(2.4), 12), testing::ElementsAre(0, 2, 5, 7, 10, 12));
  EXPECT_THAT(steps_included(Cadence(2.5), 12), testing::ElementsAre(0, 3, 5, 8, 10));
}

TEST(Cadence, HasEveryStepAtMostAndNoneWithoutAnInterval) {
  EXPECT_THAT(steps_included(Cadence(1e-9), 3), testing::ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(steps_included(Cadence(0), 3), testing::IsEmpty());
  EXPECT_EQ(Cadence(0).next(0), Cadence::kNever);
}

TEST(Cadence, FindsTheNextOutputFromAnyStep) {
  for (const double interval : {1.0, 1.001, 1.5, 7.3, 100.0 / 3, 239.999999}) {
    const Cadence cadence(interval);
    Step step = 0;
    for (int output = 0; output < 200; ++output) {
      const auto due = static_cast<Step>(std::lround(output * interval));
      for (; step <= due; ++step) ASSERT_EQ(cadence.next(step), due) << "every " << interval << " from " << step;
    }
  }
}

TEST(Cadence, NeitherDriftsNorOverflowsInTheLongestRun) {
  EXPECT_EQ(Cadence(1000.25).next(1'000'249'500), 1'000'250'000);
  EXPECT_EQ(Cadence(1).next(kMaxSteps), kMaxSteps);
  EXPECT_EQ(Cadence(1.5e9).next(1'500'000'001), Cadence::kNever);
  EXPECT_EQ(Cadence(1e60).next(0), 0);
  EXPECT_EQ(Cadence(1e60).next(1), Cadence::kNever);
}

}  // namespace
}  // namespace cleave
