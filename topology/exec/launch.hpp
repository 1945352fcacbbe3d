#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "topology/core/host_device.hpp"

// What every back end shares. A back end has:
//   allocate, release, clear, upload, download   memory, by the byte
//   reserve_zeros(bytes)                         allocates and clears; on a CPU a page costs nothing until it is used
//   for_each(name, count or extent, work)        work(i) for each item, in any order
//   for_each_of_two(first, second)               two independent jobs; a GPU has for_each_of_three in its place
//   beside_last(launches)                        these do not depend on the last launch, nor on each other
//   sum(name, extent, terms, sums)               adds terms(i)[k] to sums[k]
//   select(name, first, count, keep, out, kept)  lists in rising order the items for which keep(i) holds
//   collect(name, extent, work, count)           work.put(place, i, find(i)) where that enum is not zero, with places
//                                                drawn from *count. Near items get near places
//   scan(name, values, count)                    replaces each value by the sum up to and with it
//   iterate(name, extent, method)                for k = 0, 1, ...: method.update(k, i) where is_due(k, i), and
//                                                then exchange(k, i) where that gave it has_news(i), until is_done(k)
//   unless(halt, launches)                       these do nothing if the device finds *halt set; it may be null
//   replay(key, launches)                        runs launches(), which must be the same whenever the key is
//   record(key, launches)                        gets ready for that, and runs nothing
//   run_unrecorded(launches)                     in place of replay
//   forget_records()                             for when what the launches point to has moved
//   wait()                                       returns once every launch has finished
namespace cleave {

/// How many items a launch has: `fixed`, plus `per_listed` for each entry of one or two lists whose lengths only the
/// device knows.
struct Extent {
  std::int32_t fixed = 0;
  const std::int32_t* listed = nullptr;
  std::int32_t per_listed = 1;
  std::int32_t capacity = 0;  // of those lists together; it only sizes a GPU's grid
  const std::int32_t* also_listed = nullptr;
  /// A long list of uneven items may fill a GPU several times over, so that whichever part is free takes the next.
  std::int32_t waves = 1;

  [[nodiscard]] CLEAVE_HD std::int32_t count() const {
    return listed == nullptr ? fixed : fixed + per_listed * (*listed + (also_listed == nullptr ? 0 : *also_listed));
  }
  [[nodiscard]] std::int32_t most() const { return fixed + per_listed * capacity; }
};

/// On a GPU from Hopper on, a launch may start while the one before it still runs, which hides the time that starting
/// takes. This waits for that one to end, and then lets the next one start.
CLEAVE_HD void await_earlier_launches() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

template <class Work>
struct Job {
  const char* name;
  Extent extent;
  Work work;
};
template <class Work>
Job(const char*, Extent, Work) -> Job<Work>;

struct LaunchTime {
  std::string name;
  double seconds = 0;
  std::int64_t launches = 0;
};

/// How the ranks of a run have fared. Times are in seconds, and are means over the ranks.
struct Sharing {
  std::int64_t steps = 0;
  std::int64_t most_sent_bytes = 0;  // by any rank, in all those steps
  double working = 0, waiting = 0;
  int deals = 0;
  double dealing = 0;
};

/// The memory and time that a back end has used.
class Usage {
 public:
  void add_bytes(std::int64_t bytes) { peak_bytes_ = std::max(peak_bytes_, bytes_ += bytes); }

  void add_time(std::string_view name, double seconds, std::int64_t launches = 1) {
    auto entry = std::ranges::find(times_, name, &LaunchTime::name);
    if (entry == times_.end()) entry = times_.insert(entry, {std::string(name)});
    entry->seconds += seconds;
    entry->launches += launches;
  }

  /// Of a back end that was gone before this one began.
  void add_earlier(const Usage& earlier) {
    peak_bytes_ = std::max(peak_bytes_, earlier.peak_bytes_);
    for (const auto& [name, seconds, launches] : earlier.times_) add_time(name, seconds, launches);
  }

  void forget_times() { times_.clear(); }
  [[nodiscard]] std::int64_t peak_bytes() const { return peak_bytes_; }
  [[nodiscard]] const std::vector<LaunchTime>& times() const { return times_; }

  Sharing sharing;

 private:
  std::int64_t bytes_ = 0;
  std::int64_t peak_bytes_ = 0;
  std::vector<LaunchTime> times_;
};

}  // namespace cleave
