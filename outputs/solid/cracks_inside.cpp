#include <algorithm>

#include "outputs/solid/lighting.hpp"
#include "outputs/solid/sheet.hpp"
#include "outputs/solid/solid_pictures.hpp"
#include "outputs/solid/surface.hpp"
#include "outputs/solid/traces.hpp"

namespace cleave::render {
namespace {

/// None if nothing has broken.
std::optional<ColorScale> breaking_times(const Frame& frame) {
  ValueRange times{HUGE_VAL, -HUGE_VAL};
  for (const Crack& crack : frame.cracks) {
    if (crack.broken_at >= 0) times = {smaller(times.low, crack.broken_at), larger(times.high, crack.broken_at)};
  }
  times = {frame.peers().lowest(times.low), frame.peers().highest(times.high)};
  if (times.low > times.high) return std::nullopt;
  return ColorScale{times, ColorScale::Quantity::kBreakingTime};
}

/// For each triangle that shows. It is 0 for one that is on no crack.
std::vector<double> of_shown_cracks(const DepthRaster& cuts, double Crack::*measure) {
  const std::vector<Crack>& cracks = cuts.scene().pose.frame.cracks;
  return cuts.of_shown([&](const Triangle& cut) { return cut.crack < 0 ? 0 : cracks[cut.crack].*measure; });
}

Picture draw_shell_and_cracks(const SolidScene& scene, const Sheet& sheet, const ColorScale& times) {
  constexpr Rgb kGlassColor{150, 170, 196};
  constexpr float kVeil = 0.06F, kNearEdge = 0.8F, kFarEdge = 0.3F;  // opacities
  const Frame& frame = scene.pose.frame;
  const Viewport view = sheet.samples();
  const std::vector<Triangle> far_triangles = back_triangles(scene.pose, scene.camera);
  const DepthRaster far_side(scene, view, far_triangles, &Triangle::is_on_boundary);
  const DepthRaster near_side(scene, view, scene.triangles, &Triangle::is_on_boundary);
  const DepthRaster cuts(scene, view, scene.triangles,
                         [&](const Triangle& triangle) { return triangle.is_on_notch() || triangle.is_broken(frame); });
  const std::vector<double> broken_at = of_shown_cracks(cuts, &Crack::broken_at);
  const std::vector<float> shades = shades_of(cuts, Hollows::kDarkened);
  const LineRaster traces = trace_cracks(near_side, 2);

  return sheet.paint(times, [&](int column, int row) {
    const std::size_t sample = view.index(column, row);
    Rgb color = kBackgroundColor;
    if (const Triangle* cut = cuts.triangle_at(sample)) {
      color = cut->is_on_notch() ? mix(kNotchColor, kBackgroundColor, 0.25F)
                                 : times.color_of(broken_at[cuts.shown_at(sample)]);
      color = mix(color, kBackgroundColor, kVeil);
    } else if (const Triangle* glass = near_side.triangle_at(sample)) {
      color = mix(color, kGlassColor, 0.14F + 0.6F * shade_facing(glass->facing()));
      if (is_sharp_edge(far_side, column, row)) color = mix(color, kOutlineColor, kFarEdge);
    }
    color = inked(mix(color, kCrackColor, shades[sample]), traces, sample);
    return is_sharp_edge(near_side, column, row) ? mix(color, kOutlineColor, kNearEdge) : color;
  });
}

Picture draw_stress_and_damage(const SolidScene& scene, const Sheet& sheet) {
  const Frame& frame = scene.pose.frame;
  const Sketch surface = sketch_surface(scene, sheet.samples(), SketchUse::kPicture);
  const DepthRaster cuts(scene, surface.view, scene.triangles, std::not_fn(&Triangle::is_on_boundary));
  const std::vector<double> damages = of_shown_cracks(cuts, &Crack::damage);
  const ColorScale colors = shading_scale(frame, surface.body);

  return sheet.paint(colors, [&](int column, int row) {
    const std::size_t sample = surface.view.index(column, row);
    const bool is_inside = surface.body.fragment[sample] != BodyRaster::kOutside;
    const Rgb color =
        inked(is_inside ? colors.color_of(surface.body.shading[sample]) : kBackgroundColor, surface.lines, sample);
    const Triangle* cut = cuts.triangle_at(sample);
    if (cut == nullptr) return color;
    if (cut->is_on_notch()) return mix(color, kNotchColor, 0.35F);
    const double damage = smaller(positive_part(damages[cuts.shown_at(sample)]), 1);  // NaN counts as none
    return mix(color, kCrackColor, static_cast<float>(0.12 + 0.4 * damage));
  });
}

}  // namespace

Picture draw_cracks_inside(const Frame& frame, LastStage stage) {
  const SolidScene scene({frame});
  const Sheet sheet(scene, stage);
  const std::optional<ColorScale> times = breaking_times(frame);
  return times ? draw_shell_and_cracks(scene, sheet, *times) : draw_stress_and_damage(scene, sheet);
}

}  // namespace cleave::render
