#pragma once

#include <omp.h>

#include <array>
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
        shares_(threads) {}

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
    for_each_run(name, extent, [&](std::int32_t first, std::int32_t end) { visit_run(first, end, work); });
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
    launch(name, count, count > 1 ? 1 : 0,
           [&](const auto& take) { take([&](std::int32_t first, std::int32_t end) { visit_run(first, end, work); }); });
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
  template <class Work>
  void collect(const char* name, Extent extent, const Work& work, std::int32_t* count) {
    for_each_run(name, extent, [&](std::int32_t first, std::int32_t end) { collect_run(first, end, work, count); });
  }

  template <class Method>
  void iterate(const char* name, Extent extent, const Method& method) {
    with_news_.resize(extent.count());
    for (int k = 0; extent.count() > 0; ++k) {
      std::int32_t count = 0;
      for_each_run(name, extent, [&](std::int32_t first, std::int32_t end) {
        update_run(first, end, method, k, with_news_.data(), &count);
      });
      for_each_run(name, {count}, [&](std::int32_t first, std::int32_t end) {
        visit_items(method, std::span(with_news_).subspan(first, end - first),
                    [&](std::int32_t item) { method.exchange(k, item); });
      });
      if (method.is_done(k)) return;
    }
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
  template <class Visit>
  void for_each_run(const char* name, Extent extent, const Visit& visit) {
    launch(name, extent.count(), grain(extent), [&](const auto& take) { take(visit); });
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
  std::vector<std::int32_t> with_news_;  // items, within an iteration
};

}  // namespace cleave
