#pragma once

#include "kernels/contact/views.hpp"

// Each step's iterations start from the last step's forces, which a chain for each point holds.
namespace cleave::contact {

/// All zeros if the pair did not push.
template <class X>
CLEAVE_HD KeptForce find_last_force(const ContactView<X>& c, Pair pair) {
  for (std::int32_t place = c.first_force[pair.point]; place != kNone;) {
    const KeptForce last = c.last_forces[place];
    if (last.target_and_kind == pair.target_and_kind) return last;
    place = last.next;
  }
  return {};
}

/// At the head of its point's chain.
template <class X>
CLEAVE_HD void keep_force(const ContactView<X>& c, std::int32_t place, Pair pair, Vec2 force, double credit) {
  const std::int32_t next = atomic_swap(c.first_force[pair.point], place);
  c.last_forces[place] = {rough(force.x), rough(force.y), rough(credit), pair.target_and_kind, next};
}

/// After the faces have been numbered anew. An item for each of the old points.
template <class X>
struct RenumberForces {
  ContactView<X> c;
  View<std::int32_t, X> old_to_face, old_first_force;

  CLEAVE_HD void operator()(std::int32_t old) const {
    const auto renumbered = [&](std::int32_t point) {
      return c.outline.point_at(old_to_face[c.outline.face_of(point)], c.outline.place_of(point));
    };
    c.first_force[renumbered(old)] = old_first_force[old];
    for (std::int32_t place = old_first_force[old]; place != kNone; place = c.last_forces[place].next) {
      std::uint32_t& key = c.last_forces[place].target_and_kind;
      const Pair pair{old, key};
      if (pair.kind() != PairKind::kObstacle)
        key = Pair::of(old, renumbered(pair.target()), pair.kind()).target_and_kind;
    }
  }
};

}  // namespace cleave::contact
