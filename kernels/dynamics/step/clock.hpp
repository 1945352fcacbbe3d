#pragma once

#include "kernels/dynamics/problem.hpp"

namespace cleave::dynamics {

/// `Vector` is a Vec2, or a Vec3 in a solid.
template <class Vector>
struct BasicClock {
  const Step* step;
  double dt;
  double kick;       // velocity gained from a unit acceleration
  double retention;  // the share of velocity that damping leaves
  double damping;
  Vector gravity;
  Vector gravity_kick;  // kick x gravity
  int check_every;
  bool first;      // n = 0, where the stored velocity is v(0) and not v(-1/2)
  bool measuring;  // this step has a row in the ledger

  /// Damping acts on the mean of the two half-step velocities, which keeps the stable step as it is.
  static BasicClock of(const Problem& problem, const Step* step, bool first, bool measuring) {
    const double dt = problem.time_step;
    const double loss = 0.5 * dt * problem.damping;
    const double kick = first ? 0.5 * dt : dt / (1 + loss);
    const auto gravity = as_vector<Vector>(problem.gravity);
    const double retention = first ? 1 - loss : (1 - loss) / (1 + loss);
    return {step, dt, kick, retention, problem.damping, gravity, kick * gravity, problem.check_every, first, measuring};
  }

  /// The velocity that files show for step n.
  template <class Velocity>
  [[nodiscard]] CLEAVE_HD Velocity mean(Velocity old_velocity, Velocity velocity) const {
    return first ? old_velocity : 0.5 * (old_velocity + velocity);
  }
};
using Clock = BasicClock<Vec2>;

template <class Vector>
CLEAVE_HD bool is_check_step(const BasicClock<Vector>& clock) {
  return clock.check_every == 1 || *clock.step % clock.check_every == 0;
}

}  // namespace cleave::dynamics
