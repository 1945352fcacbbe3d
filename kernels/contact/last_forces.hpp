#pragma once

#include "kernels/contact/views.hpp"

// Each step's iterations start from the last step's forces, which a chain for each point holds.
namespace cleave::contact {

template <class X>
CLEAVE_HD LastForce name_force(const OutlineView<X>& outline, Pair pair, Vec2 force, double credit, std::int32_t next) {
  const bool is_obstacle = pair.kind() == PairKind::kObstacle;
  return {force,
          credit,
          outline.face_at(pair.point).side,
          is_obstacle ? pair.target() : outline.face_at(pair.target()).side,
          next,
          static_cast<std::int8_t>(outline.place_of(pair.point)),
          static_cast<std::int8_t>(is_obstacle ? 0 : outline.place_of(pair.target())),
          pair.kind()};
}

/// Its place among the last forces, or kNone if the pair did not push.
template <class X>
CLEAVE_HD std::int32_t find_last_force(const ContactView<X>& c, Pair pair) {
  std::int32_t place = c.first_force[pair.point];
  if (place == kNone) return kNone;
  const LastForce name = name_force(c.outline, pair, {0, 0}, 0, kNone);
  for (; place != kNone; place = c.last_forces[place].next) {
    const LastForce& last = c.last_forces[place];
    if (last.target_side == name.target_side && last.target_place == name.target_place && last.kind == name.kind) break;
  }
  return place;
}

/// Puts `place` at the head of a point's chain, and returns what is to follow it.
template <class X>
CLEAVE_HD std::int32_t chain_force(const ContactView<X>& c, std::int32_t point, std::int32_t place) {
  return atomic_swap(c.first_force[point], place);
}

/// After the faces have been numbered anew. An item for each last force.
template <class X>
struct ChainForces {
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t place) const {
    LastForce& last = c.last_forces[place];
    if (!(last.force.x > 0)) return;
    const std::int32_t face = c.outline.face_on(last.side);
    if (face != kNone) last.next = chain_force(c, c.outline.point_at(face, last.place), place);
  }
};

}  // namespace cleave::contact
