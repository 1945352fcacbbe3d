#include "topology/core/team.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "topology/core/stopwatch.hpp"
#include "topology/core/team_size.hpp"

namespace cleave {
namespace {

/// OpenMP gives each thread that starts loops a team of its own.
thread_local TeamSize own_team_size;

double steady_seconds() { return Stopwatch{.started = {}}.seconds(); }

/// The time since `mark`, which moves to now.
double lap(double& mark) {
  const double before = std::exchange(mark, steady_seconds());
  return mark - before;
}

/// How long this thread has been off its core since it last asked.
double seconds_off_core(double now) {
  thread_local double total = 0;
  timespec on_core{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &on_core);
  const double before =
      std::exchange(total, now - (static_cast<double>(on_core.tv_sec) + 1e-9 * static_cast<double>(on_core.tv_nsec)));
  return before == 0 ? 0 : total - before;
}

}  // namespace

Team::Team(int wanted) {
  if (wanted <= 1) return;
  since_ = steady_seconds();
  size_ = own_team_size.allow(wanted, since_);
}

void Team::end_working() {
  if (size_ > 1) worked_ += lap(since_);
}

void Team::end_waiting() {
  if (size_ > 1) waited_ += lap(since_);
}

void Team::report() {
  if (size_ == 1) return;
  // The leader may have lost its own core meanwhile, which was no work. Asking takes a system call.
  if (worked_ > TeamSize::kShortestStall) worked_ -= std::clamp(seconds_off_core(since_), 0.0, worked_);
  own_team_size.record(size_, std::exchange(worked_, 0), std::exchange(waited_, 0), since_);
}

}  // namespace cleave
