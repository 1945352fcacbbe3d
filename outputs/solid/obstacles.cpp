#include "outputs/solid/obstacles.hpp"

#include <array>
#include <cmath>

namespace cleave::render {
namespace {

/// Without its part along a cylinder's axis. A sphere has no axis, and leaves it whole.
Vec3 across_axis(const SolidObstacle& round, Vec3 vector) {
  return vector - dot(vector, round.direction) * round.direction;
}

Vec3 outward_normal(const SolidObstacle& obstacle, Vec3 at) {
  return obstacle.radius > 0 ? unit_along(across_axis(obstacle, at - obstacle.point)) : obstacle.direction;
}

/// From a point to the obstacle's surface, by the shortest way.
Vec3 way_to(const SolidObstacle& obstacle, Vec3 from) {
  const Vec3 normal = outward_normal(obstacle, from);
  return (obstacle.radius - dot(from - obstacle.point, normal)) * normal;
}

/// How far along a line it crosses the obstacle's surface. A crossing that does not exist is not a number.
std::array<double, 2> crossings(const SolidObstacle& obstacle, Vec3 origin, Vec3 along) {
  if (!(obstacle.radius > 0))
    return {dot(obstacle.point - origin, obstacle.direction) / dot(along, obstacle.direction), NAN};
  const Vec3 step = across_axis(obstacle, along), start = across_axis(obstacle, origin - obstacle.point);
  const double closest = -dot(step, start) / dot(step, step);
  const Vec3 miss = start + closest * step;
  const double squared = (obstacle.radius * obstacle.radius - dot(miss, miss)) / dot(step, step);
  if (!(squared > 0)) return {NAN, NAN};
  return {closest + std::sqrt(squared), closest - std::sqrt(squared)};
}

}  // namespace

NearObstacles::NearObstacles(const SolidPose& pose, const Camera& camera, const SpaceBox& body) : camera_(camera) {
  const double size = body.longest_side(), margin = 0.06 * size;
  room_.add(body.low, margin);
  room_.add(body.high, margin);
  for (SolidObstacle obstacle : pose.frame.solid->obstacles) {
    // It makes way for an explosion, or the fragments would seem to go through it.
    const Explosion& explosion = pose.explosion;
    if (explosion.factor > 1) obstacle.point += (explosion.factor - 1) * way_to(obstacle, explosion.center);
    const Vec3 way = way_to(obstacle, body.middle());
    if (norm(way) > 1.5 * size) continue;
    obstacles_.push_back(obstacle);
    const Vec3 nearest = body.middle() + way;
    room_.add(nearest, margin);
    if (obstacle.radius > 0 && obstacle.radius < 0.5 * size)
      room_.add(nearest - obstacle.radius * outward_normal(obstacle, nearest), 1.01 * obstacle.radius);
  }
}

std::optional<NearObstacles::Hit> NearObstacles::hit_at(Vec2 point) const {
  const Vec3 origin = camera_.place_of(in_space(point));
  std::optional<Hit> hit;
  for (const SolidObstacle& obstacle : obstacles_) {
    for (const double depth : crossings(obstacle, origin, camera_.toward)) {
      const Vec3 at = origin + depth * camera_.toward;
      if (!room_.contains(at) || (hit && hit->depth > depth)) continue;
      const Vec3 normal = camera_.seen(outward_normal(obstacle, at));
      hit = {depth, normal.z < 0 ? -normal : normal};
    }
  }
  return hit;
}

void NearObstacles::add_to(Bounds& bounds) const {
  if (is_empty()) return;
  // Their outlines have many cases, so look for them on a grid over the room.
  constexpr int kSteps = 64;
  const Vec2 middle = xy_of(camera_.seen(room_.middle()));
  const double step = 0.5 * norm(room_.high - room_.low) / kSteps;
  for (int row = -kSteps; row <= kSteps; ++row) {
    for (int column = -kSteps; column <= kSteps; ++column) {
      const Vec2 point = middle + Vec2{step * column, step * row};
      if (!hit_at(point)) continue;
      bounds.add(point - Vec2{2 * step, 2 * step});
      bounds.add(point + Vec2{2 * step, 2 * step});
    }
  }
}

}  // namespace cleave::render
