#pragma once

#include <optional>

#include "kernels/dynamics/problem.hpp"

namespace cleave::statics {

/// How a problem's static stage differs from its motion.
struct StaticConditions {
  std::vector<std::optional<double>> amplitudes;  // of each boundary; none if it does not act yet
  std::vector<FacetId> late_notches;              // still joined
  std::vector<NodalLoad> ground_loads;            // the initial stress on absorbing edges
};

/// The problem as it stands still: every amplitude is 1, every support is a displacement, and obstacles stay where
/// they are. A component with a prescribed velocity holds its initial displacement. Nothing yields. Heat must have one
/// time or none.
Problem freeze(Problem problem, const StaticConditions& conditions);

}  // namespace cleave::statics
