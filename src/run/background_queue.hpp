#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "topology/core/core_claim.hpp"

namespace cleave {

/// Runs tasks in order on a thread of its own. After one throws, the rest are dropped, and the next call rethrows.
class BackgroundQueue {
 public:
  BackgroundQueue();
  BackgroundQueue(const BackgroundQueue&) = delete;
  BackgroundQueue& operator=(const BackgroundQueue&) = delete;
  /// Finishes what was posted.
  ~BackgroundQueue();

  /// `bytes` is the memory that the task holds until it is done. A task that holds any is long enough to claim a core.
  template <class Task>
  void post(Task task, std::int64_t bytes = 0) {
    push({std::packaged_task<void()>(std::move(task)), bytes});
  }

  void wait_until_it_holds_at_most(std::int64_t bytes);
  void wait_until_done();

 private:
  struct Entry {
    std::packaged_task<void()> task;
    std::int64_t bytes;
  };

  void push(Entry entry);
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> entries_;
  std::int64_t unfinished_ = 0;
  std::int64_t bytes_ = 0;
  std::optional<CoreClaim> core_;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace cleave
