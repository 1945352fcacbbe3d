#include "outputs/pose.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "outputs/body_samples.hpp"

namespace cleave {
namespace {

std::vector<BodySample<Vec2>> sample_body(const Pose& pose) {
  constexpr std::int32_t kEnoughElements = 4000;
  const Spread elements = pose.frame.own_elements();
  auto samples = elements.every(elements.whole_count() / kEnoughElements + 1, [&](std::int32_t element) {
    return BodySample<Vec2>{pose.position(pose.nodes_of(element)[0]), pose.weight(element)};
  });
  std::erase_if(samples, [](const auto& sample) { return !std::isfinite(sample.at.x + sample.at.y + sample.weight); });
  return samples;
}

template <class Vector>
double longest_of(const std::vector<Vector>& vectors) {
  double largest_squared = 0;
  for (const Vector vector : vectors) {
    const double squared = dot(vector, vector);
    if (!std::isfinite(squared)) return Bounds::kFar;
    largest_squared = std::max(largest_squared, squared);
  }
  return std::sqrt(largest_squared);
}

}  // namespace

double largest_displacement(const Frame& frame) {
  return frame.peers().highest(frame.solid ? longest_of(frame.solid->displacement) : longest_of(frame.displacement));
}

Bounds undeformed_bounds(const Frame& frame) {
  return frame.peers().fold(bounds_of(frame.points), std::mem_fn(&Bounds::with));
}

Bounds main_bounds(const Pose& pose) {
  const Bounds undeformed = undeformed_bounds(pose.frame);
  const std::vector<BodySample<Vec2>> samples = sample_body(pose);
  if (samples.empty()) return undeformed;
  const Vec2 middle = body_middle(samples);
  const double reach = std::max(1.5 * undeformed.longest_side(), body_reach(samples, middle));
  const Bounds limit{middle - Vec2{reach, reach}, middle + Vec2{reach, reach}};
  Bounds bounds;
  for (std::int32_t node = 0; node < std::ssize(pose.frame.points); ++node) {
    if (const Vec2 at = pose.position(node); limit.contains(at)) bounds.add(at);
  }
  bounds = pose.frame.peers().fold(bounds, std::mem_fn(&Bounds::with));
  return bounds.has_area() ? bounds : undeformed;
}

Bounds with_surroundings(const Bounds& body, const Frame& frame) {
  if (!body.has_area()) return body;
  const double size = body.longest_side();
  const Vec2 middle = 0.5 * (body.low + body.high);
  Bounds all = body;
  for (const auto& [point, normal, radius] : frame.obstacles) {
    const double gap = radius > 0 ? norm(middle - point) - radius : dot(middle - point, normal);
    if (!(gap > 0 && gap < size)) continue;
    all.add(middle - gap * (radius > 0 ? 1 / (gap + radius) * (middle - point) : normal));
    if (radius > 0 && radius < 0.25 * size) {
      all.add(point - Vec2{radius, radius});
      all.add(point + Vec2{radius, radius});
    }
  }
  const Vec2 room = 0.04 * (all.high - all.low);
  return {all.low - room, all.high + room};
}

}  // namespace cleave
