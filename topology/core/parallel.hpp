#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <future>
#include <limits>
#include <vector>

#include "topology/core/team.hpp"

namespace cleave {

/// Carries an exception out of an OpenMP region, which would otherwise end the process. Of several it keeps the lowest
/// item's, so that the message does not depend on the threads' timing.
class ThreadErrors {
 public:
  template <class Work>
  void guard(std::int64_t item, const Work& work) noexcept {
    try {
      work();
    } catch (...) {
#pragma omp critical(cleave_thread_errors)
      if (item < item_) {
        item_ = item;
        error_ = std::current_exception();
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::int64_t item_ = std::numeric_limits<std::int64_t>::max();
  std::exception_ptr error_;
};

/// Calls `work(item)` for each item below `count`, on OpenMP's threads, which take `grain` items at a time.
/// `work` may throw.
template <class Index, class Work>
void parallel_for(Index count, std::int64_t grain, const Work& work) {
  const auto end = static_cast<std::int64_t>(count);
  ThreadErrors errors;
  Team(end > grain ? omp_get_max_threads() : 1).run([&](int /*thread*/) {
#pragma omp for schedule(dynamic) nowait
    for (std::int64_t first = 0; first < end; first += grain) {
      errors.guard(first, [&] {
        for (std::int64_t item = first; item < std::min(first + grain, end); ++item) work(static_cast<Index>(item));
      });
    }
  });
  errors.rethrow();
}

/// For items that take nanoseconds each.
template <class Index, class Work>
void parallel_for(Index count, const Work& work) {
  parallel_for(count, 8192, work);
}

/// Gives `work(first, end)` for each piece of `size` items below `count`, in order. The pieces are the same for any
/// number of threads, and so is whatever is summed over them.
template <class Index, class Work>
auto in_pieces(Index count, std::int64_t size, const Work& work) {
  const auto end = static_cast<std::int64_t>(count);
  std::vector<std::invoke_result_t<Work, Index, Index>> results((end + size - 1) / size);
  parallel_for(std::ssize(results), 1, [&](std::int64_t piece) {
    results[piece] = work(static_cast<Index>(piece * size), static_cast<Index>(std::min((piece + 1) * size, end)));
  });
  return results;
}

/// The lists that `work(first, end, list)` makes for those pieces, end to end.
template <class T, class Index, class Work>
std::vector<T> list_in_pieces(Index count, std::int64_t size, const Work& work) {
  const auto lists = in_pieces(count, size, [&](Index first, Index end) {
    std::vector<T> list;
    work(first, end, list);
    return list;
  });
  std::size_t total = 0;
  for (const std::vector<T>& list : lists) total += list.size();
  std::vector<T> all;
  all.reserve(total);
  for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// Sets how many threads parallel_for takes on the calling thread, for as long as it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads) { omp_set_num_threads(threads); }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

/// Starts `work` on another thread, whose loops take `threads`. With none to give it, `work` waits until its result is
/// asked for, and then takes the threads of whoever asks.
template <class Work>
auto start_aside(int threads, Work work) {
  if (threads < 1) return std::async(std::launch::deferred, std::move(work));
  return std::async(std::launch::async | std::launch::deferred, [threads, work = std::move(work)]() mutable {
    const ThreadLimit limit(threads);
    return work();
  });
}

}  // namespace cleave
