#include "src/run/background_queue.hpp"

#include "topology/exec/host_cores.hpp"

namespace cleave {

BackgroundQueue::BackgroundQueue() : thread_([this] { work(); }) {}

BackgroundQueue::~BackgroundQueue() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void BackgroundQueue::push(Entry entry) {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  bytes_ += entry.bytes;
  if (bytes_ > 0 && !core_) core_.emplace();
  ++unfinished_;
  entries_.push_back(std::move(entry));
  changed_.notify_all();
}

void BackgroundQueue::wait_until_it_holds_at_most(std::int64_t bytes) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || bytes_ <= bytes; });
  if (failure_) std::rethrow_exception(failure_);
}

void BackgroundQueue::wait_until_done() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || unfinished_ == 0; });
  if (failure_) std::rethrow_exception(failure_);
}

void BackgroundQueue::work() {
  unbind_thread();
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return closing_ || !entries_.empty(); });
    if (entries_.empty()) return;
    Entry entry = std::move(entries_.front());
    entries_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      entry.task();
      entry.task.get_future().get();
    } catch (...) {
      failure = std::current_exception();
    }
    entry.task = {};
    lock.lock();
    failure_ = failure;
    bytes_ -= entry.bytes;
    if (bytes_ == 0) core_.reset();
    --unfinished_;
    changed_.notify_all();
  }
}

}  // namespace cleave
