#pragma once

#include "kernels/dynamics/step/gather.hpp"

// Sets a cohesive point up for one step, but for its law. Both cohesive steps share this.
namespace cleave::dynamics {

/// What a point reads of its facet. All of it is asked for before any is used, so that on a GPU the waits overlap.
template <class Real>
struct PointInputs {
  /// These come on top of its CohesiveStatus marks.
  enum Flag : std::uint32_t { kAtStart = 1U << 20, kAtEnd = 1U << 21, kInMiddle = 1U << 22, kNotLinear = 1U << 31 };

  FlagsOf<Real> flags;
  BasicStrength<Real> strength;
  Real peak;  // the first number of its history
  Real friction;
  FacetOutline<Real> outline;
};

/// The case must have a law. A link with no point reads its facet all the same, which needs no branch.
template <class Real, class X>
CLEAVE_HD PointInputs<Real> load_point(const StepView<X>& s, const PerLane<LinkPlace, Real>& places,
                                       PerLane<PointLabel, Real>& labels) {
  using Inputs = PointInputs<Real>;
  Inputs inputs;
  PerLane<int, Real> to_law;
  PerLane<std::uint32_t, Real> flags;
  for_all_lanes<Real>([&](int lane) {
    to_law[lane] = s.cohesive.facet_to_law[places[lane].spoke.facet()];
    flags[lane] = atomic_peek(s.cohesive.status[places[lane].spoke.facet()].marks);
  });
  inputs.strength.normal = from_lanes<Real>([&](int lane) { return s.cohesive.strength[places[lane].spoke.facet()]; });
  inputs.peak = from_lanes<Real>([&](int lane) {
    const Spoke spoke = places[lane].spoke;
    return s.cohesive.history[s.cohesive.index(spoke.facet(), spoke.point()) * s.cohesive.history_width];
  });
  const auto facet = [&](int lane) {
    return facet_between(places[lane].spoke, places[lane].faces[0], places[lane].faces[1]);
  };
  load_outline(s, facet, inputs.outline);

  // So that a compiler can drop the code for general contact's marks.
  const std::uint32_t possible_marks = s.nodes.crack_forces.empty() ? CohesiveStatus::kFree - 1 : Inputs::kAtStart - 1;
  PerLane<FacetLaw, Real> laws;
  for_all_lanes<Real>([&](int lane) {
    const Spoke spoke = places[lane].spoke;
    const std::uint32_t marks = flags[lane] >> spoke.point() & possible_marks;
    laws[lane] = s.cohesive.law_of(spoke.facet(), to_law[lane] < 0 ? 0 : to_law[lane]);
    const int kind = s.cohesive.is_all_linear ? kLinearKind : laws[lane].shared->kind;
    labels[lane] = {spoke, static_cast<std::uint16_t>(marks), static_cast<std::int8_t>(kind), 0};
    const bool is_missing = (to_law[lane] < 0) | !places[lane].has_point;
    flags[lane] = marks | (1U << spoke.point() & 7) * Inputs::kAtStart | (is_missing ? CohesiveStatus::kReleased : 0U) |
                  (kind != kLinearKind ? Inputs::kNotLinear : 0U);
  });
  const auto shear_strength = [&](int lane) { return laws[lane].strength.shear; };
  const auto friction = [&](int lane) { return laws[lane].shared->friction; };
  inputs.flags = from_lanes<Real>([&](int lane) { return flags[lane]; });
  inputs.strength.shear = s.cohesive.shear_strength.empty() ? inputs.strength.normal : from_lanes<Real>(shear_strength);
  inputs.strength.fracture_energy = from_lanes<Real>([&](int lane) { return laws[lane].strength.fracture_energy; });
  inputs.friction = s.cohesive.has_friction ? from_lanes<Real>(friction) : Real(0);
  return inputs;
}

/// What a point needs of its two copies.
template <class Real>
struct PointEnds {
  MaskOf<Real> exist;
  Vector2<Real> jump;  // the second's displacement less the first's
  Vector2<Real> old_rate;
  Real inverse_mass;  // of both together
};

/// Its faces have parted for good.
template <class X>
CLEAVE_HD void release_point(const StepView<X>& s, Spoke spoke) {
  const std::int64_t index = s.cohesive.index(spoke.facet(), spoke.point());
  atomic_or(s.cohesive.status[spoke.facet()].marks, CohesiveStatus::kReleased << spoke.point());
  s.cohesive.traction[index] = 0;
  if (s.cohesive.has_couples()) s.cohesive.couple[index] = 0;
}

/// Leaves it with no traction.
template <bool kFreeFacesTouch, class Real, class X>
CLEAVE_HD void place_point(const StepView<X>& s, const PointInputs<Real>& inputs, const PointEnds<Real>& ends,
                           CohesivePoint<Real>& point) {
  using Mask = MaskOf<Real>;
  const BasicPose<Real> pose = pose_of(s, inputs.outline);
  point.frame = {choose(has_flag(inputs.flags, inputs.kAtEnd), -pose.frame.tangent, pose.frame.tangent)};
  point.jump = point.frame.resolve(ends.jump);
  point.is_free = has_flag(inputs.flags, CohesiveStatus::kFree);
  // Free faces are left to general contact. Were both to push, each would undo the other and create energy.
  const Mask is_left = !kFreeFacesTouch && point.is_free;
  const Mask carried = ends.exist && !has_flag(inputs.flags, CohesiveStatus::kReleased);
  const Mask failed = has_flag(inputs.flags, CohesiveStatus::kFailed);
  const Mask parts = carried && failed && (is_left || pose.twisted || magnitude(point.jump.shear) > 0.5 * pose.length);
  for_each_lane(parts, [&](int lane) { release_point(s, point.labels[lane].spoke); });
  point.carries = carried && !parts;
  point.has_law = point.carries && !failed;
  point.softens = false;
  point.free = {0, 0};

  point.traction = {0, 0};
  point.friction_traction = 0;
  point.friction = inputs.friction;
  point.area = point_area(s, pose, has_flag(inputs.flags, inputs.kInMiddle));
  point.compliance = s.clock.dt * s.clock.kick * point.area * ends.inverse_mass;
  point.contact_stiffness = choose(is_left, 0, 1 / point.compliance);
}

}  // namespace cleave::dynamics
