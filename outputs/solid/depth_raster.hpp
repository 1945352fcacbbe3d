#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "outputs/solid/scene.hpp"

namespace cleave::render {

/// A z-buffer: which triangle is nearest at the middle of each pixel. Of equally near ones it is the first.
/// Where ranks share a frame, each draws its own triangles, and all get the whole picture.
class DepthRaster {
 public:
  using Choice = std::function<bool(const Triangle&)>;

  /// Draws the triangles that `is_drawn` picks. The scene must outlive it.
  DepthRaster(const SolidScene& scene, const Viewport& view, std::span<const Triangle> triangles,
              const Choice& is_drawn);

  [[nodiscard]] const SolidScene& scene() const { return scene_; }
  [[nodiscard]] const Viewport& view() const { return view_; }

  /// Null where there is none. It may be another rank's, so its ids are of no use: see `of_shown`.
  [[nodiscard]] const Triangle* triangle_at(std::size_t pixel) const {
    return nearest_[pixel] < 0 ? nullptr : &shown_[nearest_[pixel]];
  }
  /// What `value_of(triangle)` gives for each that shows, on the rank that has it.
  template <class ValueOf>
  [[nodiscard]] auto of_shown(const ValueOf& value_of) const {
    std::vector<std::invoke_result_t<ValueOf, const Triangle&>> values(own_count_);
    parallel_for(own_count_, [&](std::int32_t k) { values[k] = value_of(shown_[first_own_ + k]); });
    return scene_.pose.frame.peers().to_all(std::move(values));
  }
  /// The place of a pixel's triangle in such a list, or -1.
  [[nodiscard]] std::int32_t shown_at(std::size_t pixel) const { return nearest_[pixel]; }
  /// There must be a triangle.
  [[nodiscard]] std::int32_t fragment_at(std::size_t pixel) const { return fragments_[nearest_[pixel]]; }
  /// As SolidScene::depth_in has it, or minus infinity where there is no triangle.
  [[nodiscard]] float depth_at(std::size_t pixel) const { return depths_[pixel]; }

  /// A field at each pixel, from its values at the nodes. It is zero where there is no triangle.
  [[nodiscard]] std::vector<float> interpolate(const std::function<double(std::int32_t)>& value_at) const;

 private:
  void yield_to_other_ranks(std::span<const Triangle> triangles);
  void keep_shown(std::span<const Triangle> triangles);

  const SolidScene& scene_;
  Viewport view_;
  std::vector<Triangle> shown_;
  std::int32_t first_own_ = 0, own_count_ = 0;
  std::vector<std::int32_t> fragments_;  // of each of those
  std::vector<std::int32_t> nearest_;
  std::vector<float> depths_;
};

}  // namespace cleave::render
