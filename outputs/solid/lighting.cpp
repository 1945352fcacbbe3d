#include "outputs/solid/lighting.hpp"

#include <algorithm>
#include <array>

#include "topology/core/parallel.hpp"

namespace cleave::render {
namespace {

/// Whether `holds(pixel, neighbor)` for any of a pixel's four neighbors.
template <class Holds>
bool for_any_neighbor(const Viewport& view, int column, int row, const Holds& holds) {
  if (column == 0 || row == 0 || column == view.width - 1 || row == view.height - 1) return false;
  const std::size_t pixel = view.index(column, row);
  return holds(pixel, pixel - 1) || holds(pixel, pixel + 1) || holds(pixel, pixel - view.width) ||
         holds(pixel, pixel + view.width);
}

/// By more than the slopes of their triangles explain.
bool is_behind(const DepthRaster& raster, std::size_t pixel, std::size_t neighbor) {
  constexpr double kLeastStep = 3;  // pixels
  const double step = raster.depth_at(neighbor) - raster.depth_at(pixel);
  if (!(step > kLeastStep)) return false;
  const Triangle* own = raster.triangle_at(pixel);
  return own == nullptr || step > kLeastStep + own->slope() + raster.triangle_at(neighbor)->slope();
}

/// Ambient occlusion in the picture's plane: how much of what surrounds a pixel rises above its tangent plane.
class HollowFinder {
 public:
  explicit HollowFinder(const DepthRaster& raster) : raster_(raster) {
    constexpr double kFarthest = 44;                    // pixels
    constexpr Vec2 kGoldenTurn{-0.7373689, 0.6754903};  // its cosine and sine, which spread a spiral's points evenly
    Vec2 direction{1, 0};
    for (int k = 0; k < kPatterns * kLooks; ++k) {
      const double distance = 2 + kFarthest * k / (kPatterns * kLooks);
      const int x = static_cast<int>(distance * direction.x), y = static_cast<int>(distance * direction.y);
      patterns_[k % kPatterns][k / kPatterns] = {x, y, static_cast<float>(1 / distance)};
      direction = kGoldenTurn.x * direction - kGoldenTurn.y * turn_right(direction);
    }
  }

  /// From 0 to 1.
  [[nodiscard]] float at(int column, int row, const std::array<float, 3>& normal) const {
    constexpr float kLeastRise = 0.2F;  // so that the facets of a smooth surface stay clean
    const Viewport& view = raster_.view();
    const float depth = raster_.depth_at(view.index(column, row));
    float sum = 0;
    for (const auto& [x, y, nearness] : patterns_[column % 2 + 2 * (row % 2)]) {
      if (column + x < 0 || column + x >= view.width || row + y < 0 || row + y >= view.height) continue;
      const float above = raster_.depth_at(view.index(column + x, row + y)) - depth;
      const float height = normal[0] * static_cast<float>(x) + normal[1] * static_cast<float>(y) + normal[2] * above;
      sum += std::min(std::max(0.0F, height * nearness - kLeastRise), 1.0F);
    }
    return sum / kLooks;
  }

 private:
  // The four pixels that are merged each look at other places. Every fourth point of the spiral is well spread too.
  static constexpr int kPatterns = 4, kLooks = 8;

  struct Look {
    int x, y;
    float nearness;
  };

  const DepthRaster& raster_;
  std::array<std::array<Look, kLooks>, kPatterns> patterns_{};
};

}  // namespace

float shade_facing(Vec3 normal) {
  constexpr Vec3 kLamp{-0.22, 0.52, 0.825};
  constexpr double kDarkest = 0.56;
  // The light wraps around, so that faces turned from it still differ.
  return static_cast<float>(kDarkest * clamped((0.92 - dot(normal, kLamp)) / 1.4, 0, 1));
}

bool is_contour(const DepthRaster& raster, int column, int row) {
  return for_any_neighbor(raster.view(), column, row, [&](std::size_t pixel, std::size_t neighbor) {
    const Triangle *own = raster.triangle_at(pixel), *other = raster.triangle_at(neighbor);
    if (own == other) return false;
    if (is_behind(raster, pixel, neighbor)) return true;
    return own != nullptr && other != nullptr && own->is_on_boundary() && other->is_on_boundary() &&
           raster.fragment_at(pixel) < raster.fragment_at(neighbor);
  });
}

bool is_sharp_edge(const DepthRaster& raster, int column, int row) {
  constexpr double kCosineOfLeastBend = 0.8;
  return for_any_neighbor(raster.view(), column, row, [&](std::size_t pixel, std::size_t neighbor) {
    const Triangle *own = raster.triangle_at(pixel), *other = raster.triangle_at(neighbor);
    if (own == other) return false;
    return is_behind(raster, pixel, neighbor) || is_behind(raster, neighbor, pixel) ||
           dot(own->facing(), other->facing()) < kCosineOfLeastBend;
  });
}

std::vector<float> shades_of(const DepthRaster& raster, Hollows hollows) {
  constexpr float kContourShade = 0.55F, kHollowShade = 0.5F;
  const Viewport& view = raster.view();
  const HollowFinder hollow(raster);
  std::vector<float> shades(view.pixels());
  parallel_for(view.height, 16, [&](int row) {
    for (int column = 0; column < view.width; ++column) {
      float& shade = shades[view.index(column, row)];
      if (const Triangle* triangle = raster.triangle_at(view.index(column, row))) {
        shade = shade_facing(triangle->facing());
        if (hollows == Hollows::kDarkened)
          shade = both_shades(shade, kHollowShade * hollow.at(column, row, triangle->normal));
      }
      if (is_contour(raster, column, row)) shade = both_shades(shade, kContourShade);
    }
  });
  return shades;
}

}  // namespace cleave::render
