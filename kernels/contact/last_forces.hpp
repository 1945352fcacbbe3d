#pragma once

#include "kernels/contact/views.hpp"

// Each step's iterations start from the last step's forces, which a chain for each face holds.
namespace cleave::contact {

/// All zeros if the pair did not push.
template <class X>
CLEAVE_HD KeptForce find_last_force(const ContactView<X>& c, Pair pair) {
  const ForceKey key = ForceKey::of(pair, c.outline.place_of(pair.point));
  for (std::int32_t next = c.last.first_links[c.outline.face_of(pair.point)]; next != 0;) {
    const ForceLink link = c.last.links[next - 1];
    if (link.key.bits == key.bits) return {c.last.forces[next - 1], link.credit};
    next = link.next;
  }
  return {};
}

/// Of the constraint at `place`.
template <class X>
CLEAVE_HD void keep_force(const ContactView<X>& c, std::int32_t place, Pair pair, const KeptForce& kept) {
  const std::int32_t next = atomic_swap(c.last.first_links[c.outline.face_of(pair.point)], place + 1);
  c.last.links[place] = {ForceKey::of(pair, c.outline.place_of(pair.point)), next, kept.credit};
  c.last.forces[place] = kept.force;
}

/// After the faces have been numbered anew. An item for each of the old ones.
template <class X>
struct RenumberForces {
  ContactView<X> c;
  View<std::int32_t, X> old_to_face, old_first_links;

  CLEAVE_HD void operator()(std::int32_t old) const {
    const OutlineView<X>& outline = c.outline;
    c.last.first_links[old_to_face[old]] = old_first_links[old];
    for (std::int32_t next = old_first_links[old]; next != 0; next = c.last.links[next - 1].next) {
      ForceKey& key = c.last.links[next - 1].key;
      const Pair pair = key.pair(outline.point_at(old, 0));
      if (pair.kind() == PairKind::kObstacle) continue;
      const std::int32_t target =
          outline.point_at(old_to_face[outline.face_of(pair.target())], outline.place_of(pair.target()));
      key = ForceKey::of(Pair::of(pair.point, target, pair.kind()), outline.place_of(pair.point));
    }
  }
};

}  // namespace cleave::contact
