#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "topology/core/vec3.hpp"

// Where most of a body lies, from a few thousand of its elements. `Vector` is Vec2 or Vec3.

namespace cleave {

template <class Vector>
struct BodySample {
  Vector at;
  double weight;  // in proportion to its area or volume
};

/// The value that `share` of the body does not exceed.
template <class Vector, class ValueAt>
double body_quantile(const std::vector<BodySample<Vector>>& samples, double share, ValueAt value_at) {
  std::vector<std::pair<double, double>> sorted;
  sorted.reserve(samples.size());
  double left = 0;
  for (const BodySample<Vector>& sample : samples) {
    sorted.emplace_back(value_at(sample.at), sample.weight);
    left += share * sample.weight;
  }
  std::ranges::sort(sorted);
  for (const auto& [value, weight] : sorted) {
    left -= weight;
    if (left <= 0) return value;
  }
  return sorted.back().first;
}

/// The median along each axis, which a part that has flown far does not move.
template <class Vector>
Vector body_middle(const std::vector<BodySample<Vector>>& samples) {
  Vector middle{};
  for (int axis = 0; axis < (Spatial<Vector> ? 3 : 2); ++axis)
    middle[axis] = body_quantile(samples, 0.5, [&](Vector at) { return at[axis]; });
  return middle;
}

/// How far from its middle a picture should follow the body's pieces.
template <class Vector>
double body_reach(const std::vector<BodySample<Vector>>& samples, Vector middle) {
  return 2 * body_quantile(samples, 0.75, [&](Vector at) { return norm(at - middle); });
}

}  // namespace cleave
