#pragma once

#include <deque>
#include <string>

#include "src/run/sweep/sweep.hpp"

namespace cleave::cli {

/// Turns a run's progress into text: one line that redraws itself on a terminal, or a few plain lines for a log.
class ProgressBar {
 public:
  /// `columns` is the terminal's width, or 0 for a log. `seconds` is read from any steady clock.
  /// Returns what to write, which is often nothing.
  std::string update(const Progress& progress, double seconds, int columns);

  std::string update(const SweepProgress& progress, double seconds, int columns);

  /// The same for a solver that cannot tell how far it has to go.
  std::string update(const std::string& status, double seconds, int columns);

  /// What to write so that other text starts on a clean line.
  std::string erase();

 private:
  struct Sample {
    double seconds;
    double done;
  };

  /// `done` of `whole`, in any unit. A log's line ends with `more`.
  std::string show(double done, double whole, const std::string& status, const std::string& more, double seconds,
                   int columns);
  std::string redraw(std::string line, int columns);
  void remember(Sample sample);
  std::string time_left(double to_do) const;

  std::deque<Sample> recent_;
  double shown_at_ = 0;
  int shown_tenth_ = 0;
  std::size_t drawn_ = 0;  // the length of the line that is on the terminal
};

/// The width of the terminal that stderr goes to; 0 if it goes elsewhere.
int terminal_columns();

}  // namespace cleave::cli
