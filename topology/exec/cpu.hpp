#pragma once

#include <omp.h>

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "topology/core/core_claim.hpp"
#include "topology/core/large_pages.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/exec/block_sum.hpp"
#include "topology/exec/host.hpp"
#include "topology/exec/item_runs.hpp"
#include "topology/exec/shares.hpp"

namespace cleave {

/// Runs launches on OpenMP threads.
class CpuExec : public HostExec<CpuExec> {
 public:
  static constexpr bool kChecksBounds = false;

  CpuExec(int threads, bool profile)
      : threads_(threads),
        spare_cores_(std::max(omp_get_num_procs() - threads, 0)),
        profile_(profile),
        shares_(threads),
        news_(threads) {}

  [[nodiscard]] int threads() const { return threads_; }
  /// Those that a launch may use beside the background threads.
  [[nodiscard]] int unclaimed_threads() const {
    return std::max(threads_ - std::max(CoreClaim::count() - spare_cores_, 0), 1);
  }

  // Only what is filled gets large pages: room that is reserved for cracks costs nothing until it is touched.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  static void clear(void* memory, std::size_t bytes) {
    ask_for_large_pages(memory, bytes);
    HostExec::clear(memory, bytes);
  }
  static void upload(void* to, const void* from, std::size_t bytes) {
    ask_for_large_pages(to, bytes);
    HostExec::upload(to, from, bytes);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  template <class Work>
  void for_each(const char* name, Extent extent, const Work& work) {
    visit_runs(name, extent.count(), grain(extent), work);
  }

  template <class Work>
  void for_each(const char* name, std::int32_t count, const Work& work) {
    for_each(name, Extent{count}, work);
  }

  /// In one launch, unless each is to be timed.
  template <class First, class Second>
  void for_each_of_two(const Job<First>& first_job, const Job<Second>& second_job) {
    if (profile_) {
      for_each(first_job.name, first_job.extent, first_job.work);
      for_each(second_job.name, second_job.extent, second_job.work);
      return;
    }
    const std::int32_t split = first_job.extent.count();
    const Extent both{split + second_job.extent.count()};
    launch(first_job.name, both.count(), grain(both), [&](const auto& take) {
      take([&](std::int32_t first, std::int32_t end) {
        if (first < split) visit_run(first, std::min(end, split), first_job.work);
        if (end > split) visit_run(std::max(first - split, 0), end - split, second_job.work);
      });
    });
  }

  /// For items that are each worth a thread.
  template <class Work>
  void for_each_large(const char* name, std::int32_t count, const Work& work) {
    visit_runs(name, count, count > 1 ? 1 : 0, work);
  }

  template <class Terms>
  void sum(const char* name, Extent extent, const Terms& terms, SharedSum* sums) {
    constexpr std::size_t kTerms = std::tuple_size_v<decltype(terms(0))>;
    launch(name, extent.count(), grain(extent), [&](const auto& take) {
      BlockedSums<kTerms> own;
      take([&](std::int32_t first, std::int32_t end) { add_run(first, end, terms, own); });
      own.add_to(sums);
    });
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  /// The places follow the items' order, so that a thread's share of the next launch lies where this one's did.
  template <class Work>
  void collect(const char* name, Extent extent, const Work& work, std::int32_t* count) {
    const auto take_places = [count](const Block& block) {
      return std::exchange(*count, *count + block.findings.size());
    };
    divide(extent);
    for_each_block(name, [&](Block& block) {
      Finding findings[kItemsAtOnce];
      block.findings.assign(findings, findings + find_items(work, block.first, block.end, findings));
      if (threads_ == 1) put_findings(work, take_places(block), block.findings);  // while they are in its cache
    });
    if (threads_ == 1) return;
    for (Block& block : blocks()) block.place = take_places(block);
    for_each_block(name, [&](const Block& block) { put_findings(work, block.place, block.findings); });
  }

  /// An iteration is brief, so the threads stay together for them all. Each exchanges the news that it has found.
  template <class Method>
  void iterate(const char* name, Extent extent, const Method& method) {
    constexpr std::int32_t kLeastGrain = 256;
    const std::int32_t count = extent.count();
    if (count == 0) return;
    const Stopwatch watch;
    Team team(std::min(unclaimed_threads(), 1 + count / (2 * kLeastGrain)));
    const auto deal = [&] {
      shares_.deal(count, team.size() == 1 ? count : std::max(grain(extent), kLeastGrain), team.size());
    };
    for (int thread = 0; thread < team.size(); ++thread) news_[thread].items.reserve(count);  // no thread may throw
    deal();
    team.run([&](int thread) {
      std::vector<std::int32_t>& with_news = news_[thread].items;
      for (int k = 0;; ++k) {
        with_news.clear();
        shares_.take(thread,
                     [&](std::int32_t first, std::int32_t end) { update_run(first, end, method, k, with_news); });
        team.meet(thread);
        if (thread == 0) deal();
        visit_items(method, with_news, [&](std::int32_t item) { method.exchange(k, item); });
        team.meet(thread);
        if (method.is_done(k)) return;
      }
    });
    if (profile_) usage().add_time(name, watch.seconds());
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  /// A plain copy on every thread, as the measure of what the memory can do.
  void copy(void* to, const void* from, std::size_t bytes) {
    constexpr std::size_t kPiece = std::size_t{1} << 24;
    for_each_large("copy", static_cast<std::int32_t>((bytes + kPiece - 1) / kPiece), [&](std::size_t piece) {
      const std::size_t first = piece * kPiece;
      std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first,
                  std::min(kPiece, bytes - first));
    });
  }

 private:
  /// A run of items, with what one launch leaves of them for the next.
  struct alignas(128) Block {
    std::int32_t first, end;
    std::int32_t place;  // of its first finding
    std::vector<Finding> findings;
  };

  struct alignas(128) OwnList {
    std::vector<std::int32_t> items;
  };

  /// Into blocks. Those that are left over keep their room.
  void divide(Extent extent) {
    const std::int64_t count = extent.count();
    const std::int64_t size = threads_ > 1 && grain(extent) > 0 ? std::min(grain(extent), kItemsAtOnce) : kItemsAtOnce;
    block_count_ = static_cast<std::int32_t>((count + size - 1) / size);
    if (block_count_ > std::ssize(blocks_)) blocks_.resize(block_count_);
    for (std::int32_t k = 0; k < block_count_; ++k) {
      blocks_[k].first = static_cast<std::int32_t>(k * size);
      blocks_[k].end = static_cast<std::int32_t>(std::min((k + 1) * size, count));
    }
  }

  std::span<Block> blocks() { return std::span(blocks_).first(block_count_); }

  template <class Visit>
  void for_each_block(const char* name, const Visit& visit) {
    for_each_large(name, block_count_, [&](std::int32_t block) { visit(blocks_[block]); });
  }

  template <class Work>
  void visit_runs(const char* name, std::int32_t count, std::int32_t items_at_a_time, const Work& work) {
    launch(name, count, items_at_a_time,
           [&](const auto& take) { take([&](std::int32_t first, std::int32_t end) { visit_run(first, end, work); }); });
  }

  /// How many items a thread takes at a time; 0 if they are too few to be worth threads.
  [[nodiscard]] std::int32_t grain(Extent extent) const {
    constexpr std::int32_t kWorthThreads = 256;
    return extent.count() < kWorthThreads ? 0 : std::clamp(extent.count() / (8 * threads_), 32, 4096);
  }

  /// Each thread calls `worker(take)`, and `take(visit)` calls `visit(first, end)` for the ranges that fall to it.
  template <class Worker>
  void launch(const char* name, std::int32_t count, std::int32_t items_at_a_time, const Worker& worker) {
    const Stopwatch watch;
    Team team(items_at_a_time == 0 ? 1 : unclaimed_threads());
    if (team.size() == 1) {
      worker([&](const auto& visit) { visit(0, count); });
    } else {
      shares_.deal(count, items_at_a_time, team.size());
      ThreadErrors errors;
      team.run([&](int thread) {
        errors.guard(thread, [&] { worker([&](const auto& visit) { shares_.take(thread, visit); }); });
      });
      errors.rethrow();
    }
    if (profile_) usage().add_time(name, watch.seconds());
  }

  int threads_;
  int spare_cores_;
  bool profile_;
  Shares shares_;
  std::vector<OwnList> news_;
  std::vector<Block> blocks_;
  std::int32_t block_count_ = 0;
};

}  // namespace cleave
