#pragma once

#include <algorithm>
#include <cmath>

#include "topology/core/ids.hpp"

namespace cleave {

/// The steps of a series of outputs: output k falls on the step nearest to k intervals. An interval of 0 has none.
class Cadence {
 public:
  static constexpr Step kNever = kMaxSteps + 1;

  explicit Cadence(double steps_per_interval)
      : interval_(steps_per_interval > 0 ? std::max(steps_per_interval, 1.0) : 0) {}

  /// The first such step from `step` on.
  [[nodiscard]] Step next(Step step) const {
    if (interval_ == 0) return kNever;
    double k = std::floor((step - 0.5) / interval_);
    while (nearest(k) < step) ++k;
    return static_cast<Step>(std::min<double>(nearest(k), kNever));
  }

  [[nodiscard]] bool includes(Step step) const { return next(step) == step; }

 private:
  [[nodiscard]] double nearest(double k) const { return std::floor(k * interval_ + 0.5); }

  double interval_;
};

}  // namespace cleave
