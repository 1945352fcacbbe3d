#include "src/run/background_queue.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <memory>
#include <numeric>

namespace cleave {
namespace {

TEST(BackgroundQueue, RunsTasksInOrderAndFinishesThemBeforeItEnds) {
  std::vector<int> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  std::vector<int> done;
  {
    BackgroundQueue queue;
    for (const int task : expected) queue.post([&done, task] { done.push_back(task); });
  }
  EXPECT_EQ(done, expected);
}

TEST(BackgroundQueue, WaitsOnlyForTheTasksThatHoldTooMuch) {
  std::promise<void> first_may_end;
  std::promise<void> second_may_end;
  std::atomic<int> ended = 0;
  BackgroundQueue queue;
  for (std::promise<void>* gate : {&first_may_end, &second_may_end}) {
    queue.post(
        [&ended, open = gate->get_future()] {
          open.wait();
          ++ended;
        },
        100);
  }
  queue.wait_until_it_holds_at_most(200);
  EXPECT_EQ(ended, 0);
  first_may_end.set_value();
  queue.wait_until_it_holds_at_most(199);
  EXPECT_EQ(ended, 1);
  second_may_end.set_value();
  queue.wait_until_done();
  EXPECT_EQ(ended, 2);
}

TEST(BackgroundQueue, FreesWhatATaskHoldsBeforeItCountsAsDone) {
  const auto snapshot = std::make_shared<int>(0);
  BackgroundQueue queue;
  queue.post([snapshot] { *snapshot = 1; }, 100);
  queue.wait_until_it_holds_at_most(0);
  EXPECT_EQ(snapshot.use_count(), 1);
}

TEST(BackgroundQueue, DropsTheTasksAfterAFailureAndRethrowsItAtEveryCall) {
  const auto is_the_failure = testing::ThrowsMessage<std::runtime_error>("the disk is full");
  bool later_task_ran = false;
  {
    std::promise<void> all_posted;
    BackgroundQueue queue;
    queue.post([posted = all_posted.get_future()] {
      posted.wait();
      throw std::runtime_error("the disk is full");
    });
    queue.post([&] { later_task_ran = true; }, 100);
    all_posted.set_value();
    EXPECT_THAT([&] { queue.wait_until_done(); }, is_the_failure);
    EXPECT_THAT([&] { queue.wait_until_it_holds_at_most(0); }, is_the_failure);
    EXPECT_THAT([&] { queue.post([] {}); }, is_the_failure);
  }
  EXPECT_FALSE(later_task_ran);
}

}  // namespace
}  // namespace cleave
