#pragma once

#include <array>
#include <cstring>

#include "topology/core/ids.hpp"
#include "topology/core/vec2.hpp"
#include "topology/exec/atomics.hpp"

namespace cleave::dynamics {

/// Keeps the highest of the elements' stiffness over density: now, and after `horizon` at the present velocities.
struct DistortionGauge {
  double horizon, unit;
  std::int32_t* highest;  // a float's bits, in that unit; then 1 + an element that is beyond `limit`
  double limit;

  /// `measure(u)` gives it at those displacements of the element's nodes.
  template <class Vectors, class Measure>
  CLEAVE_HD void add(ElementId element, Vectors u, const Vectors& velocity, const Measure& measure) const {
    double now = 0, later = 0;
    // A GPU is quicker at these in turn than at once.
    CLEAVE_NO_UNROLL
    for (int turn = 0; turn < 2; ++turn) {
      now = later;
      later = measure(u);
      CLEAVE_UNROLL
      for (std::size_t k = 0; k < std::tuple_size_v<Vectors>; ++k) u[k] = mul_add(horizon, velocity[k], u[k]);
    }
    // Straight on, a fast element would seem to turn inside out. The law will stop it first.
    constexpr double kMostGrowth = 16;
    const auto value = static_cast<float>(larger(now, smaller(later, kMostGrowth * now)));
    std::int32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    if (bits > atomic_peek(highest[0])) atomic_raise(highest[0], bits);
    if (!(now <= limit)) atomic_raise(highest[1], element + 1);
  }
};

}  // namespace cleave::dynamics
