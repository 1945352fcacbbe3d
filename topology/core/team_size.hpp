#pragma once

#include <limits>

namespace cleave {

/// How many threads are worth starting, judged by how long their leader has had to wait for them. A loop ends only when
/// every thread has reported, so one that shares its core with another program holds up all the rest for a time slice.
/// A team that loses more that way than it gains is cut back, and a larger one is tried now and then.
///
/// Times are in seconds, and `now` is from any steady clock.
class TeamSize {
 public:
  /// From 1 to `wanted`.
  int allow(int wanted, double now);

  /// Of one loop: how long the leader of `team` threads worked, and how long it waited for the others.
  void record(int team, double worked, double waited, double now);

 private:
  int size_ = std::numeric_limits<int>::max();
  int safe_size_ = 1;     // to fall back on
  int stalled_size_ = 0;  // the last that failed
  double credit_ = 0;     // what this size has gained, less what it has lost
  double pause_ = 0;      // from the last failure to the next trial
  double next_trial_ = 0;
};

}  // namespace cleave
