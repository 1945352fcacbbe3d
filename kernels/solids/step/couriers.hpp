#pragma once

#include "kernels/halo/couriers.hpp"
#include "kernels/halo/halo.hpp"
#include "kernels/solids/step/cohesive_step.hpp"

// What the ranks of a solid tell each other. See kernels/halo/channel.hpp.

namespace cleave::solids {

using halo::Halo;

template <class X>
CLEAVE_HD FacetId facet_at(const StepView<X>& s, halo::Spot spot) {
  return s.mesh.element_to_facets[spot.element][spot.side];
}

template <class X>
CLEAVE_HD const CracksView<X>& cracks_of(const StepView<X>& s) {
  return s.cracks;
}

template <class X>
halo::MotionCourier<Vec3, X> motion_courier(const StepView<X>& s) {
  return {s.mesh.element_to_nodes, element_nodes(s.mesh.order), s.nodes.displacement, s.nodes.velocity};
}

/// All that a cohesive point remembers.
template <class X>
struct PointCourier {
  struct Record {
    History history;
    Vec3 couple;
    float traction;
    std::uint32_t marks;
  };
  StepView<X> s;

  [[nodiscard]] CLEAVE_HD std::int32_t key(halo::Spot spot) const {
    const FacetId facet = facet_at(s, spot);
    return s.mesh.cut_at[facet] == kIntact ? kNone : static_cast<std::int32_t>(s.cracks.index(facet, spot.point));
  }

  [[nodiscard]] CLEAVE_HD Record read(halo::Spot spot) const {
    const FacetId facet = facet_at(s, spot);
    const std::int64_t index = s.cracks.index(facet, spot.point);
    return {s.cracks.history_of(facet, spot.point), s.cracks.couple.empty() ? Vec3{} : s.cracks.couple[index],
            s.cracks.traction[index], s.cracks.status[facet].marks & Marks::kOfPoint << spot.point};
  }

  CLEAVE_HD void write(halo::Spot spot, const Record& record) const {
    const FacetId facet = facet_at(s, spot);
    const std::int64_t index = s.cracks.index(facet, spot.point);
    s.cracks.store(facet, spot.point, record.history);
    if (!s.cracks.couple.empty()) s.cracks.couple[index] = record.couple;
    s.cracks.traction[index] = record.traction;
    atomic_or(s.cracks.status[facet].marks, record.marks);
  }
};

template <class X>
PointCourier<X> point_courier(const StepView<X>& s) {
  return {s};
}

template <class X>
halo::FailureCourier<StepView<X>, Marks> failure_courier(const StepView<X>& s) {
  return {s};
}

}  // namespace cleave::solids
