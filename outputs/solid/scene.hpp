#pragma once

#include <array>
#include <vector>

#include "outputs/solid/obstacles.hpp"
#include "outputs/solid/triangles.hpp"
#include "outputs/viewport.hpp"

namespace cleave::render {

/// A posed solid in front of its camera.
struct SolidScene {
  explicit SolidScene(SolidPose placed);

  /// The depth in pixels, counted from the body's middle so that a float can hold it wherever the body is.
  [[nodiscard]] double depth_in(const Viewport& view, double depth) const { return (depth - focus) * view.scale.x; }

  /// In pixels, with the depth as z.
  [[nodiscard]] std::array<Vec3, 3> corners_in(const Viewport& view, const Triangle& triangle) const {
    const auto corner = [&](int k) {
      const Vec3 seen = camera.seen(pose.position(triangle.element, triangle.nodes[k]));
      const Vec2 at = view.to_pixels(xy_of(seen));
      return Vec3{at.x, at.y, depth_in(view, seen.z)};
    };
    return {corner(0), corner(1), corner(2)};
  }

  /// The share of the body's volume that is out of a view, or that cannot be drawn.
  [[nodiscard]] double unseen_share(const Viewport& view) const;

  SolidPose pose;
  Camera camera;                    // the same in every frame of a run
  std::vector<Triangle> triangles;  // those that face it
  NearObstacles obstacles;          // none around an undeformed body
  /// Around the body and those obstacles, less any lesser part that has flown far. It is never so thin as to be
  /// stretched, which would bend the angles.
  Bounds bounds;
  double focus = 0;  // the depth of the body's middle
};

}  // namespace cleave::render
