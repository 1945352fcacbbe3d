#include "outputs/solid/surface.hpp"

#include "outputs/solid/lighting.hpp"
#include "outputs/solid/traces.hpp"
#include "topology/core/parallel.hpp"

namespace cleave::render {
namespace {

std::vector<std::int32_t> labels_of(const DepthRaster& raster, const std::vector<std::int32_t>& element_to_label) {
  const auto shown = raster.of_shown([&](const Triangle& triangle) { return element_to_label[triangle.element]; });
  std::vector<std::int32_t> labels(raster.view().pixels());
  parallel_for(labels.size(), [&](std::size_t pixel) {
    labels[pixel] = raster.shown_at(pixel) < 0 ? BodyRaster::kOutside : shown[raster.shown_at(pixel)];
  });
  return labels;
}

BodyRaster fields_of(const DepthRaster& raster, SketchUse use) {
  const Frame& frame = raster.scene().pose.frame;
  const auto field = [&](const std::vector<double>& values) {
    return values.empty() ? std::vector<float>() : raster.interpolate([&](std::int32_t node) { return values[node]; });
  };
  BodyRaster body{.fragment = labels_of(raster, frame.fragment),
                  .shading = field(frame.shading()),
                  .plastic_strain = field(frame.plastic_strain),
                  .overlap = std::vector<std::uint8_t>(raster.view().pixels()),
                  .unseen = raster.scene().unseen_share(raster.view())};
  if (use == SketchUse::kPreview && !frame.solid->velocity.empty()) {
    body.speed = raster.interpolate([&](std::int32_t node) { return norm(frame.solid->velocity[node]); });
    body.material = labels_of(raster, frame.material);
  }
  return body;
}

/// Zero where there is none, or where the body hides it.
float obstacle_shade(const DepthRaster& raster, int column, int row) {
  const SolidScene& scene = raster.scene();
  const Viewport& view = raster.view();
  const auto hit = scene.obstacles.hit_at(view.from_pixels({column + 0.5, row + 0.5}));
  const std::size_t pixel = view.index(column, row);
  if (!hit || scene.depth_in(view, hit->depth) < raster.depth_at(pixel)) return 0;
  const float shade = 0.16F + 0.5F * shade_facing(hit->normal);
  return raster.triangle_at(pixel) == nullptr ? shade : 0.5F * shade;
}

Sketch preview_sketch(const SolidScene& scene) {
  return sketch_surface(scene, fit_viewport(scene.bounds, PreviewSketches::kSize), SketchUse::kPreview);
}

}  // namespace

Sketch sketch_surface(const SolidScene& scene, const Viewport& view, SketchUse use) {
  const bool is_picture = use == SketchUse::kPicture;
  const DepthRaster raster(scene, view, scene.triangles, [&](const Triangle& triangle) {
    return scene.pose.is_deformed() || triangle.is_on_boundary();  // closed cracks are out of sight
  });
  Sketch sketch{view, fields_of(raster, use), trace_cracks(raster, is_picture ? 2.6 : 1)};
  if (!scene.pose.frame.peers().is_first()) return sketch;  // the others never look at it
  const std::vector<float> shades = shades_of(raster, is_picture ? Hollows::kDarkened : Hollows::kPlain);
  parallel_for(view.height, 16, [&](int row) {
    for (int column = 0; column < view.width; ++column) {
      float& ink = sketch.lines.cracks[view.index(column, row)];
      ink = both_shades(ink, shades[view.index(column, row)]);
      if (!scene.obstacles.is_empty()) ink = both_shades(ink, obstacle_shade(raster, column, row));
    }
  });
  return sketch;
}

PreviewSketches sketch_preview(const Frame& frame) {
  PreviewSketches sketches;
  {
    const SolidScene undeformed({frame});
    sketches = {.undeformed = preview_sketch(undeformed), .axes = undeformed.camera.axes()};
  }
  if (frame.solid->displacement.empty()) return sketches;
  // The player cannot draw a solid's obstacles, so they need the deformed picture even while nothing moves.
  if (sketches.shows_motion(frame) || !frame.solid->obstacles.empty())
    sketches.deformed = preview_sketch(SolidScene({frame, 1}));
  sketches.scene = (sketches.deformed ? *sketches.deformed : sketches.undeformed).view.bounds();
  return sketches;
}

}  // namespace cleave::render
