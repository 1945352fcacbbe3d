#pragma once

#include "kernels/contact/views.hpp"

// A constraint's movers and their weights.
namespace cleave::contact {

/// Of a T6 side's start, middle and end, at `z` from -1 to 1.
CLEAVE_HD double parabola_weight(int place, double z) {
  return place == 0 ? 0.5 * z * (z - 1) : place == 1 ? (1 - z) * (1 + z) : 0.5 * z * (z + 1);
}

/// Of a point, and of the ends of a segment that it touches at a share `along` of its length.
template <class Real>
CLEAVE_HD std::array<Real, 3> segment_weights(Real along) {
  return {1.0, along - 1.0, -along};
}

/// Calls `visit(k, weight)` for each of a constraint's movers. Its relative motion is the sum of theirs by those
/// weights, and they share its force by the same.
template <class Visit>
CLEAVE_HD void for_each_weight(const Touch& touch, const Visit& visit) {
  const double along = touch.along[1];
  if (touch.stencil == Stencil::kParabolaOnParabola) {
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) {
      visit(k, parabola_weight(k, touch.along[0]));
      visit(3 + k, -parabola_weight(k, along));
    }
    return;
  }
  // Any other has three movers or more, if need be with no weight. So a GPU's lanes stay together, and load them at
  // once.
  const bool is_on_parabola = touch.stencil == Stencil::kPointOnParabola;
  const std::array straight = segment_weights(along);
  visit(0, straight[0]);
  visit(1, is_on_parabola ? -parabola_weight(0, along) : touch.stencil == Stencil::kPoint ? 0 : straight[1]);
  visit(2, is_on_parabola ? -parabola_weight(1, along) : straight[2]);
  if (is_on_parabola) visit(3, -parabola_weight(2, along));
}

/// `field(mover)` gives a vector.
template <class Field>
CLEAVE_HD Vec2 relative(const Touch& touch, const Field& field) {
  Vec2 sum{0, 0};
  for_each_weight(touch, [&](int k, double weight) { sum = mul_add(weight, field(touch.movers[k]), sum); });
  return sum;
}

template <class X>
CLEAVE_HD double old_speed_of(const OutlineView<X>& outline, const Touch& touch) {
  return dot(relative(touch, [&](std::int32_t point) { return outline.old_velocity(point); }), touch.normal);
}

template <class Real>
CLEAVE_HD Vector2<Real> to_frame(Vector2<Real> normal, Vector2<Real> vector) {
  return {dot(vector, normal), dot(vector, turn_left(normal))};
}

CLEAVE_HD Vec2 to_frame(const Touch& touch, Vec2 vector) { return to_frame(touch.normal, vector); }

CLEAVE_HD Vec2 from_frame(const Touch& touch, Vec2 parts) {
  return mul_add(parts.x, touch.normal, parts.y * turn_left(touch.normal));
}

}  // namespace cleave::contact
