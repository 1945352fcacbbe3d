#pragma once

#include <algorithm>
#include <atomic>
#include <utility>

#include "topology/core/ids.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave {

/// What a run is to do next.
struct Stretch {
  bool stops = false;
  bool is_checkpoint_overdue = false;
  Step steps = 0;  // at most
};

/// Ranks do as the first one's clock says, and stop if any is told to.
inline Stretch agree_on(const Stretch& first, const Stretch& other) {
  return {first.stops || other.stops, first.is_checkpoint_overdue, first.steps};
}

/// The only place where the wall clock or a signal steers a run, so that processes which share one have just a Stretch
/// to agree on. No result depends on it.
class Pacer {
 public:
  /// `stop` may be null.
  explicit Pacer(const std::atomic<bool>* stop) : stop_(stop) {}

  /// For a run that stands at `step`. A stretch is to take about a tenth of a second.
  Stretch next(Step step) {
    constexpr double kSecondsForAStretch = 0.1;
    constexpr double kSecondsBetweenCheckpoints = 600;
    const double seconds = std::exchange(since_last_, {}).seconds();
    const Step taken = last_step_ == kNone ? 0 : step - last_step_;
    if (seconds > 2 * kSecondsForAStretch) steps_ = std::max(steps_ / 2, 1);
    if (seconds < 0.5 * kSecondsForAStretch && taken >= steps_) steps_ = std::min(2 * steps_, kLongest);
    last_step_ = step;
    const bool is_overdue = since_checkpoint_.seconds() > kSecondsBetweenCheckpoints;
    if (is_overdue) since_checkpoint_ = {};
    return {stop_ != nullptr && *stop_, is_overdue, steps_};
  }

 private:
  static constexpr Step kFirst = 32;
  static constexpr Step kLongest = 1 << 24;

  const std::atomic<bool>* stop_;
  Stopwatch since_last_;
  Stopwatch since_checkpoint_;
  Step last_step_ = kNone;
  Step steps_ = kFirst;
};

}  // namespace cleave
