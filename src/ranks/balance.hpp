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

  /// How long each rank has worked since the last call, and by what factor cracks have raised its work since the deal.
  void add(std::span<const double> seconds, std::span<const double> growths) {
    constexpr double kMemory = 0.5;  // seconds
    const double kept = kMemory / (kMemory + std::ranges::max(seconds));
    for (std::size_t rank = 0; rank < seconds.size(); ++rank) {
      total_[rank] += seconds[rank];
      recent_[rank] = kept * recent_[rank] + seconds[rank];
    }
    have_cracks_shifted_work_ = is_uneven(growths);
  }

  /// Once the slowest rank has kept the others waiting for longer than a deal takes, and still does. So deals that do
  /// not help can at most double that loss. Waits that cracks do not explain must last far longer. A deal
  /// mends those of plastic zones or unequal machines, but more often a core is only slow for a while.
  [[nodiscard]] bool is_due() const {
    constexpr double kLeastSeconds = 0.25, kPatience = 8;
    const double worth = (have_cracks_shifted_work_ ? 1 : kPatience) * std::max(dealing_seconds_, kLeastSeconds);
    return excess(total_) > worth && is_uneven(recent_);
  }

  /// Whether deals take much of the time.
  [[nodiscard]] bool is_hurried() const { return std::ranges::max(total_) < 10 * dealing_seconds_; }
  [[nodiscard]] std::span<const double> recent() const { return recent_; }

 private:
  static double excess(std::span<const double> values) {
    return std::ranges::max(values) - std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  }

  static bool is_uneven(std::span<const double> values) {
    constexpr double kTolerated = 0.08;
    return excess(values) > kTolerated * std::ranges::max(values);
  }

  std::vector<double> total_, recent_;
  double dealing_seconds_;
  bool have_cracks_shifted_work_ = false;
};

}  // namespace cleave::ranks
