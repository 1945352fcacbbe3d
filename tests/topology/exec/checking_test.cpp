#include "topology/exec/checking.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "topology/exec/array.hpp"
#include "topology/exec/cpu.hpp"

// Each test plants a fault that the plain CPU back end hides.
namespace cleave {
namespace {

constexpr int kPlantedItems = 64;

/// Each item adds one to what the item before it has, in the same array if `racy`.
template <class X>
std::vector<int> count_up(X exec, bool racy) {
  const auto before = Array<int, X>::zeros(exec, kPlantedItems + 1);
  const auto after = Array<int, X>::zeros(exec, kPlantedItems + 1);
  const auto from = racy ? after.read() : before.read();
  exec.for_each("count_up", kPlantedItems, [&](int k) { after.view()[k + 1] = from[k] + 1; });
  return after.download();
}

/// The second job reads what the first writes.
template <class X>
std::vector<int> hand_over(X exec) {
  const auto written = Array<int, X>::zeros(exec, kPlantedItems);
  const Array<int, X> copied(exec, kPlantedItems);
  const auto write = [&](int k) { written.view()[k] = 1; };
  const auto copy = [&](int k) { copied.view()[k] = written.read()[k]; };
  exec.for_each_of_two(Job<decltype(write)>{"write", {kPlantedItems}, write},
                       Job<decltype(copy)>{"copy", {kPlantedItems}, copy});
  return copied.download();
}

TEST(CheckingBackEnd, DiffersFromTheCpuOnlyWhereALaunchHasARace) {
  EXPECT_EQ(count_up(CheckingExec(1), false), count_up(CpuExec(1, false), false));
  EXPECT_NE(count_up(CheckingExec(1), true), count_up(CpuExec(1, false), true));
}

TEST(CheckingBackEnd, RepeatsARaceForOneSeedAndVariesItForAnother) {
  EXPECT_EQ(count_up(CheckingExec(1), true), count_up(CheckingExec(1), true));
  EXPECT_NE(count_up(CheckingExec(1), true), count_up(CheckingExec(2), true));
}

TEST(CheckingBackEnd, ShowsARaceBetweenTheTwoJobsOfOneLaunch) {
  EXPECT_THAT(hand_over(CpuExec(1, false)), testing::Each(1));
  EXPECT_THAT(hand_over(CheckingExec(1)), testing::Contains(0));
}

TEST(CheckingBackEnd, TurnsAnUnsetRealIntoNan) {
  CheckingExec exec(1);
  const Array<double, CheckingExec> values(exec, kPlantedItems);
  const auto total = [&] {
    SharedSum sum{};
    exec.sum(
        "total", {kPlantedItems}, [&](int k) { return std::array{values.read()[k]}; }, &sum);
    return sum.take();
  };
  exec.for_each("set_all_but_one", kPlantedItems - 1, [&](int k) { values.view()[k + 1] = 1; });
  EXPECT_TRUE(std::isnan(total()));
  exec.for_each("set_that_one", 1, [&](int k) { values.view()[k] = 1; });
  EXPECT_EQ(total(), kPlantedItems);
}

TEST(CheckingBackEnd, NamesTheKernelAndSeedOfAnAccessOutOfBounds) {
  CheckingExec exec(7);
  const auto values = Array<double, CheckingExec>::zeros(exec, kPlantedItems);
  const Array<std::int32_t, CheckingExec> unset_ids(exec, 1);
  const auto caught_in = [](const std::string& kernel) {
    return testing::ThrowsMessage<std::logic_error>(testing::StartsWith("kernel " + kernel + ", seed 7: "));
  };
  EXPECT_THAT([&] { exec.for_each("shift", kPlantedItems, [&](int k) { values.view()[k + 1] = 1; }); },
              caught_in("shift"));
  EXPECT_THAT([&] { exec.for_each("follow", 1, [&](int k) { values.view()[unset_ids.read()[k]] = 1; }); },
              caught_in("follow"));
}

}  // namespace
}  // namespace cleave
