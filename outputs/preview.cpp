#include "outputs/preview.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "outputs/palette.hpp"
#include "outputs/png.hpp"
#include "outputs/sketch.hpp"
#include "outputs/solid/surface.hpp"
#include "outputs/text_fields.hpp"

namespace cleave {
namespace {

using PreviewJson = nlohmann::ordered_json;

/// What both pictures of a frame share.
struct PreviewScales {
  ValueRange shading;
  ValueRange speed;
  ValueRange plastic_strain;
  std::vector<std::uint8_t> fragment_to_color;
};

/// Ids change with every change of rank by size. A fragment's first element does not, so its color does not flicker.
std::vector<std::uint8_t> steady_fragment_colors(const Frame& frame) {
  constexpr std::uint8_t kNoColor = 255;
  std::vector<std::uint8_t> colors;
  frame.own_elements().for_each_in_order([&](std::int32_t element) { return frame.fragment[element]; },
                                         [&](std::int32_t element, std::size_t fragment) {
                                           if (fragment >= colors.size()) colors.resize(fragment + 1, kNoColor);
                                           if (colors[fragment] == kNoColor)
                                             colors[fragment] = element % kPieceColors.size();
                                         });
  if (colors.size() > 1 && colors[1] == colors[0]) colors[1] = (colors[1] + 1) % kPieceColors.size();
  return colors;
}

std::uint8_t value_level(ValueRange range, int levels, float value) {
  return std::isfinite(value) ? nearest_byte(1 + static_cast<float>(levels - 1) * range.place_of(value)) : 255;
}

PreviewJson box_json(const Bounds& box) { return {box.low.x, box.low.y, box.high.x, box.high.y}; }

PreviewJson layers_json(const Sketch& sketch, const PreviewScales& scales, int line_levels) {
  const auto& [view, body, lines] = sketch;
  const int layers = body.speed.empty() ? 2 : body.plastic_strain.empty() ? 4 : 5;
  Image image{view.width, layers * view.height, 1, std::vector<std::uint8_t>(layers * view.pixels())};
  for (int row = 0; row < view.height; ++row) {
    for (int column = 0; column < view.width; ++column) {
      const std::size_t pixel = view.index(column, row);
      const auto layer = [&](int from_top) -> std::uint8_t& {
        return image.bytes[(layers - 1 - from_top) * sketch.view.pixels() + pixel];
      };
      const bool is_inside = body.fragment[pixel] != BodyRaster::kOutside;
      const float notch = lines.notches[pixel];
      float crack = lines.cracks[pixel];
      if (is_inside && crack == 0 && is_between_fragments(body, view, column, row)) crack = 0.5F;
      layer(1) = nearest_byte(static_cast<float>(line_levels) * std::max(notch, crack)) +
                 (notch > crack ? Preview::kNotch : 0) + Preview::kOverlap * body.overlap[pixel];
      if (!is_inside) continue;
      layer(0) = value_level(scales.shading, Preview::kShadingLevels, body.shading[pixel]);
      if (layers == 2) continue;
      layer(2) = value_level(scales.speed, Preview::kSpeedLevels, body.speed[pixel]);
      layer(3) = scales.fragment_to_color[body.fragment[pixel]] + 16 * (body.material[pixel] % kPieceColors.size());
      if (layers == 5) layer(4) = value_level(scales.plastic_strain, Preview::kSpeedLevels, body.plastic_strain[pixel]);
    }
  }
  PreviewJson json{{"box", box_json(view.bounds())},
                   {"unseen", body.unseen},
                   {"layers", layers},
                   {"png", encode_base64(encode_png(image))}};
  if (line_levels != Preview::kLineLevels) json["lineLevels"] = line_levels;
  return json;
}

Sketch sketch_plane(const Pose& pose, const Bounds& bounds) {
  const Viewport view = fit_viewport(bounds, PreviewSketches::kSize);
  return {view, rasterize_body(pose, view, !pose.frame.displacement.empty()),
          rasterize_lines(pose, view, pose.is_deformed() ? 0.9 : 1.4)};
}

PreviewSketches sketch_plane_preview(const Frame& frame) {
  PreviewSketches sketches{sketch_plane({frame}, undeformed_bounds(frame))};
  if (frame.displacement.empty()) return sketches;
  const Pose deformed{frame, 1};
  const Bounds bounds = main_bounds(deformed);
  sketches.scene = with_surroundings(bounds, frame);
  if (sketches.shows_motion(frame)) sketches.deformed = sketch_plane(deformed, bounds);
  return sketches;
}

}  // namespace

Preview draw_preview(const Frame& frame) {
  const auto [undeformed, scene, deformed, axes] =
      frame.solid && frame.node_count() > 0 ? render::sketch_preview(frame) : sketch_plane_preview(frame);
  const int line_levels = frame.solid ? Preview::kSolidLineLevels : Preview::kLineLevels;
  const BodyRaster& body = undeformed.body;
  const PreviewScales scales{shading_scale(frame, body).range, speed_range(body), plastic_strain_range(body),
                             steady_fragment_colors(frame)};
  const int materials = frame.peers().highest(frame.material.empty() ? 0 : std::ranges::max(frame.material) + 1);
  if (!frame.peers().is_first()) return {};

  PreviewJson json{{"time", frame.time},
                   {"shading", {scales.shading.low, scales.shading.high, Preview::kShadingLevels}},
                   {"undeformed", layers_json(undeformed, scales, line_levels)}};
  for (int k = 0; axes && k < 3; ++k) json["axes"].push_back({(*axes)[k].x, (*axes)[k].y});
  if (!scene) return {frame.time, json.dump()};

  json["speed"] = {scales.speed.low, scales.speed.high, Preview::kSpeedLevels};
  if (!body.plastic_strain.empty()) json["plasticStrain"] = {0, scales.plastic_strain.high, Preview::kSpeedLevels};
  json["materials"] = materials;
  json["scene"] = box_json(*scene);
  for (const auto& [point, normal, radius] : frame.obstacles)
    json["obstacles"].push_back({point.x, point.y, normal.x, normal.y, radius});
  if (deformed) json["deformed"] = layers_json(*deformed, scales, line_levels);
  return {frame.time, json.dump()};
}

std::optional<Preview> parse_preview(double time, std::string_view text) {
  if (text.find('<') != std::string_view::npos) return std::nullopt;
  if (text.starts_with('{')) {
    if (!PreviewJson::accept(text)) return std::nullopt;
    return Preview{time, std::string(text)};
  }
  constexpr int kEarlierLevels = 80;
  ValueRange range;
  if (!take_number(text, ' ', range.low) || !take_number(text, ' ', range.high)) return std::nullopt;
  const PreviewJson json{{"time", time},
                         {"shading", {range.low, range.high, kEarlierLevels}},
                         {"undeformed", {{"layers", 2}, {"png", text}}}};
  return Preview{time, json.dump(-1, ' ', false, PreviewJson::error_handler_t::ignore)};
}

}  // namespace cleave
