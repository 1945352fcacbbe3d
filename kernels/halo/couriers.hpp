#pragma once

#include <cstring>

#include "kernels/halo/routes.hpp"
#include "topology/exec/array.hpp"

// The couriers that serve a plane body and a solid alike. See channel.hpp.

namespace cleave::halo {

/// u(n + 1) and v(n + 1/2). A ghost's fans may be finer than its owner's, since the part may lack elements that join
/// them, so each element asks for its own nodes.
template <class Vector, class X>
struct MotionCourier {
  struct Record {
    double displacement[kComponentsOf<Vector>], velocity[kComponentsOf<Vector>];
  };
  View<NodeId, X> element_to_nodes;
  int nodes_per_element;
  View<Vector, X> displacement, velocity;

  [[nodiscard]] CLEAVE_HD NodeId key(Spot spot) const {
    return element_to_nodes[nodes_per_element * spot.element + spot.node];
  }

  [[nodiscard]] CLEAVE_HD Record read(Spot spot) const {
    Record record;
    std::memcpy(record.displacement, &displacement[key(spot)], sizeof(Vector));
    std::memcpy(record.velocity, &velocity[key(spot)], sizeof(Vector));
    return record;
  }

  CLEAVE_HD void write(Spot spot, const Record& record) const {
    const NodeId node = key(spot);
    CLEAVE_UNROLL
    for (int axis = 0; axis < kComponentsOf<Vector>; ++axis) {
      displacement[node][axis] = record.displacement[axis];
      velocity[node][axis] = record.velocity[axis];
    }
  }
};

/// Tells of the cohesive points that have failed, or been set aside, until their facet is broken. `S` is the step's
/// view, and `Marks` has the flags of its cracks.
template <class S, class Marks>
struct FailureCourier {
  struct Record {
    std::uint32_t marks;
    Step step;  // which the receiver may have left by the time it reads this
  };
  S s;

  [[nodiscard]] CLEAVE_HD std::int32_t key(Spot spot) const {
    const FacetId facet = facet_at(s, spot);
    const bool has_news = read(spot).marks != 0 && cracks_of(s).status[facet].broken_at >= *s.clock.step;
    return has_news ? static_cast<std::int32_t>(cracks_of(s).index(facet, spot.point)) : kNone;
  }

  [[nodiscard]] CLEAVE_HD Record read(Spot spot) const {
    return {cracks_of(s).status[facet_at(s, spot)].marks & (Marks::kFailed | Marks::kSetAside) << spot.point,
            *s.clock.step};
  }

  CLEAVE_HD void write(Spot spot, const Record& record) const {
    add_marks(s, facet_at(s, spot), record.marks, record.step);
  }
};

}  // namespace cleave::halo
