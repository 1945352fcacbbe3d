#pragma once

#include "kernels/dynamics/problem.hpp"

namespace cleave {

/// From where the obstacle starts; negative inside it.
inline double obstacle_gap(const Obstacle& obstacle, Vec3 position) {
  const Vec3 offset = position - obstacle.point;
  const double along = dot(offset, obstacle.normal);
  return obstacle.shape == Obstacle::Shape::kWall ? along : norm(offset - along * obstacle.normal) - obstacle.radius;
}

}  // namespace cleave
