#pragma once

#include <cstdint>

#include "outputs/snapshot.hpp"
#include "outputs/viewport.hpp"

namespace cleave {

/// Whether an instability has pulled an edge far longer than it was. Each such edge would take a whole picture's time
/// to draw. One that is not a number is torn too.
template <class Vector>
bool is_torn(Vector before, Vector now) {
  constexpr double kMostStretch = 10;
  return !(dot(now, now) <= kMostStretch * kMostStretch * dot(before, before));
}

/// A frame's body as a picture places it.
struct Pose {
  const Frame& frame;
  double magnification = 0;  // of the displacement: 0 for the undeformed body, 1 for the true one

  [[nodiscard]] bool is_deformed() const { return magnification != 0; }
  [[nodiscard]] std::int32_t element_count() const { return static_cast<std::int32_t>(frame.fragment.size()); }
  [[nodiscard]] const std::int32_t* nodes_of(std::int32_t element) const {
    return &frame.element_to_nodes[static_cast<std::size_t>(element) * frame.nodes_per_element];
  }
  [[nodiscard]] Vec2 position(std::int32_t node) const {
    return is_deformed() ? frame.points[node] + magnification * frame.displacement[node] : frame.points[node];
  }
  /// Twice the undeformed area.
  [[nodiscard]] double weight(std::int32_t element) const {
    const std::int32_t* nodes = nodes_of(element);
    const Vec2 first = frame.points[nodes[0]];
    return std::abs(cross(frame.points[nodes[1]] - first, frame.points[nodes[2]] - first));
  }
  [[nodiscard]] bool can_draw(std::int32_t from, std::int32_t to) const {
    return !is_torn(frame.points[to] - frame.points[from], position(to) - position(from));
  }
};

/// The longest displacement, or infinity if any is not finite.
double largest_displacement(const Frame& frame);

Bounds undeformed_bounds(const Frame& frame);

/// Around the body, less any lesser part of it that has flown so far that the rest would be too small to see.
Bounds main_bounds(const Pose& pose);

/// Adds some room around the body, and the obstacles that are near it.
Bounds with_surroundings(const Bounds& body, const Frame& frame);

}  // namespace cleave
