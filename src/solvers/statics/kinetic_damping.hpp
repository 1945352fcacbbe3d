#pragma once

#include <cmath>

#include "kernels/dynamics/engine/engine.hpp"
#include "topology/core/random.hpp"

namespace cleave::statics {

/// Stops a body at each peak of its kinetic energy.
class KineticDamping {
 public:
  /// Up to the first halt after `steps`, or for twice as many. The energy is looked at less often as a swing goes on.
  /// `advance(steps)` takes steps that are not measured, and adds them to `iterations`.
  template <class Advance>
  void run(dynamics::Engine& engine, std::int64_t steps, std::int64_t& iterations, const Advance& advance) {
    for (const std::int64_t first = iterations; iterations < first + 2 * steps;) {
      // Halts at even intervals would never stop a fast mode that keeps time with them.
      advance(std::llround((3 + (engine.step() - swing_began_) / 6.0) * uniform_draw(1, iterations)));
      engine.advance_measured();
      ++iterations;
      const double energy = engine.take_events().measurements.back().sums[dynamics::kKineticSum];
      if (energy > highest_energy_) {
        highest_energy_ = energy;
        continue;
      }
      engine.halt();
      swing_began_ = engine.step();
      highest_energy_ = 0;
      if (iterations >= first + steps) return;
    }
  }

 private:
  Step swing_began_ = 0;
  double highest_energy_ = 0;
};

}  // namespace cleave::statics
