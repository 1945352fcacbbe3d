#pragma once

#include "kernels/dynamics/step/clock.hpp"
#include "kernels/dynamics/step/records.hpp"

// Where the rigid obstacles are, and how they move. `S` is the step's view, of a plane body or of a solid.

namespace cleave::dynamics {

template <class Vector>
std::vector<BasicObstacleShape<Vector>> tabulate_obstacles(const Problem& problem) {
  std::vector<BasicObstacleShape<Vector>> shapes;
  for (const Obstacle& obstacle : problem.obstacles) {
    const bool is_wall = obstacle.shape == Obstacle::Shape::kWall;
    shapes.push_back({as_vector<Vector>(obstacle.point), as_vector<Vector>(obstacle.normal),
                      as_vector<Vector>(obstacle.velocity), is_wall ? 0 : obstacle.radius, obstacle.mass,
                      obstacle.friction, is_wall});
  }
  return shapes;
}

/// v(n + 1/2) of an obstacle with a mass, were it to put `force` on the body.
template <class Vector>
CLEAVE_HD Vector recoil(const BasicClock<Vector>& clock, const BasicObstacleShape<Vector>& shape,
                        const BasicObstacleMotion<Vector>& motion, Vector force) {
  return mul_add(clock.first ? 0.5 * clock.dt : clock.dt, mul_add(-1 / shape.mass, force, clock.gravity),
                 motion.velocity);
}

/// Sites need it before their forces are summed, so a mass is taken to feel the last step's force again. Ignoring
/// that force would make it lag, which feeds energy into whatever it rests on.
template <class S>
CLEAVE_HD auto obstacle_velocity(const S& s, int obstacle) {
  const auto& shape = s.drives.obstacles[obstacle];
  const auto& motion = s.drives.obstacle_motion[obstacle];
  if (shape.mass > 0) return recoil(s.clock, shape, motion, motion.force);
  return s.drives.sample(*s.clock.step, s.drives.boundary_count + obstacle).half * shape.velocity;
}

template <class Vector>
struct ObstacleSurface {
  Vector normal;  // toward the body
  double gap;     // negative inside
};

/// A round one is taken as its tangent at the nearest point.
template <class S, class Vector>
CLEAVE_HD ObstacleSurface<Vector> locate(const S& s, int obstacle, Vector position) {
  const BasicObstacleShape<Vector>& shape = s.drives.obstacles[obstacle];
  Vector offset = (position - shape.point) - s.drives.obstacle_motion[obstacle].shift;
  if constexpr (Spatial<Vector>) {
    if (!shape.is_wall) offset -= dot(offset, shape.normal) * shape.normal;  // a cylinder's axis
  }
  const double distance = shape.is_wall ? dot(offset, shape.normal) : norm(offset);
  Vector normal = shape.normal;
  if (!shape.is_wall) normal = distance > 0 ? 1 / distance * offset : Vector{1, 0};
  return {normal, distance - shape.radius};
}

/// Whether a node may meet an obstacle within this step. Any other would have to gain the speed of the fastest wave
/// toward it, in one step, which takes a strain of about 1.
template <class S, class Vector>
CLEAVE_HD bool may_meet(const S& s, int obstacle, Vector position, Vector old_velocity) {
  const auto [normal, gap] = locate(s, obstacle, position);
  const double closing = positive_part(dot(obstacle_velocity(s, obstacle) - old_velocity, normal));
  return gap < s.clock.dt * (s.drives.wave_speed + closing);
}

template <class S, class Vector>
CLEAVE_HD bool is_near_obstacle(const S& s, Vector position, Vector old_velocity) {
  bool is_near = false;
  CLEAVE_NO_UNROLL
  for (int obstacle = 0; obstacle < s.drives.obstacle_count; ++obstacle)
    is_near |= may_meet(s, obstacle, position, old_velocity);
  return is_near;
}

/// After the sites, once their forces on it are summed.
template <class S>
CLEAVE_HD ObstacleReading move_obstacle(const S& s, int obstacle) {
  const auto& shape = s.drives.obstacles[obstacle];
  auto& motion = s.drives.obstacle_motion[obstacle];
  using Vector = decltype(motion.force);
  Vector force;
  CLEAVE_UNROLL
  for (int axis = 0; axis < kComponentsOf<Vector>; ++axis)
    force[axis] = s.drives.obstacle_force[kComponentsOf<Vector> * obstacle + axis].take();
  ObstacleReading reading{
      in_space(force), in_space(motion.shift),
      in_space(s.drives.sample(*s.clock.step, s.drives.boundary_count + obstacle).now * shape.velocity)};
  motion.last_velocity = obstacle_velocity(s, obstacle);
  motion.shift = mul_add(s.clock.dt, motion.last_velocity, motion.shift);
  if (shape.mass > 0) {
    const Vector velocity = recoil(s.clock, shape, motion, force);
    reading.velocity = in_space(s.clock.mean(motion.velocity, velocity));
    motion.velocity = velocity;
    motion.force = force;
  }
  return reading;
}

}  // namespace cleave::dynamics
