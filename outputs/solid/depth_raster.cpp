#include "outputs/solid/depth_raster.hpp"

#include <cstring>

#include "outputs/interpolant.hpp"
#include "outputs/pixel_runs.hpp"

namespace cleave::render {
namespace {

std::array<Vec2, 3> flattened(const std::array<Vec3, 3>& corners) {
  return {xy_of(corners[0]), xy_of(corners[1]), xy_of(corners[2])};
}

/// A field that is linear over the picture.
struct LinearField {
  Vec2 origin{}, gradient{};
  double value = 0;  // at the origin

  [[nodiscard]] double at(Vec2 point) const { return value + dot(gradient, point - origin); }
};

LinearField field_through(const std::array<Vec2, 3>& corners, const std::array<double, 3>& values) {
  const Vec2 to_second = corners[1] - corners[0], to_third = corners[2] - corners[0];
  const Vec2 rise = (values[1] - values[0]) * to_third - (values[2] - values[0]) * to_second;
  return {corners[0], 1 / cross(to_second, to_third) * turn_right(rise), values[0]};
}

}  // namespace

DepthRaster::DepthRaster(const SolidScene& scene, const Viewport& view, std::span<const Triangle> triangles,
                         const Choice& is_drawn)
    : scene_(scene),
      view_(view),
      triangles_(triangles),
      nearest_(view.pixels(), -1),
      depths_(view.pixels(), -HUGE_VALF) {
  CLEAVE_EXPECT(view.width >= kRunLength);
  std::vector<PixelRange> rows(triangles.size());
  parallel_for(triangles.size(), [&](std::size_t k) {
    if (!is_drawn(triangles[k])) return;
    const PixelBox box(flattened(scene.corners_in(view, triangles[k])), view, all_rows(view));
    if (!box.is_empty()) rows[k] = box.rows;
  });
  paint_in_bands(view, rows, [&](std::size_t k, PixelRange band) {
    const std::array<Vec3, 3> corners = scene.corners_in(view, triangles[k]);
    const std::array<Vec2, 3> outline = flattened(corners);
    const Interpolant depth(3, [&](int corner) { return corners[corner % 3].z; });
    for_each_run(outline, view, PixelBox(outline, view, band), [&](const PixelRun& run) {
      RunFloats before;
      std::memcpy(&before, &depths_[run.start], sizeof before);
      const RunFloats own = depth.at(run.weights);
      const RunInts is_nearer = run.is_covered & (own > before);
      paint_run(&depths_[run.start], is_nearer, own);
      paint_run(&nearest_[run.start], is_nearer, RunInts{} + static_cast<std::int32_t>(k));
    });
  });
}

std::vector<float> DepthRaster::interpolate(const std::function<double(std::int32_t)>& value_at) const {
  std::vector<float> values(view_.pixels());
  parallel_for(view_.height, 16, [&](int row) {
    const Triangle* previous = nullptr;
    LinearField field;
    for (int column = 0; column < view_.width; ++column) {
      const Triangle* triangle = triangle_at(view_.index(column, row));
      if (triangle == nullptr) continue;
      if (triangle != previous) {
        const auto [a, b, c] = triangle->nodes;
        field = field_through(flattened(scene_.corners_in(view_, *triangle)), {value_at(a), value_at(b), value_at(c)});
        previous = triangle;
      }
      values[view_.index(column, row)] = static_cast<float>(field.at({column + 0.5, row + 0.5}));
    }
  });
  return values;
}

}  // namespace cleave::render
