#include "outputs/solid/depth_raster.hpp"

#include <bit>
#include <cstring>
#include <limits>
#include <utility>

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
    : scene_(scene), view_(view), nearest_(view.pixels(), -1), depths_(view.pixels(), -HUGE_VALF) {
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
  if (scene.pose.frame.part) yield_to_other_ranks(triangles);
  keep_shown(triangles);
}

void DepthRaster::yield_to_other_ranks(std::span<const Triangle> triangles) {
  // Both ways between a float's bits and an integer that is in the same order.
  const auto turned = [](std::int32_t bits) {
    return bits < 0 ? std::numeric_limits<std::int32_t>::min() - bits : bits;
  };
  const Peers peers = scene_.pose.frame.peers();
  std::vector<std::int32_t> best(depths_.size());
  std::ranges::transform(depths_, best.begin(),
                         [&](float depth) { return turned(std::bit_cast<std::int32_t>(depth)); });
  peers.raise(best);
  for (std::size_t pixel = 0; pixel < best.size(); ++pixel) {
    const auto nearest = std::bit_cast<float>(turned(best[pixel]));
    if (std::exchange(depths_[pixel], nearest) != nearest) nearest_[pixel] = -1;
    best[pixel] = nearest_[pixel] < 0 ? std::numeric_limits<std::int32_t>::min() : -triangles[nearest_[pixel]].order;
  }
  peers.raise(best);
  for (std::size_t pixel = 0; pixel < best.size(); ++pixel) {
    if (nearest_[pixel] >= 0 && -triangles[nearest_[pixel]].order != best[pixel]) nearest_[pixel] = -1;
  }
}

void DepthRaster::keep_shown(std::span<const Triangle> triangles) {
  const Frame& frame = scene_.pose.frame;
  std::vector<std::int32_t> places(triangles.size(), -1);
  for (std::int32_t& nearest : nearest_) {
    if (nearest < 0) continue;
    if (places[nearest] < 0) {
      places[nearest] = own_count_++;
      shown_.push_back(triangles[nearest]);
    }
    nearest = places[nearest];
  }
  if (frame.part) {
    first_own_ = frame.peers().total_before(own_count_);
    for (std::int32_t& nearest : nearest_) nearest += nearest < 0 ? 0 : first_own_;
    frame.peers().raise(nearest_);
    shown_ = frame.peers().to_all(std::move(shown_));
  }
  fragments_ = of_shown([&](const Triangle& triangle) { return frame.fragment[triangle.element]; });
}

std::vector<float> DepthRaster::interpolate(const std::function<double(std::int32_t)>& value_at) const {
  const std::vector<LinearField> fields = of_shown([&](const Triangle& triangle) {
    const auto [a, b, c] = triangle.nodes;
    return field_through(flattened(scene_.corners_in(view_, triangle)), {value_at(a), value_at(b), value_at(c)});
  });
  std::vector<float> values(view_.pixels());
  parallel_for(view_.height, 16, [&](int row) {
    for (int column = 0; column < view_.width; ++column) {
      const std::size_t pixel = view_.index(column, row);
      if (nearest_[pixel] >= 0)
        values[pixel] = static_cast<float>(fields[nearest_[pixel]].at({column + 0.5, row + 0.5}));
    }
  });
  return values;
}

}  // namespace cleave::render
