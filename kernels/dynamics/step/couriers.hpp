#pragma once

#include "kernels/dynamics/step/point_records.hpp"
#include "kernels/halo/couriers.hpp"
#include "kernels/halo/halo.hpp"

// What the ranks of a plane body tell each other. See kernels/halo/channel.hpp.

namespace cleave::dynamics {

using halo::Halo;

template <class X>
CLEAVE_HD FacetId facet_at(const StepView<X>& s, halo::Spot spot) {
  return s.mesh.element_to_facets[3 * spot.element + spot.side];
}

template <class X>
CLEAVE_HD const CohesiveView<X>& cracks_of(const StepView<X>& s) {
  return s.cohesive;
}

template <class X>
halo::MotionCourier<Vec2, X> motion_courier(const StepView<X>& s) {
  return {s.mesh.element_to_nodes, nodes_per_element(s.mesh.order), s.nodes.next_displacement, s.nodes.velocity};
}

/// All that a cohesive point remembers.
template <class X>
struct PointCourier {
  struct Record {
    HalfStep half_step;
    History history;
    double couple;
    float traction;
    std::uint32_t marks;
  };
  StepView<X> s;

  [[nodiscard]] CLEAVE_HD std::int32_t key(halo::Spot spot) const {
    const FacetId facet = facet_at(s, spot);
    return s.mesh.cut_at[facet] == kIntact ? kNone : static_cast<std::int32_t>(s.cohesive.index(facet, spot.point));
  }

  [[nodiscard]] CLEAVE_HD Record read(halo::Spot spot) const {
    const CohesiveView<X>& cracks = s.cohesive;
    const FacetId facet = facet_at(s, spot);
    const std::int64_t index = cracks.index(facet, spot.point);
    return {cracks.conserves() ? cracks.half_steps[index] : HalfStep{}, cracks.history_of(facet, spot.point),
            cracks.has_couples() ? cracks.couple[index] : 0, cracks.traction[index],
            cracks.status[facet].marks & CohesiveStatus::kOfPoint << spot.point};
  }

  CLEAVE_HD void write(halo::Spot spot, const Record& record) const {
    const CohesiveView<X>& cracks = s.cohesive;
    const FacetId facet = facet_at(s, spot);
    const std::int64_t index = cracks.index(facet, spot.point);
    if (cracks.conserves()) cracks.half_steps[index] = record.half_step;
    cracks.store(facet, spot.point, record.history);
    if (cracks.has_couples()) cracks.couple[index] = record.couple;
    cracks.traction[index] = record.traction;
    atomic_clear(cracks.status[facet].marks, (CohesiveStatus::kOfPoint << spot.point) & ~record.marks);
    atomic_or(cracks.status[facet].marks, record.marks);
  }
};

/// The corners that a pressure has reached through cracks.
template <class X>
struct WetCourier {
  using Record = std::int32_t;
  CutMeshView<X> mesh;
  View<std::int32_t, X> site_to_source;

  [[nodiscard]] CLEAVE_HD SiteId key(halo::Spot spot) const {
    return spot.node < 3 && read(spot) != 0 ? mesh.site_of(spot.element, spot.node) : kNone;
  }
  [[nodiscard]] CLEAVE_HD Record read(halo::Spot spot) const {
    return site_to_source[mesh.site_of(spot.element, spot.node)];
  }
  CLEAVE_HD void write(halo::Spot spot, Record source) const {
    site_to_source[mesh.site_of(spot.element, spot.node)] = source;
  }
};

template <class X>
PointCourier<X> point_courier(const StepView<X>& s) {
  return {s};
}

template <class X>
halo::FailureCourier<StepView<X>, CohesiveStatus> failure_courier(const StepView<X>& s) {
  return {s};
}

}  // namespace cleave::dynamics
