#include "src/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "outputs/readable.hpp"

namespace cleave::cli {
namespace {

constexpr double kRedrawSeconds = 0.1;
/// A log gets a line for each tenth of the run, but no sooner and no later than these.
constexpr double kSoonestLogSeconds = 1, kLatestLogSeconds = 300;
constexpr double kStatusLogSeconds = 15;
/// Steps slow down as cracks grow, so the time left goes by the recent rate.
constexpr double kRateSeconds = 30;

}  // namespace

void ProgressBar::remember(Sample sample) {
  if (!recent_.empty() && sample.seconds - recent_.back().seconds < kRedrawSeconds) return;
  recent_.push_back(sample);
  while (recent_.size() > 2 && sample.seconds - recent_[1].seconds >= kRateSeconds) recent_.pop_front();
}

std::string ProgressBar::time_left(double to_do) const {
  const double done = recent_.back().done - recent_.front().done;
  if (done <= 0 || to_do <= 0) return "";
  const double seconds_each = (recent_.back().seconds - recent_.front().seconds) / done;
  return fmt::format("{} left, ", readable_duration(std::ceil(seconds_each * to_do)));
}

std::string ProgressBar::update(const Progress& progress, double seconds, int columns) {
  return show(progress.step, progress.steps,
              fmt::format("t = {:.3g}, {} broken", progress.time, readable_count(progress.cracks.broken)),
              fmt::format(", step {} of {}", readable_count(progress.step), readable_count(progress.steps)), seconds,
              columns);
}

std::string ProgressBar::update(const SweepProgress& progress, double seconds, int columns) {
  std::string status = fmt::format("{} of {} runs finished", progress.finished, progress.runs);
  if (progress.failed > 0) status += fmt::format(", {} failed", progress.failed);
  return show(progress.share, 1, status, "", seconds, columns);
}

std::string ProgressBar::show(double done, double whole, const std::string& status, const std::string& more,
                              double seconds, int columns) {
  const int percent = whole > 0 ? static_cast<int>(100 * done / whole) : 100;
  if (recent_.empty()) {
    shown_at_ = seconds;
    shown_tenth_ = percent / 10;
  }
  remember({seconds, done});

  const double waited = seconds - shown_at_;
  const bool due = columns > 0 ? drawn_ == 0 || waited >= kRedrawSeconds
                               : waited >= (percent / 10 > shown_tenth_ ? kSoonestLogSeconds : kLatestLogSeconds);
  if (!due) return "";
  shown_at_ = seconds;
  shown_tenth_ = percent / 10;

  const std::string line = fmt::format("{:3}%  {}{}", percent, time_left(whole - done), status);
  if (columns == 0) return line + more + '\n';

  constexpr int kStatusRoom = 58;
  const int cells = std::clamp(columns - kStatusRoom, 10, 40);
  return redraw(fmt::format("[{:.<{}}] {}", std::string(cells * percent / 100, '#'), cells, line), columns);
}

std::string ProgressBar::update(const std::string& status, double seconds, int columns) {
  if (seconds - shown_at_ < (columns > 0 ? kRedrawSeconds : kStatusLogSeconds)) return "";
  shown_at_ = seconds;
  return columns > 0 ? redraw(status, columns) : status + '\n';
}

std::string ProgressBar::redraw(std::string line, int columns) {
  // Spaces cover a longer line before it. A line that wrapped could not be drawn over.
  line.resize(std::min<std::size_t>(std::max(line.size(), drawn_), columns - 1), ' ');
  drawn_ = line.size();
  return '\r' + line;
}

std::string ProgressBar::erase() { return drawn_ == 0 ? "" : '\r' + std::string(std::exchange(drawn_, 0), ' ') + '\r'; }

int terminal_columns() {
  if (isatty(STDERR_FILENO) == 0) return 0;
  winsize size{};
  constexpr int kUsualColumns = 80;
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

}  // namespace cleave::cli
