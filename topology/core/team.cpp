#include "topology/core/team.hpp"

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
  if (size_ > 1) own_team_size.record(size_, std::exchange(worked_, 0), std::exchange(waited_, 0), since_);
}

}  // namespace cleave
