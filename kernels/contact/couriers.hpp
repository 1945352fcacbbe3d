#pragma once

#include "kernels/contact/freeing.hpp"
#include "kernels/contact/stencil.hpp"
#include "kernels/dynamics/step/couriers.hpp"

// What the ranks of a plane body tell each other of contact. See shared_movers.hpp.

namespace cleave::contact {

template <class X>
struct GhostMovers {
  ContactView<X> c;

  template <class Visit>
  CLEAVE_HD void each(std::int32_t item, const Visit& visit) const {
    const OutlineView<X>& outline = c.outline;
    const Constraint constraint = c.constraints[item];
    for_each_weight(constraint, [&](int k, double /*weight*/) {
      const std::int32_t point = constraint.movers[k], side = outline.face_at(point).side;
      if (outline.owns(point)) return;
      visit({side / 3, static_cast<std::uint8_t>(outline.element_node(point)), static_cast<std::uint8_t>(side % 3),
             static_cast<std::uint8_t>(outline.place_of(point))});
    });
  }
};

template <class X>
struct MoverCourier {
  struct Record {
    std::int64_t gain[2];
    std::int32_t crowd, stirred;
  };
  ContactView<X> c;

  [[nodiscard]] CLEAVE_HD std::int32_t key(halo::Spot spot) const {
    return c.outline.point_at(c.outline.face_on(3 * spot.element + spot.side), spot.point);
  }

  [[nodiscard]] CLEAVE_HD Record read(halo::Spot spot) const {
    const Mover& mover = c.outline.mover(key(spot));
    return {{mover.gain[0], mover.gain[1]}, mover.crowd, c.stirred[key(spot)]};
  }

  CLEAVE_HD void write(halo::Spot spot, const Record& record) const {
    Mover& mover = c.outline.mover(key(spot));
    for (int axis = 0; axis < 2; ++axis) mover.gain[axis] = record.gain[axis];
    mover.crowd = record.crowd;
    c.stirred[key(spot)] = static_cast<std::uint8_t>(record.stirred);
  }
};

/// A blow frees cracks up to two elements away, which only the owner of the point that it strikes is sure to see. So
/// each rank tells a facet's owner, and that one tells them all.
template <class X>
struct FreeingCourier {
  struct Record {};
  StepView<X> s;
  ContactView<X> c;

  [[nodiscard]] CLEAVE_HD FacetId key(halo::Spot spot) const {
    const FacetId facet = facet_at(s, spot);
    return is_free(s, facet) ? facet : kNone;
  }
  [[nodiscard]] static CLEAVE_HD Record read(halo::Spot /*spot*/) { return {}; }
  CLEAVE_HD void write(halo::Spot spot, Record /*record*/) const { set_free(s, c, facet_at(s, spot)); }
};

}  // namespace cleave::contact
