#pragma once

#include "src/input/limits.hpp"

namespace cleave {

/// The numbers that a key takes. NaN and infinity are in no range.
struct Range {
  double low = -kMaxMagnitude;
  double high = kMaxMagnitude;
  const char* cure = "Use a finite number, no larger than 1e60";

  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
};

inline constexpr Range kAnyNumber;
inline constexpr Range kPositive{1 / kMaxMagnitude, kMaxMagnitude, "Use a positive number, from 1e-60 to 1e60"};
inline constexpr Range kAnyLength{1e-40, 1e40, "Use a positive length, from 1e-40 to 1e40"};
inline constexpr Range kNotNegative{0, kMaxMagnitude, "Use 0 or a positive number, up to 1e60"};

}  // namespace cleave
