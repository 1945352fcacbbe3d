#pragma once

#include "kernels/contact/views.hpp"

// A constraint's movers and their weights.
namespace cleave::contact {

/// Of a T6 side's start, middle and end, at `z` from -1 to 1.
CLEAVE_HD double parabola_weight(int place, double z) {
  return place == 0 ? 0.5 * z * (z - 1) : place == 1 ? (1 - z) * (1 + z) : 0.5 * z * (z + 1);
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
  visit(0, 1.0);
  if (touch.stencil == Stencil::kPointOnSegment) {
    visit(1, along - 1);
    visit(2, -along);
  } else if (touch.stencil == Stencil::kPointOnPoint) {
    visit(1, -1.0);
  } else if (touch.stencil == Stencil::kPointOnParabola) {
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) visit(1 + k, -parabola_weight(k, along));
  }
}

/// `field(mover)` gives a vector.
template <class Field>
CLEAVE_HD Vec2 relative(const Touch& touch, const Field& field) {
  Vec2 sum{0, 0};
  for_each_weight(touch, [&](int k, double weight) { sum = mul_add(weight, field(touch.movers[k]), sum); });
  return sum;
}

CLEAVE_HD Vec2 to_frame(const Touch& touch, Vec2 vector) {
  return {dot(vector, touch.normal), dot(vector, turn_left(touch.normal))};
}

CLEAVE_HD Vec2 from_frame(const Touch& touch, Vec2 parts) {
  return mul_add(parts.x, touch.normal, parts.y * turn_left(touch.normal));
}

}  // namespace cleave::contact
