#pragma once

#include <optional>
#include <string>

#include "kernels/dynamics/problem.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// Over a run's frames so far, the deepest that its elements lay on each other.
struct DeepestOverlap {
  double depth = 0;  // in local edges
  double time = 0;
  Vec2 place{};
  bool is_in_slit = false;

  /// Measures among the elements that have a free side, which is where any overlap begins.
  void add(const Problem& problem, const Frame& frame);
};

/// The share of the body that lies on other elements.
double overlapped_area(const Problem& problem, const Frame& frame, const DeepestOverlap& deepest);

/// With its place and its cure, if the overlap is enough to matter.
std::optional<std::string> overlap_warning(const Problem& problem, const DeepestOverlap& deepest, double area);

}  // namespace cleave
