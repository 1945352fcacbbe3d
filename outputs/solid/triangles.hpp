#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "outputs/solid/solid_pose.hpp"

namespace cleave::render {

/// A free face of a four-node element, or a quarter of one of a ten-node element.
struct Triangle {
  static constexpr std::int32_t kOnBoundary = -1, kOnNotch = -2;

  std::array<std::int32_t, 3> nodes;
  ElementId element;
  std::int32_t crack;           // its place in Frame::cracks, or one of the two above
  std::array<float, 3> normal;  // as the camera sees it, of unit length, on the side that it sees

  std::int32_t order = 0;  // of its facet among those of all ranks, in a frame that they share

  [[nodiscard]] bool is_on_boundary() const { return crack == kOnBoundary; }
  [[nodiscard]] bool is_on_notch() const { return crack == kOnNotch; }
  [[nodiscard]] bool is_broken(const Frame& frame) const { return crack >= 0 && frame.cracks[crack].broken_at >= 0; }
  [[nodiscard]] Vec3 facing() const { return {normal[0], normal[1], normal[2]}; }
  /// The most that its depth changes over one pixel each way.
  [[nodiscard]] double slope() const { return (std::abs(normal[0]) + std::abs(normal[1])) / larger(normal[2], 0.05); }
};

/// Those of the boundary, the notches and the cohesive elements that face the camera, and can be drawn.
std::vector<Triangle> front_triangles(const SolidPose& pose, const Camera& camera);

/// Those of the boundary that face away from it.
std::vector<Triangle> back_triangles(const SolidPose& pose, const Camera& camera);

}  // namespace cleave::render
