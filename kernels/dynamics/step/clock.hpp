#pragma once

#include "topology/core/ids.hpp"
#include "topology/core/vec2.hpp"

namespace cleave::dynamics {

struct Clock {
  const Step* step;
  double dt;
  double kick;       // velocity gained from a unit acceleration
  double retention;  // the share of velocity that damping leaves
  double damping;
  Vec2 gravity;
  Vec2 gravity_kick;  // kick x gravity
  int check_every;
  bool first;      // n = 0, where the stored velocity is v(0) and not v(-1/2)
  bool measuring;  // this step has a row in the ledger

  /// The velocity that files show for step n.
  template <class Real>
  [[nodiscard]] CLEAVE_HD Vector2<Real> mean(Vector2<Real> old_velocity, Vector2<Real> velocity) const {
    return first ? old_velocity : 0.5 * (old_velocity + velocity);
  }
};

}  // namespace cleave::dynamics
