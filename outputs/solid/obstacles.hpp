#pragma once

#include <optional>
#include <vector>

#include "outputs/solid/solid_pose.hpp"
#include "outputs/viewport.hpp"

namespace cleave::render {

/// The parts of the obstacles that are near the body. Walls and cylinders have no end, so all are cut off at a box.
class NearObstacles {
 public:
  /// As the camera sees it.
  struct Hit {
    double depth;
    Vec3 normal;
  };

  NearObstacles() = default;
  NearObstacles(const SolidPose& pose, const Camera& camera, const SpaceBox& body);

  [[nodiscard]] bool is_empty() const { return obstacles_.empty(); }
  /// The nearest of their surfaces at a point of the picture's plane.
  [[nodiscard]] std::optional<Hit> hit_at(Vec2 point) const;
  /// Widens some bounds in that plane to hold them.
  void add_to(Bounds& bounds) const;

 private:
  std::vector<SolidObstacle> obstacles_;
  Camera camera_{};
  SpaceBox room_;
};

}  // namespace cleave::render
