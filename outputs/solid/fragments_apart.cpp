#include <algorithm>

#include "outputs/solid/explosion.hpp"
#include "outputs/solid/sheet.hpp"
#include "outputs/solid/solid_pictures.hpp"
#include "outputs/solid/surface.hpp"
#include "outputs/solid_cracks.hpp"

namespace cleave::render {
namespace {

/// How deep the faces of the notches lie in each other at most.
double deepest_closing(const Frame& frame) {
  double deepest = 0;
  for (const Facet& facet : frame.solid->notches) {
    const auto [a, b, c] = corners_of_facet(frame, facet);
    const Vec3 normal = unit_along(cross(b - a, c - a));  // out of face 0
    for (int point = 0; point < 3; ++point) {
      const auto moved = [&](int face) { return frame.solid->displacement[node_on_facet(frame, facet, face, point)]; };
      deepest = larger(dot(moved(0) - moved(1), normal), deepest);
    }
  }
  return deepest;
}

double static_magnification(const Frame& frame) {
  if (!frame.solid->obstacles.empty()) return 1;
  const double size = box_around(frame.solid->points).longest_side();
  const double factor = visible_magnification(frame, size);
  constexpr double kLeastVisible = 2e-3;  // of the size: about two pixels
  return factor * deepest_closing(frame) < kLeastVisible * size ? factor : 1;
}

/// None for a color to each fragment.
std::optional<ColorScale> surface_colors(const SolidPose& pose, const BodyRaster& body) {
  const double in_lesser_fragments =
      pose.share_where([&](ElementId element, Vec3) { return pose.frame.fragment[element] >= 2; });
  if (in_lesser_fragments > 0.1) return std::nullopt;
  const ValueRange yielded = plastic_strain_range(body);
  if (yielded.high > 0) return ColorScale{yielded, ColorScale::Quantity::kPlasticStrain};
  return shading_scale(pose.frame, body);
}

Rgb surface_color(const BodyRaster& body, const std::optional<ColorScale>& colors, std::size_t sample) {
  const std::int32_t fragment = body.fragment[sample];
  if (fragment == BodyRaster::kOutside) return kBackgroundColor;
  // The plane's pale colors would turn gray in the shade.
  if (!colors) return mix(kBackgroundColor, kPieceColors[fragment % kPieceColors.size()], 1.35F);
  const bool is_plastic = colors->quantity == ColorScale::Quantity::kPlasticStrain;
  return colors->color_of(is_plastic ? body.plastic_strain[sample] : body.shading[sample]);
}

}  // namespace

Picture draw_fragments_apart(const Frame& frame, LastStage stage) {
  const SolidScene scene(stage == LastStage::kStatic ? SolidPose{frame, static_magnification(frame)}
                                                     : SolidPose{frame, 1, explosion_for(frame)});
  const Sheet sheet(scene, stage);
  const Sketch surface = sketch_surface(scene, sheet.samples(), SketchUse::kPicture);
  const std::optional<ColorScale> colors = surface_colors(scene.pose, surface.body);
  return sheet.paint(colors, [&](int column, int row) {
    const std::size_t sample = surface.view.index(column, row);
    return inked(surface_color(surface.body, colors, sample), surface.lines, sample);
  });
}

}  // namespace cleave::render
