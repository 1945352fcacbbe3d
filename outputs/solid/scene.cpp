#include "outputs/solid/scene.hpp"

#include <utility>

#include "topology/core/parallel.hpp"

namespace cleave::render {
namespace {

/// What lies outside it has flown so far that the rest would be too small to see. It is empty if nothing can be drawn.
SpaceBox followed_region(const SolidPose& pose, double size) {
  SpaceBox region;
  const std::vector<BodySample<Vec3>> samples = pose.samples();
  if (samples.empty()) return region;
  const Vec3 middle = body_middle(samples);
  region.add(middle, larger(1.1 * pose.explosion.factor * size, body_reach(samples, middle)));
  return region;
}

/// Of some points, in space and in the picture's plane.
struct Extents {
  SpaceBox box;
  Bounds bounds;

  void add(const Camera& camera, Vec3 point) {
    box.add(point);
    bounds.add(xy_of(camera.seen(point)));
  }
  [[nodiscard]] Extents with(const Extents& other) const { return {box.with(other.box), bounds.with(other.bounds)}; }
};

Extents extents_within(const SolidScene& scene, const SpaceBox& region) {
  const auto pieces = in_pieces(scene.triangles.size(), 8192, [&](std::size_t first, std::size_t end) {
    Extents piece;
    for (const Triangle& triangle : std::span(scene.triangles).subspan(first, end - first)) {
      for (const std::int32_t node : triangle.nodes) {
        if (const Vec3 at = scene.pose.position(triangle.element, node); region.contains(at))
          piece.add(scene.camera, at);
      }
    }
    return piece;
  });
  Extents all;
  for (const Extents& piece : pieces) all = all.with(piece);
  return scene.pose.frame.peers().fold(all, std::mem_fn(&Extents::with));
}

Bounds not_too_thin(Bounds bounds) {
  const Vec2 middle = 0.5 * (bounds.low + bounds.high);
  const Vec2 least = kThinnestShown * bounds.longest_side() * Vec2{1, 1};
  bounds.add(middle - least);
  bounds.add(middle + least);
  return bounds;
}

}  // namespace

SolidScene::SolidScene(SolidPose placed) : pose(std::move(placed)) {
  const SpaceBox undeformed =
      pose.frame.peers().fold(box_around(pose.frame.solid->points), std::mem_fn(&SpaceBox::with));
  camera = camera_for(undeformed);
  triangles = front_triangles(pose, camera);
  Extents body = extents_within(*this, followed_region(pose, undeformed.longest_side()));
  if (!body.bounds.has_area()) {
    for (const Vec3 corner : {undeformed.low, undeformed.high}) body.add(camera, corner);
  }
  if (pose.is_deformed()) obstacles = NearObstacles(pose, camera, body.box);
  obstacles.add_to(body.bounds);
  bounds = not_too_thin(body.bounds);
  focus = camera.seen(body.box.middle()).z;
}

double SolidScene::unseen_share(const Viewport& view) const {
  const Bounds shown = view.bounds();
  return pose.share_where([&](ElementId, Vec3 middle) { return !shown.contains(xy_of(camera.seen(middle))); });
}

}  // namespace cleave::render
