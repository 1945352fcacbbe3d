#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "outputs/solid/scene.hpp"

namespace cleave::render {

/// A z-buffer: which triangle is nearest at the middle of each pixel. Of equally near ones it is the first.
class DepthRaster {
 public:
  using Choice = std::function<bool(const Triangle&)>;

  /// Draws the triangles that `is_drawn` picks. They and the scene must outlive it.
  DepthRaster(const SolidScene& scene, const Viewport& view, std::span<const Triangle> triangles,
              const Choice& is_drawn);

  [[nodiscard]] const SolidScene& scene() const { return scene_; }
  [[nodiscard]] const Viewport& view() const { return view_; }

  /// Null where there is none.
  [[nodiscard]] const Triangle* triangle_at(std::size_t pixel) const {
    return nearest_[pixel] < 0 ? nullptr : &triangles_[nearest_[pixel]];
  }
  /// As SolidScene::depth_in has it, or minus infinity where there is no triangle.
  [[nodiscard]] float depth_at(std::size_t pixel) const { return depths_[pixel]; }

  /// A field at each pixel, from its values at the nodes. It is zero where there is no triangle.
  [[nodiscard]] std::vector<float> interpolate(const std::function<double(std::int32_t)>& value_at) const;

 private:
  const SolidScene& scene_;
  Viewport view_;
  std::span<const Triangle> triangles_;
  std::vector<std::int32_t> nearest_;
  std::vector<float> depths_;
};

}  // namespace cleave::render
