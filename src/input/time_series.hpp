#pragma once

#include <string>
#include <vector>

#include "src/input/input_files.hpp"

namespace cleave {

/// Values at rising times.
struct TimeSeries {
  std::vector<double> times, values;

  /// Throws InputError, about `key` at `where`, unless the time comes after the last.
  void add(double time, double value, const Location& where, const std::string& key);
  /// Along straight lines between the points, and level before the first and after the last.
  [[nodiscard]] double at(double time) const;
};

/// Reads the table of times and values that `entry` names, and gives the entry its fingerprint. Throws InputError.
TimeSeries read_time_series(const Entry& entry, InputFiles& files, std::vector<std::string>& warnings);

}  // namespace cleave
