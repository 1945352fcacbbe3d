#include "outputs/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "outputs/raster.hpp"

namespace cleave {
namespace {

constexpr int kSamplesPerSide = 2;

/// A body, rasterized finely enough for smooth edges.
struct Scene {
  Pose pose;
  Viewport view;
  Viewport fine;
  BodyRaster body;

  [[nodiscard]] bool has_overlap() const { return std::ranges::find(body.overlap, 1) != body.overlap.end(); }
};

Scene make_scene(const Pose& pose) {
  const Bounds bounds =
      pose.is_deformed() ? with_surroundings(main_bounds(pose), pose.frame) : bounds_of(pose.frame.points);
  Viewport view = fit_viewport(bounds, {.longest_side = 1600, .area = 1e6, .margin = 16});
  view.width = std::max(view.width, Legend::kLeastWidth);
  const Viewport fine = view.refined(kSamplesPerSide);
  return {pose, view, fine, rasterize_body(pose, fine)};
}

bool is_shattered(const Scene& scene) {
  std::size_t inside = 0;
  std::size_t in_lesser_fragments = 0;
  for (const std::int32_t element : scene.body.element) {
    if (element == BodyRaster::kOutside) continue;
    ++inside;
    if (scene.pose.frame.fragment[element] >= 2) ++in_lesser_fragments;
  }
  return 10 * in_lesser_fragments > inside;
}

/// The layer of samples just outside the body.
bool is_outline(const BodyRaster& body, const Viewport& view, int column, int row) {
  if (column == 0 || row == 0 || column == view.width - 1 || row == view.height - 1) return false;
  const auto inside = [&](int right, int up) {
    return body.element[view.index(column + right, row + up)] != BodyRaster::kOutside;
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

Rgb sample_color(const Scene& scene, const std::optional<ColorScale>& colors, int column, int row) {
  const auto& [pose, view, fine, body] = scene;
  const std::size_t sample = fine.index(column, row);
  const std::int32_t element = body.element[sample];
  if (element == BodyRaster::kOutside) {
    if (is_outline(body, fine, column, row)) return kOutlineColor;
    const bool shows_obstacles = pose.is_deformed() && !pose.frame.obstacles.empty();
    return shows_obstacles && is_in_obstacle(pose.frame, fine.from_pixels({column + 0.5, row + 0.5}))
               ? kObstacleColor
               : kBackgroundColor;
  }
  if (body.overlap[sample] != 0) return kOverlapColor;
  if (is_between_fragments(pose.frame, body, fine, column, row)) return kOutlineColor;
  return colors ? colors->color_of(body.shading[sample])
                : kPieceColors[pose.frame.fragment[element] % kPieceColors.size()];
}

std::vector<Legend::Note> scene_notes(const Scene& scene, LastStage stage, bool by_fragment) {
  const auto& [pose, view, fine, body] = scene;
  std::vector<Legend::Note> notes;
  if (pose.magnification > 1) {
    notes.push_back({fmt::format("displacements magnified {} times", short_number(pose.magnification, 6))});
  } else if (stage != LastStage::kHeat) {
    notes.push_back({pose.is_deformed() ? "true displacements" : "undeformed"});
  }
  if (stage == LastStage::kTime || pose.frame.time > 0) notes.push_back({"t = " + short_number(pose.frame.time, 4)});
  const double stretch = std::max(view.scale.y / view.scale.x, view.scale.x / view.scale.y);
  if (stretch > 1.01) {
    notes.push_back(
        {fmt::format("{} stretched {} times", view.scale.y > view.scale.x ? 'y' : 'x', short_number(stretch))});
  }
  if (by_fragment) notes.push_back({"a color for each fragment"});
  if (body.unseen > 0) notes.push_back({short_number(100 * body.unseen) + "% of the body is out of view"});
  if (scene.has_overlap()) notes.push_back({"overlap", kOverlapColor});
  if (pose.is_deformed() && !pose.frame.obstacles.empty()) notes.push_back({"obstacle", kObstacleColor});
  if (!pose.frame.notches.empty()) notes.push_back({"notch", kNotchColor});
  return notes;
}

Picture paint_scene(const Scene& scene, std::optional<ColorScale> colors, LastStage stage) {
  const Viewport& view = scene.view;
  const LineRaster lines = rasterize_lines(scene.pose, view, scene.pose.is_deformed() ? 1.3 : 2.2);
  Legend legend = scene.pose.frame.points.empty() ? Legend{.notes = {{"the run stopped before any frame was kept"}}}
                                                  : Legend{colors, view.scale.x, scene_notes(scene, stage, !colors)};
  Image image = draw_legend(legend, view.width);
  image.height += view.height;
  image.bytes.reserve(image.bytes.size() + 3 * view.pixels());
  for (int row = 0; row < view.height; ++row) {
    for (int column = 0; column < view.width; ++column) {
      Rgb color{};
      for (int sample = 0; sample < kSamplesPerSide * kSamplesPerSide; ++sample) {
        const Rgb next = sample_color(scene, colors, kSamplesPerSide * column + sample % kSamplesPerSide,
                                      kSamplesPerSide * row + sample / kSamplesPerSide);
        color = mix(color, next, 1.0F / static_cast<float>(sample + 1));  // a running mean
      }
      color = mix(color, kCrackColor, lines.cracks[view.index(column, row)]);
      color = mix(color, kNotchColor, lines.notches[view.index(column, row)]);
      for (const float channel : color) image.bytes.push_back(nearest_byte(channel));
    }
  }
  return {std::move(image), view, std::move(legend)};
}

/// A round factor that brings the largest displacement to at most a twentieth of the body, or 1 if it shows as it is.
double visible_magnification(const Frame& frame) {
  const double factor = 0.05 * bounds_of(frame.points).longest_side() / largest_displacement(frame);
  return factor >= 5 && factor < 1e12 ? round_length(factor) : 1;  // beyond that it is round-off
}

}  // namespace

Picture draw_cracks(const Frame& frame, LastStage stage) {
  const Scene scene = make_scene({frame});
  return paint_scene(scene, is_shattered(scene) ? std::nullopt : std::optional(shading_scale(frame, scene.body)),
                     stage);
}

Picture draw_deformed(const Frame& frame, LastStage stage) {
  const auto paint = [&](const Scene& scene) { return paint_scene(scene, shading_scale(frame, scene.body), stage); };
  const double factor = stage == LastStage::kStatic && frame.obstacles.empty() ? visible_magnification(frame) : 1;
  if (factor > 1) {
    const Scene magnified = make_scene({frame, factor});
    if (!magnified.has_overlap() && magnified.body.unseen == 0) return paint(magnified);
  }
  return paint(make_scene({frame, 1}));
}

}  // namespace cleave
