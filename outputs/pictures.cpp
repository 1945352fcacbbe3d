#include "outputs/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "outputs/caption.hpp"
#include "outputs/lines.hpp"
#include "outputs/raster.hpp"
#include "outputs/solid/solid_pictures.hpp"

namespace cleave {
namespace {

constexpr int kSamplesPerSide = 2;

/// A body, rasterized finely enough for smooth edges.
struct Scene {
  Pose pose;
  Viewport view;
  Viewport fine;
  BodyRaster body;

  [[nodiscard]] bool has_overlap() const { return pose.is_deformed() && std::ranges::max(body.overlap) != 0; }
};

Scene make_scene(const Pose& pose) {
  const Bounds bounds =
      pose.is_deformed() ? with_surroundings(main_bounds(pose), pose.frame) : undeformed_bounds(pose.frame);
  Viewport view = fit_viewport(bounds, {.longest_side = 1600, .area = 1e6, .margin = 16});
  view.width = std::max(view.width, Legend::kLeastWidth);
  const Viewport fine = view.refined(kSamplesPerSide);
  return {pose, view, fine, rasterize_body(pose, fine)};
}

bool is_shattered(const Scene& scene) {
  const auto inside = std::ranges::count_if(scene.body.fragment, [](std::int32_t id) { return id >= 0; });
  const auto in_lesser_fragments = std::ranges::count_if(scene.body.fragment, [](std::int32_t id) { return id >= 2; });
  return 10 * in_lesser_fragments > inside;
}

/// The layer of samples just outside the body.
bool is_outline(const BodyRaster& body, const Viewport& view, int column, int row) {
  if (column == 0 || row == 0 || column == view.width - 1 || row == view.height - 1) return false;
  const auto inside = [&](int right, int up) {
    return body.fragment[view.index(column + right, row + up)] != BodyRaster::kOutside;
  };
  return inside(-1, 0) || inside(1, 0) || inside(0, -1) || inside(0, 1);
}

bool is_in_obstacle(const Frame& frame, Vec2 at) {
  return std::ranges::any_of(frame.obstacles, [&](const PlacedObstacle& obstacle) {
    const Vec2 offset = at - obstacle.point;
    return obstacle.radius > 0 ? dot(offset, offset) < obstacle.radius * obstacle.radius
                               : dot(offset, obstacle.normal) < 0;
  });
}

/// A color scale at so many values that the nearest will do.
class ColorTable {
 public:
  explicit ColorTable(const ColorScale& scale)
      : low_(scale.range.low), steps_per_unit_(scale.range.high > low_ ? kSteps / (scale.range.high - low_) : 0) {
    for (int step = 0; step <= kSteps; ++step)
      colors_.push_back(scale.color_of(low_ + (scale.range.high - low_) * step / kSteps));
  }

  [[nodiscard]] const Rgb& color_of(double value) const {
    if (!std::isfinite(value)) return kNotFiniteColor;
    return colors_[static_cast<int>(clamped((value - low_) * steps_per_unit_ + 0.5, 0, kSteps))];
  }

 private:
  static constexpr int kSteps = 2048;
  double low_, steps_per_unit_;
  std::vector<Rgb> colors_;
};

Rgb sample_color(const Scene& scene, const std::optional<ColorTable>& colors, int column, int row) {
  const auto& [pose, view, fine, body] = scene;
  const std::size_t sample = fine.index(column, row);
  const std::int32_t fragment = body.fragment[sample];
  if (fragment == BodyRaster::kOutside) {
    if (is_outline(body, fine, column, row)) return kOutlineColor;
    const bool shows_obstacles = pose.is_deformed() && !pose.frame.obstacles.empty();
    return shows_obstacles && is_in_obstacle(pose.frame, fine.from_pixels({column + 0.5, row + 0.5}))
               ? kObstacleColor
               : kBackgroundColor;
  }
  if (body.overlap[sample] != 0) return kOverlapColor;
  if (is_between_fragments(body, fine, column, row)) return kOutlineColor;
  return colors ? colors->color_of(body.shading[sample]) : kPieceColors[fragment % kPieceColors.size()];
}

Rgb mean_color(const Scene& scene, const std::optional<ColorTable>& colors, int column, int row) {
  Rgb color{};
  for (int sample = 0; sample < kSamplesPerSide * kSamplesPerSide; ++sample) {
    const Rgb next = sample_color(scene, colors, kSamplesPerSide * column + sample % kSamplesPerSide,
                                  kSamplesPerSide * row + sample / kSamplesPerSide);
    color = mix(color, next, 1.0F / static_cast<float>(sample + 1));  // a running mean
  }
  return color;
}

/// For each column of samples, the fragment that fills it from the row of pixels to the sample above, with no overlap.
/// It is negative if there is none.
std::vector<std::int32_t> sole_fragments(const Scene& scene, int row) {
  const auto& [pose, view, fine, body] = scene;
  const std::size_t width = fine.width, low = fine.index(0, kSamplesPerSide * row);
  std::vector<std::int32_t> fragments(width + 1, -1);
  const std::int32_t* const samples = &body.fragment[low];
  const std::uint8_t* const overlap = &body.overlap[low];
  const std::size_t above = row + 1 < view.height ? 2 * width : width;
  for (std::size_t column = 0; column < width; ++column) {
    const std::int32_t own = samples[column];
    const std::int32_t differences =
        (own ^ samples[width + column]) | (own ^ samples[above + column]) | overlap[column] | overlap[width + column];
    fragments[column] = differences == 0 ? own : -1;
  }
  return fragments;
}

/// Only a pixel at some border needs the color of each sample. Any other is colored once, by their mean.
void paint_row(const Scene& scene, const std::optional<ColorTable>& colors, const LineRaster& lines, int row,
               std::uint8_t* bytes) {
  static_assert(kSamplesPerSide == 2);
  const std::vector<std::int32_t> fragments = sole_fragments(scene, row);
  const float* const low = &scene.body.shading[scene.fine.index(0, 2 * row)];
  const float* const high = low + scene.fine.width;
  const float* const cracks = &lines.cracks[scene.view.index(0, row)];
  const float* const notches = &lines.notches[scene.view.index(0, row)];
  std::vector<Rgb> row_colors(scene.view.width);
  for (int column = 0, width = scene.view.width; column < width; ++column) {
    const int left = 2 * column;
    const std::int32_t fragment = fragments[left];
    Rgb& color = row_colors[column];
    if (fragment < 0 || fragment != fragments[left + 1] || fragment != fragments[left + 2]) {
      color = mean_color(scene, colors, column, row);
    } else if (colors) {
      color = colors->color_of(0.25 * (double{low[left]} + low[left + 1] + high[left] + high[left + 1]));
    } else {
      color = kPieceColors[fragment % kPieceColors.size()];
    }
    if (cracks[column] > 0) color = mix(color, kCrackColor, cracks[column]);
    if (notches[column] > 0) color = mix(color, kNotchColor, notches[column]);
  }
  for (const Rgb& color : row_colors) {
    for (const float channel : color) *bytes++ = nearest_byte(channel);
  }
}

std::vector<Legend::Note> scene_notes(const Scene& scene, LastStage stage, bool by_fragment) {
  const Pose& pose = scene.pose;
  const Caption caption{.stage = stage,
                        .time = pose.frame.time,
                        .magnification = pose.magnification,
                        .scale = scene.view.scale,
                        .unseen = scene.body.unseen,
                        .is_by_fragment = by_fragment,
                        .has_overlap = scene.has_overlap(),
                        .has_obstacles = pose.is_deformed() && !pose.frame.obstacles.empty(),
                        .has_notches = pose.frame.has_notches()};
  return caption.notes();
}

Picture paint_scene(const Scene& scene, std::optional<ColorScale> colors, LastStage stage) {
  const Viewport& view = scene.view;
  const LineRaster lines = rasterize_lines(scene.pose, view, scene.pose.is_deformed() ? 1.3 : 2.2);
  if (!scene.pose.frame.peers().is_first()) return {};
  Legend legend = scene.pose.frame.points.empty() ? Legend{.notes = {{"the run stopped before any frame was kept"}}}
                                                  : Legend{colors, view.scale.x, scene_notes(scene, stage, !colors)};
  const std::optional<ColorTable> table(colors);
  return paint_above(std::move(legend), view,
                     [&](int row, std::uint8_t* bytes) { paint_row(scene, table, lines, row, bytes); });
}

}  // namespace

Picture draw_cracks(const Frame& frame, LastStage stage) {
  if (frame.solid && frame.node_count() > 0) return render::draw_cracks_inside(frame, stage);
  const Scene scene = make_scene({frame});
  return paint_scene(scene, is_shattered(scene) ? std::nullopt : std::optional(shading_scale(frame, scene.body)),
                     stage);
}

Picture draw_deformed(const Frame& frame, LastStage stage) {
  if (frame.solid && frame.node_count() > 0) return render::draw_fragments_apart(frame, stage);
  const auto paint = [&](const Scene& scene) { return paint_scene(scene, shading_scale(frame, scene.body), stage); };
  const bool may_magnify = stage == LastStage::kStatic && frame.obstacles.empty();
  const double factor = may_magnify ? visible_magnification(frame, undeformed_bounds(frame).longest_side()) : 1;
  if (factor > 1) {
    const Scene magnified = make_scene({frame, factor});
    if (!magnified.has_overlap() && magnified.body.unseen == 0) return paint(magnified);
  }
  return paint(make_scene({frame, 1}));
}

}  // namespace cleave
