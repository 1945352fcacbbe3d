#pragma once

#include <fmt/format.h>

#include <numeric>
#include <random>
#include <stdexcept>

#include "topology/exec/exact_sum.hpp"
#include "topology/exec/host.hpp"

namespace cleave {

/// Finds a GPU's faults without a GPU. Each launch runs in a seeded, shuffled order, views check their bounds, and
/// fresh memory is NaN or -1. Results must match the CPU's bit for bit: a difference shows a race, and a NaN a read
/// before a write.
class CheckingExec : public HostExec<CheckingExec> {
 public:
  static constexpr bool kChecksBounds = true;

  explicit CheckingExec(std::uint32_t seed) : seed_(seed), random_(seed) {}

  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

  template <class Work>
  void for_each(const char* name, std::int32_t count, const Work& work) {
    std::vector<std::int32_t> items(count);
    std::iota(items.begin(), items.end(), 0);
    std::shuffle(items.begin(), items.end(), random_);
    try {
      for (const std::int32_t item : items) work(item);
    } catch (const std::logic_error& error) {
      throw std::logic_error(fmt::format("kernel {}, seed {}: {}", name, seed_, error.what()));
    }
  }

  template <class Work>
  void for_each(const char* name, Extent extent, const Work& work) {
    for_each(name, extent.count(), work);
  }

  template <class Work>
  void for_each_large(const char* name, std::int32_t count, const Work& work) {
    for_each(name, count, work);
  }

  /// A GPU runs the two at once, so here their items are shuffled together.
  template <class First, class Second>
  void for_each_of_two(const Job<First>& first, const Job<Second>& second) {
    const std::int32_t count = first.extent.count();
    for_each(first.name, count + second.extent.count(), [&](std::int32_t item) {
      if (item < count) {
        first.work(item);
      } else {
        second.work(item - count);
      }
    });
  }

  template <class Terms>
  void sum(const char* name, Extent extent, const Terms& terms, SharedSum* sums) {
    for_each(name, extent, [&](std::int32_t item) {
      SharedSum* next = sums;
      for (const double value : terms(item)) next++->add(value);
    });
  }

 private:
  std::uint32_t seed_;
  std::mt19937 random_;
};

}  // namespace cleave
