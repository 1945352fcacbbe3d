#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace cleave::ranks {

/// Decides from the ranks' times when their work is to be dealt again. No result depends on it.
class Balance {
 public:
  /// After a deal that took so long.
  Balance(int ranks, double dealing_seconds) : total_(ranks), recent_(ranks), dealing_seconds_(dealing_seconds) {}

  /// How long each rank has worked since the last call.
  void add(std::span<const double> seconds) {
    constexpr double kMemory = 0.5;  // seconds
    const double kept = kMemory / (kMemory + std::ranges::max(seconds));
    for (std::size_t rank = 0; rank < seconds.size(); ++rank) {
      total_[rank] += seconds[rank];
      recent_[rank] = kept * recent_[rank] + seconds[rank];
    }
  }

  /// Once the slowest rank has kept the others waiting for longer than a deal takes, and still does. So deals that do
  /// not help can at most double that loss.
  [[nodiscard]] bool is_due() const {
    constexpr double kTolerated = 0.08, kLeastSeconds = 0.25;
    return excess(total_) > std::max(dealing_seconds_, kLeastSeconds) &&
           excess(recent_) > kTolerated * std::ranges::max(recent_);
  }

  /// Whether deals take much of the time.
  [[nodiscard]] bool is_hurried() const { return std::ranges::max(total_) < 10 * dealing_seconds_; }
  [[nodiscard]] std::span<const double> recent() const { return recent_; }

 private:
  static double excess(const std::vector<double>& seconds) {
    return std::ranges::max(seconds) -
           std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(seconds.size());
  }

  std::vector<double> total_, recent_;
  double dealing_seconds_;
};

}  // namespace cleave::ranks
