#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "outputs/body_samples.hpp"
#include "outputs/snapshot.hpp"
#include "outputs/solid/camera.hpp"

namespace cleave::render {

/// Moves each fragment away from a center, whole, so that they can be told apart.
struct Explosion {
  double factor = 1;  // of each one's distance
  Vec3 center{};
  std::vector<Vec3> fragment_to_shift;  // empty for no explosion
};

/// A frame's solid as a picture places it.
struct SolidPose {
  const Frame& frame;
  double magnification = 0;  // of the displacement: 0 for the undeformed body, 1 for the true one
  Explosion explosion;

  [[nodiscard]] bool is_deformed() const { return magnification != 0; }
  [[nodiscard]] ElementId element_count() const { return static_cast<ElementId>(frame.fragment.size()); }
  [[nodiscard]] const std::int32_t* nodes_of(ElementId element) const {
    return &frame.element_to_nodes[static_cast<std::size_t>(element) * frame.nodes_per_element];
  }

  /// Fragments that touch at a point may share its node, so this depends on the element too.
  [[nodiscard]] Vec3 position(ElementId element, std::int32_t node) const {
    Vec3 at = frame.solid->points[node];
    if (is_deformed()) at += magnification * frame.solid->displacement[node];
    return explosion.fragment_to_shift.empty() ? at : at + explosion.fragment_to_shift[frame.fragment[element]];
  }

  /// See is_torn.
  [[nodiscard]] bool can_draw(std::int32_t from, std::int32_t to) const;

  /// An element's middle, and six times its undeformed volume. The middle is not a number if it cannot be drawn.
  [[nodiscard]] BodySample<Vec3> sample(ElementId element) const;
  /// What `value_of(element)` gives for evenly spaced elements, enough to stand for all.
  template <class ValueOf>
  [[nodiscard]] auto of_sampled_elements(const ValueOf& value_of) const {
    constexpr ElementId kEnoughElements = 10'000;
    const Spread elements = frame.own_elements();
    return elements.every(elements.whole_count() / kEnoughElements + 1, value_of);
  }
  /// Those of them that can be drawn.
  [[nodiscard]] std::vector<BodySample<Vec3>> samples() const;
  /// The share of the body's volume in the elements for which `holds(element, middle)`, judged by the sampled ones.
  template <class Holds>
  [[nodiscard]] double share_where(const Holds& holds) const {
    const auto weights = of_sampled_elements([&](ElementId element) {
      const auto [middle, weight] = sample(element);
      return std::array{holds(element, middle) ? weight : 0, weight};
    });
    double part = 0, whole = 0;
    for (const auto [held, weight] : weights) {
      part += held;
      whole += weight;
    }
    return part > 0 ? part / whole : 0;
  }
};

}  // namespace cleave::render
