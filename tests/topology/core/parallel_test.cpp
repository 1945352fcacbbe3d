#include "topology/core/parallel.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "topology/exec/cpu.hpp"

namespace cleave {
namespace {

TEST(ParallelFor, VisitsEachItemOnce) {
  const ThreadLimit threads(3);
  std::vector<int> visits(1001);
  parallel_for(visits.size(), 10, [&](std::size_t item) { ++visits[item]; });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(ParallelFor, ThrowsTheErrorOfTheLowestItem) {
  const ThreadLimit threads(3);
  const auto fail_from_123_on = [] {
    parallel_for(1000, 10, [](int item) {
      if (item >= 123) throw std::runtime_error(std::to_string(item));
    });
  };
  EXPECT_THAT(fail_from_123_on, testing::ThrowsMessage<std::runtime_error>(testing::StrEq("123")));
}

TEST(ParallelFor, AndACpuLaunchReportALackOfMemoryInsteadOfAborting) {
  const auto allocate = [](int /*item*/) { throw std::bad_alloc(); };
  EXPECT_THROW(parallel_for(1000, 1, allocate), std::bad_alloc);
  CpuExec exec(3, false);
  EXPECT_THROW(exec.for_each_large("allocate", 1000, allocate), std::bad_alloc);
}

}  // namespace
}  // namespace cleave
