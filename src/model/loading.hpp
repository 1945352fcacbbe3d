#pragma once

#include <optional>

#include "kernels/dynamics/problem.hpp"

namespace cleave {

/// What one boundary's supports and loads come to, before its amplitude.
struct BoundaryAction {
  std::array<std::optional<double>, 3> held;  // the value of its first support of each component
  bool is_uniform = true;                     // the others are like those
  std::optional<Support> driven;              // one whose value is not zero
  Vec3 net_force{};
  double gross_force = 0;
};

/// How a body is loaded, in a few numbers.
struct Loading {
  std::vector<BoundaryAction> actions;
  std::array<Vec3, 2> box{};
  bool has_initial_stress = false, has_initial_velocity = false;
};

Loading loading_of(const Problem& problem);

}  // namespace cleave
