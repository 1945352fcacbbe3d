#pragma once

#include "kernels/dynamics/step/clock.hpp"

// The work of the forces in one step.
namespace cleave::dynamics {

/// The forces of step n work through dt (v(n - 1/2) + v(n + 1/2)) / 2, and row n of the ledger has only the first half.
/// This holds force . velocity for each half.
template <class Real>
struct BasicPower {
  Real before, after;

  CLEAVE_HD void add(Real force, Real old_speed, Real speed) {
    before = mul_add(force, old_speed, before);
    after = mul_add(force, speed, after);
  }
  CLEAVE_HD void add(Vector2<Real> force, Vector2<Real> old_velocity, Vector2<Real> velocity) {
    add({dot(force, old_velocity), dot(force, velocity)});
  }
  template <Spatial V>
  CLEAVE_HD void add(V force, V old_velocity, V velocity) {
    add({dot(force, old_velocity), dot(force, velocity)});
  }

  CLEAVE_HD void add(const BasicPower& other) {
    before = before + other.before;
    after = after + other.after;
  }

  /// Adds the step's work to `total`, and returns the total as row n has it.
  template <class Vector>
  CLEAVE_HD Real book(const BasicClock<Vector>& clock, Real& total) const {
    const Real row = clock.first ? total : mul_add(0.5 * clock.dt, before, total);
    total = mul_add(0.5 * clock.dt, after, row);
    return row;
  }
};
using Power = BasicPower<double>;

template <class Real>
struct PointPower {
  BasicPower<Real> cohesive, contact, friction;
};

/// The forces on some nodes, by where the ledger books their work.
struct SitePower {
  Power cohesive, contact, friction, external, damping;
};

}  // namespace cleave::dynamics
