#pragma once

#include "kernels/contact/views.hpp"

// Each step's iterations start from the last step's forces, which a chain for each point holds.
namespace cleave::contact {

/// All zeros if the pair did not push.
template <class X>
CLEAVE_HD KeptForce find_last_force(const ContactView<X>& c, Pair pair) {
  for (std::int32_t place = c.first_force[pair.point]; place != kNone;) {
    const KeptForce last = c.last_forces[place];
    if (last.pair.target_and_kind == pair.target_and_kind) return last;
    place = last.next;
  }
  return {};
}

/// Puts `place` at the head of a point's chain, and returns what is to follow it.
template <class X>
CLEAVE_HD std::int32_t chain_force(const ContactView<X>& c, std::int32_t point, std::int32_t place) {
  return atomic_swap(c.first_force[point], place);
}

/// After the faces have been numbered anew. An item for each last force, like the next.
template <class X>
struct RenumberForces {
  ContactView<X> c;
  View<const std::int64_t, X> old_to_face;

  CLEAVE_HD void operator()(std::int32_t place) const {
    KeptForce& last = c.last_forces[place];
    if (!(last.force.x > 0)) return;
    const auto renumbered = [&](std::int32_t point) {
      const auto face = static_cast<std::int32_t>(old_to_face[c.outline.face_of(point)]);
      return c.outline.point_at(face, c.outline.place_of(point));
    };
    const Pair pair = last.pair;
    last.pair = Pair::of(renumbered(pair.point),
                         pair.kind() == PairKind::kObstacle ? pair.target() : renumbered(pair.target()), pair.kind());
  }
};

template <class X>
struct ChainForces {
  ContactView<X> c;

  CLEAVE_HD void operator()(std::int32_t place) const {
    KeptForce& last = c.last_forces[place];
    if (last.force.x > 0) last.next = chain_force(c, last.pair.point, place);
  }
};

}  // namespace cleave::contact
