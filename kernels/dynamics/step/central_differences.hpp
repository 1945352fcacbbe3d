#pragma once

#include "kernels/dynamics/step/clock.hpp"

// For one node. A `Vector` is in the plane or in space, or has a node of the plane in each lane of a `Real`.

namespace cleave::dynamics {

template <class Vector>
CLEAVE_HD Vector for_each_node(Vec2 vector) {
  return {vector.x, vector.y};
}

template <class Vector>
CLEAVE_HD Vector for_each_node(Vec3 vector) {
  return vector;
}

/// v(n + 1/2) under a force, gravity and damping.
template <class AnyClock, class Vector, class Real>
CLEAVE_HD Vector kicked(const AnyClock& clock, Vector old_velocity, Vector force, Real inverse_mass) {
  return mul_add(clock.kick * inverse_mass, force,
                 mul_add(clock.retention, old_velocity, for_each_node<Vector>(clock.gravity_kick)));
}

/// u(n + 1)
template <class AnyClock, class Vector>
CLEAVE_HD Vector drifted(const AnyClock& clock, Vector displacement, Vector velocity) {
  return mul_add(clock.dt, velocity, displacement);
}

/// The force that works against the damping.
template <class AnyClock, class Vector, class Real>
CLEAVE_HD Vector damping_force(const AnyClock& clock, Vector old_velocity, Vector velocity, Real inverse_mass) {
  return clock.damping / inverse_mass * clock.mean(old_velocity, velocity);
}

/// Cundall's damping along one axis: a share of the unbalanced acceleration, against the velocity. It takes the last
/// step's, since only then are the forces of cracks and contact known. It can stop a node, but not turn it back.
template <class AnyClock>
CLEAVE_HD double local_damping_of(const AnyClock& clock, double share, double unbalanced, double velocity) {
  const double size = smaller(share * std::fabs(unbalanced), std::fabs(velocity) / clock.kick);
  return velocity > 0 ? -size : size;
}

/// m v(n - 1/2) . v(n + 1/2) / 2, the form that central differences conserve.
template <class AnyClock, class Vector, class Real>
CLEAVE_HD Real kinetic_energy(const AnyClock& clock, Vector old_velocity, Vector velocity, Real mass) {
  return 0.5 * mass * dot(clock.first ? 2.0 * old_velocity - velocity : old_velocity, velocity);
}

/// The work of gravity so far.
template <class AnyClock, class Vector, class Real>
CLEAVE_HD Real gravity_work(const AnyClock& clock, Vector displacement, Real mass) {
  return mass * dot(for_each_node<Vector>(clock.gravity), displacement);
}

/// `sums` has the components of each of several vectors.
template <class Sums, class Vector>
CLEAVE_HD void add_vector(const Sums& sums, std::int32_t which, Vector vector) {
  sums[kComponentsOf<Vector> * which].add(vector.x);
  sums[kComponentsOf<Vector> * which + 1].add(vector.y);
  if constexpr (Spatial<Vector>) sums[3 * which + 2].add(vector.z);
}

}  // namespace cleave::dynamics
