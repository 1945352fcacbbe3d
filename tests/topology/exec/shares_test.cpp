#include "topology/exec/shares.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "topology/exec/cpu.hpp"

namespace cleave {
namespace {

TEST(Shares, AThreadBeginsWithItsOwnAndThenTakesWhatTheOthersLeave) {
  Shares shares(4);
  shares.deal(10, 2, 3);
  std::vector<std::pair<int, int>> ranges;
  shares.take(1, [&](int first, int end) { ranges.emplace_back(first, end); });
  shares.take(0, [&](int first, int end) { ranges.emplace_back(first, end); });
  EXPECT_EQ(ranges, (std::vector<std::pair<int, int>>{{3, 5}, {5, 6}, {6, 8}, {8, 10}, {0, 2}, {2, 3}}));
}

TEST(Shares, TwoJobsInOneLaunchVisitEachItemOnce) {
  CpuExec exec(3, false);
  for (const auto& [one, other] : {std::pair{0, 0}, {0, 700}, {700, 0}, {5, 9}, {1001, 333}}) {
    std::vector<std::int32_t> visits(one + other);
    const auto visit_from = [&](int first) {
      return [&visits, first](int item) { atomic_add(visits.at(first + item), 1); };
    };
    using Visits = Job<decltype(visit_from(0))>;
    exec.for_each_of_two(Visits{"one", {one}, visit_from(0)}, Visits{"other", {other}, visit_from(one)});
    EXPECT_THAT(visits, testing::Each(1));
  }
}

TEST(Shares, ALaunchLeavesAClaimedCoreAloneOnlyIfNoneIsSpare) {
  const auto team_of = [](int threads) { return CpuExec(threads, false).unclaimed_threads(); };
  const int cores = omp_get_num_procs();
  if (cores < 2) GTEST_SKIP() << "needs several cores";
  EXPECT_EQ(team_of(cores), cores);
  const CoreClaim claim;
  EXPECT_EQ(team_of(cores), cores - 1);
  EXPECT_EQ(team_of(cores - 1), cores - 1);
}

}  // namespace
}  // namespace cleave
