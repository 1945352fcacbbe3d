#include "outputs/solid/traces.hpp"

#include "topology/core/parallel.hpp"

namespace cleave::render {
namespace {

struct Trace {
  std::array<Vec2, 2> ends;
  bool is_of_notch;
};

/// Judging by depth needs no list of the boundary's edges, which the splitting of nodes would make hard to match.
bool lies_on(const DepthRaster& surface, Vec3 at) {
  const Viewport& view = surface.view();
  if (!(at.x >= 0 && at.x < view.width && at.y >= 0 && at.y < view.height)) return false;
  const std::size_t pixel = view.index(static_cast<int>(at.x), static_cast<int>(at.y));
  const Triangle* triangle = surface.triangle_at(pixel);
  if (triangle == nullptr) return false;
  const Vec3 from_middle = at - Vec3{std::floor(at.x) + 0.5, std::floor(at.y) + 0.5, surface.depth_at(pixel)};
  constexpr double kMostGap = 0.15;  // pixels; it may lie on the next triangle, which is not quite in this one's plane
  return std::abs(dot(from_middle, triangle->facing())) < kMostGap;
}

std::vector<Trace> find_traces(const DepthRaster& surface) {
  const SolidScene& scene = surface.scene();
  const auto find = [&](std::size_t first, std::size_t end, std::vector<Trace>& traces) {
    for (const Triangle& triangle : std::span(scene.triangles).subspan(first, end - first)) {
      if (!triangle.is_on_notch() && !triangle.is_broken(scene.pose.frame)) continue;
      const std::array<Vec3, 3> corners = scene.corners_in(surface.view(), triangle);
      for (int k = 0; k < 3; ++k) {
        const Vec3 from = corners[k], to = corners[(k + 1) % 3];
        if (lies_on(surface, from + 0.2 * (to - from)) && lies_on(surface, from + 0.8 * (to - from)))
          traces.push_back({{xy_of(from), xy_of(to)}, triangle.is_on_notch()});
      }
    }
  };
  return list_in_pieces<Trace>(scene.triangles.size(), 8192, find);
}

}  // namespace

LineRaster trace_cracks(const DepthRaster& surface, double width) {
  const Viewport& view = surface.view();
  LineRaster lines{std::vector(view.pixels(), 0.0F), std::vector(view.pixels(), 0.0F)};
  const std::vector<Trace> traces = find_traces(surface);
  const Peers peers = surface.scene().pose.frame.peers();
  if (!peers.any(!traces.empty())) return lines;
  for (const auto& [ends, is_of_notch] : traces)
    draw_line(is_of_notch ? lines.notches : lines.cracks, view, ends, is_of_notch ? 1.5 * width : width, 1);

  lines.join_ranks(peers);

  double ink = 0, boundary = 0;
  for (std::size_t pixel = 0; pixel < view.pixels(); ++pixel) {
    // The open face of a crack has all its edges in plain view, and must not become a net.
    if (const Triangle* triangle = surface.triangle_at(pixel); triangle == nullptr || !triangle->is_on_boundary()) {
      lines.cracks[pixel] = lines.notches[pixel] = 0;
    } else {
      ink += lines.cracks[pixel];
      ++boundary;
    }
  }
  constexpr double kMostCovered = 0.06, kDarkest = 0.8;
  const auto opacity = static_cast<float>(smaller(kMostCovered * boundary / ink, kDarkest));
  for (float& line : lines.cracks) line *= opacity;
  return lines;
}

}  // namespace cleave::render
