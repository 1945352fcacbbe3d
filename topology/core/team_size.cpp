#include "topology/core/team_size.hpp"

#include <algorithm>

namespace cleave {
namespace {

/// Waking a thread takes less than this, and a time slice more.
constexpr double kShortestStall = 0.5e-3;
/// One long wait may be one long item, so it takes two to fail a new team, and a dozen for one that has done well.
constexpr double kMostLossAtOnce = 5e-3, kMostDebt = 8e-3, kMostCredit = 50e-3;
constexpr double kShortestPause = 0.1, kLongestPause = 2;

}  // namespace

int TeamSize::allow(int wanted, double now) {
  if (size_ < wanted && now >= next_trial_ && (size_ == 1 || credit_ > 0)) {
    safe_size_ = size_;
    size_ = (size_ + (stalled_size_ > size_ ? stalled_size_ : wanted) + 1) / 2;
    credit_ = 0;
    next_trial_ = now + kShortestPause;
  }
  return std::min(size_, wanted);
}

void TeamSize::record(int team, double worked, double waited, double now) {
  if (team > size_) return;  // it has failed already
  const double loss = waited < kShortestStall ? 0 : std::min(waited, kMostLossAtOnce);
  credit_ = std::min(credit_ + worked / 2 - loss, kMostCredit);
  if (credit_ == kMostCredit) safe_size_ = std::max(safe_size_, team / 2);
  if (credit_ > -kMostDebt) return;

  size_ = std::clamp(team - 1, 1, safe_size_);
  safe_size_ = 1;
  stalled_size_ = team;
  credit_ = 0;
  // Trials that keep failing come ever more rarely, so that they cost a small share of the time.
  const bool has_lasted = now > next_trial_ + kLongestPause;
  pause_ = std::clamp(std::max(has_lasted ? 0 : 2 * pause_, 10 * waited), kShortestPause, kLongestPause);
  next_trial_ = now + pause_;
}

}  // namespace cleave
