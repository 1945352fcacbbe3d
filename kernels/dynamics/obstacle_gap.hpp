#pragma once

#include "kernels/dynamics/problem.hpp"

namespace cleave {

/// From where the obstacle starts; negative inside it.
inline double obstacle_gap(const Obstacle& obstacle, Vec2 position) {
  const Vec2 offset = position - obstacle.point;
  return obstacle.shape == Obstacle::Shape::kWall ? dot(offset, obstacle.normal) : norm(offset) - obstacle.radius;
}

}  // namespace cleave
