#include "topology/core/parallel.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "topology/core/large_vector.hpp"
#include "topology/core/prepared_loop.hpp"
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

TEST(InPieces, CutsAlikeAndKeepsTheOrderOnAnyThreads) {
  for (const int count : {1, 3}) {
    const ThreadLimit threads(count);
    const auto bounds = [](int first, int end) { return std::pair(first, end); };
    EXPECT_THAT(in_pieces(25, 10, bounds),
                testing::ElementsAre(std::pair(0, 10), std::pair(10, 20), std::pair(20, 25)));
    EXPECT_THAT(in_pieces(0, 10, bounds), testing::IsEmpty());
    const auto list_odd = [](int first, int end, std::vector<int>& list) {
      for (int item = first | 1; item < end; item += 2) list.push_back(item);
    };
    EXPECT_THAT(list_in_pieces<int>(10, 3, list_odd), testing::ElementsAre(1, 3, 5, 7, 9));
  }
}

TEST(PreparedLoop, UsesEachItemInOrderOnTheCallingThread) {
  const ThreadLimit threads(3);
  const auto caller = std::this_thread::get_id();
  for (const int count : {0, 100, 250'001}) {  // the last takes several batches
    int next = 0, wrong = 0;
    for_each_prepared(
        count, [](int item) { return 0.5 * item; },
        [&](int item, double half) {
          wrong += item == next++ && 2 * half == item && std::this_thread::get_id() == caller ? 0 : 1;
        });
    EXPECT_EQ(next, count);
    EXPECT_EQ(wrong, 0);
  }
}

TEST(StartAside, GivesTheWorkItsThreadsOrLeavesItToTheCaller) {
  const ThreadLimit threads(5);
  const auto look = [] { return std::pair(std::this_thread::get_id(), omp_get_max_threads()); };
  EXPECT_THAT(start_aside(2, look).get(), testing::Pair(testing::Ne(std::this_thread::get_id()), 2));
  EXPECT_THAT(start_aside(0, look).get(), testing::Pair(std::this_thread::get_id(), 5));
}

TEST(LargeVector, HoldsDefaultValuesOnThePagesThatItTouched) {
  struct Marked {
    int mark = -1;
  };
  const ThreadLimit threads(3);
  EXPECT_EQ(std::ranges::count(large_vector<Marked>(1'100'000), -1, &Marked::mark), 1'100'000);
}

}  // namespace
}  // namespace cleave
