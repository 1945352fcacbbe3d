#pragma once

#include <algorithm>
#include <array>

#include "topology/core/stopwatch.hpp"
#include "topology/exec/array.hpp"
#include "topology/exec/target.hpp"

namespace cleave::bench {

/// Bytes read plus bytes written in a second, by a large copy within a resolved target's memory.
double measure_copy_rate(const Target& target);
double cuda_copy_rate(const Target& target);

/// The median of several copies of `bytes`, counting what is read and what is written.
template <class X>
double copy_rate(X& exec, std::size_t bytes) {
  const auto from = Array<std::uint64_t, X>::zeros(exec, bytes / 8);
  const auto to = Array<std::uint64_t, X>::zeros(exec, bytes / 8);
  constexpr int kCopiesPerTrial = X::kOnHost ? 1 : 8;
  std::array<double, 7> seconds{};
  for (double& trial : seconds) {
    exec.wait();
    const Stopwatch watch;
    for (int k = 0; k < kCopiesPerTrial; ++k) exec.copy(to.data(), from.data(), bytes);
    exec.wait();
    trial = watch.seconds() / kCopiesPerTrial;
  }
  std::sort(seconds.begin(), seconds.end());
  return 2.0 * static_cast<double>(bytes) / seconds[seconds.size() / 2];
}

}  // namespace cleave::bench
