#pragma once

#include "kernels/dynamics/step/slip_energy.hpp"
#include "kernels/dynamics/step/views.hpp"

// What a cohesive point leaves behind once its traction is known. Both cohesive steps share this.
namespace cleave::dynamics {

/// The points of one facet lie at different sites. The thread whose marks complete it breaks it.
template <class X>
CLEAVE_HD void add_marks(const StepView<X>& s, FacetId facet, std::uint32_t marks, const Step& step) {
  CohesiveStatus& status = s.cohesive.status[facet];
  const std::uint32_t before = atomic_or(status.marks, marks);
  if (CohesiveStatus::is_broken(before, s.cohesive.points)) return;
  if (!CohesiveStatus::is_broken(before | marks, s.cohesive.points)) return;
  status.broken_at = step + 1;
  s.cohesive.broken.push(facet);
}

template <class X>
CLEAVE_HD void mark_point(const StepView<X>& s, Spoke spoke, std::uint32_t mark) {
  add_marks(s, spoke.facet(), mark << spoke.point(), *s.clock.step);
}

/// Stores its traction for frames and couples.
template <class Real, class X>
CLEAVE_HD void record_traction(const StepView<X>& s, const CohesivePoint<Real>& point) {
  const auto for_each_point = [&](const auto& store) {
    for_each_lane(point.carries, [&](int lane) {
      const Spoke spoke = point.labels[lane].spoke;
      store(s.cohesive.index(spoke.facet(), spoke.point()), lane);
    });
  };
  const FacetComponents<Real> traction = point.traction;
  if (s.clock.measuring) {
    const Real size = norm<Real>({traction.normal, traction.shear});
    for_each_point(
        [&](std::int64_t index, int lane) { s.cohesive.traction[index] = static_cast<float>(in_lane(size, lane)); });
  }
  if (s.cohesive.has_couples()) {
    const Real couple = point.area * (positive_part(traction.normal) * point.jump.shear -
                                      (traction.shear - point.friction_traction) * point.jump.normal);
    for_each_point([&](std::int64_t index, int lane) { s.cohesive.couple[index] = in_lane(couple, lane); });
  }
}

/// Supports have overruled a point whose copies they both hold.
template <class X>
CLEAVE_HD void set_aside(const StepView<X>& s, const PointLabel& label) {
  if ((label.marks & CohesiveStatus::kSetAside) == 0) mark_point(s, label.spoke, CohesiveStatus::kSetAside);
}

/// Lets the law remember a jump that the point has reached.
template <class X>
CLEAVE_HD void advance_damage(const StepView<X>& s, const PointLabel& label, int softening, FacetVector jump) {
  const Spoke spoke = label.spoke;
  const FacetLaw law = s.cohesive.law_of(spoke.facet());
  History history = s.cohesive.history_of(spoke.facet(), spoke.point());
  Spending spending{};
  const bool failed = CohesiveLaws::visit(label.law, [&](auto kind) {
    spending = kind.update_history(law, history, softening, jump, s.clock.dt);
    return kind.damage(law, history) >= 1;
  });
  s.cohesive.store(spoke.facet(), spoke.point(), history);
  const std::int32_t slip = slip_units(spending, law.strength, facet_point_weight(s.mesh.order, spoke.point()))[0];
  if (slip != 0) atomic_add(s.cohesive.slip_energy[spoke.facet()], slip);
  if (failed) mark_point(s, spoke, CohesiveStatus::kFailed);
}

}  // namespace cleave::dynamics
