#pragma once

#include "kernels/dynamics/step/slip_energy.hpp"
#include "kernels/dynamics/step/tolerances.hpp"
#include "kernels/materials/cohesive_laws.hpp"
#include "kernels/solids/step/copies.hpp"
#include "kernels/solids/step/crack_poses.hpp"

// The damped cohesive step of docs/theory.md, for a point in space. The laws see only the size of its slip, and its
// shear traction lies along the free slip. A `Real` has one point, or on a CPU several of one phase in its lanes.

namespace cleave::solids {

struct PointLabel {
  FacetId facet;
  Slot slot[2];  // the leaders of its two fans
  std::uint16_t phase_end;
  std::uint8_t point;
  std::int8_t law;
};

template <class Real>
struct CohesivePoint {
  using Vector = VectorOf<Real>;

  Vector normal;
  Vector jump;      // the second copy's displacement less the first's
  Vector traction;  // on the first
  Vector friction_traction;
  Spring<Real> spring;
  Real area;
  Real compliance, contact_stiffness;
  Real tolerance;
  Real friction;
  PerLane<PointLabel, Real> labels;
  PerLane<std::uint8_t, Real> softening;  // see Secants
  MaskOf<Real> carries, has_law, softens;
  MaskOf<Real> is_radial;  // it has the linear law and equal reaches, so it softens in all lanes at once
};
// With an odd number of doubles, a GPU's threads find theirs in different banks of shared memory.
static_assert(sizeof(CohesivePoint<double>) % 16 == 8);

/// The copies that some points join.
template <class Real>
struct PointEnds {
  PerLane<Copy*, Real> copies[2];

  [[nodiscard]] CLEAVE_HD Copy& of(int face, int lane) const { return *copies[face][lane]; }

  /// The second's `vector_of(copy)` less the first's.
  template <class VectorOfCopy>
  [[nodiscard]] CLEAVE_HD VectorOf<Real> difference(const VectorOfCopy& vector_of) const {
    return SpatialLanes<Real>::differences([&](int lane) -> decltype(auto) { return vector_of(of(1, lane)); },
                                           [&](int lane) -> decltype(auto) { return vector_of(of(0, lane)); });
  }

  /// At which their jump grows.
  [[nodiscard]] CLEAVE_HD VectorOf<Real> rate() const {
    return difference([](const Copy& copy) -> const Motion& { return copy; });
  }

  /// With `force` on the first, and its opposite on the second. Only a site that `is_driven` can have supports.
  CLEAVE_HD void push(VectorOf<Real> force, bool is_driven) const {
    if (!is_driven) {
      return SpatialLanes<Real>::transfer(
          force, [&](int lane) -> Motion& { return of(0, lane); }, [&](int lane) -> Motion& { return of(1, lane); });
    }
    for_all_lanes<Real>([&](int lane) {
      of(0, lane).push(in_lane(force, lane));
      of(1, lane).push(-in_lane(force, lane));
    });
  }
};

/// The points of one facet lie at different sites. The thread whose marks complete it breaks it.
template <class X>
CLEAVE_HD void add_marks(const StepView<X>& s, FacetId facet, std::uint32_t marks, const Step& step) {
  CohesiveStatus& status = s.cracks.status[facet];
  const std::uint32_t before = atomic_or(status.marks, marks);
  if (Marks::is_broken(before, s.cracks.points) || !Marks::is_broken(before | marks, s.cracks.points)) return;
  status.broken_at = step + 1;
  s.cracks.broken.push(facet);
}

template <class X>
CLEAVE_HD void mark_point(const StepView<X>& s, PointLabel label, std::uint32_t mark) {
  add_marks(s, label.facet, mark << label.point, *s.clock.step);
}

template <class Real, class X>
CLEAVE_HD BasicStrength<Real> strength_of(const StepView<X>& s, const CohesivePoint<Real>& point) {
  const auto [normal, shear, energy] = SpatialLanes<Real>::vectors(
      [&](int lane) -> const FacetStrength& { return s.cracks.strength[point.labels[lane].facet]; });
  return {normal, shear, energy};
}

/// The history of the linear law.
template <class X>
CLEAVE_HD double& peak_of(const StepView<X>& s, PointLabel label) {
  return s.cracks.history[s.cracks.index(label.facet, label.point) * s.cracks.history_width];
}

template <class Real, class X>
CLEAVE_HD Real weight_of(const StepView<X>& s, const CohesivePoint<Real>& point) {
  if (s.mesh.order == 1) return point_weight(1, 0);
  return from_lanes<Real>([&](int lane) { return point_weight(2, point.labels[lane].point); });
}

/// A turn of the facet makes faces that have slipped overlap, by less than their slip. Pushing that out would create
/// energy, so only the rest is pushed out, which the iterations have left.
template <class Real>
CLEAVE_HD void limit_overlap(CohesivePoint<Real>& point, FacetComponents<Real> jump) {
  const Real least = smaller(-point.compliance * point.tolerance, jump.normal + jump.shear);
  const MaskOf<Real> is_deeper = jump.normal < least;
  point.jump = choose(is_deeper, mul_add(least - jump.normal, point.normal, point.jump), point.jump);
}

template <class Real>
CLEAVE_HD MaskOf<Real> has_linear_law(const CohesivePoint<Real>& point) {
  return has_flag(
      from_lanes<Real>([&](int lane) -> std::uint32_t { return point.labels[lane].law == kLinearKind ? 1 : 0; }), 1);
}

template <class Real, class X>
CLEAVE_HD EffectivePeak<Real> linear_peak(const StepView<X>& s, const BasicStrength<Real>& strength,
                                          const CohesivePoint<Real>& point) {
  return LinearLaw::peak_of(strength, from_lanes<Real>([&](int lane) { return peak_of(s, point.labels[lane]); }));
}

/// Calls `visit(kind, law, history)` for one point.
template <class X, class Visit>
CLEAVE_HD auto visit_law(const StepView<X>& s, PointLabel label, const Visit& visit) {
  const FacetLaw law = s.cracks.law_of(label.facet);
  const History history = s.cracks.history_of(label.facet, label.point);
  return CohesiveLaws::visit(label.law, [&](auto kind) { return visit(kind, law, history); });
}

template <class Real, class X>
CLEAVE_HD void prepare_law(const StepView<X>& s, const BasicStrength<Real>& strength, CohesivePoint<Real>& point) {
  const MaskOf<Real> is_linear = has_linear_law(point);
  Spring<Real> spring{{0, 0}, {0, 0}, 0};
  if (any_lane(point.has_law && is_linear)) spring = spring_at(linear_peak(s, strength, point), point.compliance);
  for_each_lane(point.has_law && !is_linear, [&](int lane) {
    visit_law(s, point.labels[lane], [&](auto kind, const FacetLaw& law, const History& history) {
      set_lane(spring, lane, kind.prepare_step(law, history, in_lane(point.compliance, lane)));
    });
  });
  const Real endless = std::numeric_limits<double>::infinity();
  point.spring = {choose(point.has_law, spring.secant, {0, 0}), choose(point.has_law, spring.reach, {endless, endless}),
                  choose(point.has_law, spring.slip_weight, 1)};
  point.is_radial = is_linear && spring.reach.normal == spring.reach.shear;
}

/// The jump that no traction would leave.
template <class Real>
CLEAVE_HD VectorOf<Real> free_jump(double dt, const CohesivePoint<Real>& point, const PointEnds<Real>& ends) {
  return mul_add(point.compliance, point.traction, mul_add(dt, ends.rate(), point.jump));
}

/// For a point that is kNearlyRigid. What the iterations leave is taken from a wave, so the tolerance follows the
/// traction, down to round-off.
template <class Real>
CLEAVE_HD Real rigid_tolerance(double dt, const CohesivePoint<Real>& point, const PointEnds<Real>& ends,
                               Real strength) {
  constexpr double kOfTraction = 3e-3, kLeast = 1e-13, kMost = 1e-5;
  const auto [x, y, z] = free_jump(dt, point, ends);
  const Real traction = point.contact_stiffness * larger(larger(magnitude(x), magnitude(y)), magnitude(z));
  return larger(kLeast * strength, smaller(kOfTraction * traction, kMost * strength));
}

/// `point` must have its labels, but for their laws. This leaves it with no traction. Lanes from `count` on are idle.
template <class Real, class X>
CLEAVE_HD void prepare_point(const StepView<X>& s, const PointEnds<Real>& ends, int count, CohesivePoint<Real>& point) {
  const FlagsOf<Real> marks = from_lanes<Real>([&](int lane) -> std::uint32_t {
    const PointLabel& label = point.labels[lane];
    return lane < count ? atomic_peek(s.cracks.status[label.facet].marks) >> label.point : ~0U;
  });
  point.carries = !has_flag(marks, Marks::kReleased);
  point.has_law = !has_flag(marks, Marks::kFailed);
  if (!any_lane(point.carries)) return;

  const auto pose = SpatialLanes<Real>::template rows<BasicCrackPose>(
      [&](int lane) -> const CrackPose& { return s.cracks.pose[point.labels[lane].facet]; });
  point.normal = pose.normal;
  point.jump = ends.difference([&](const Copy& copy) -> const Vec3& { return s.nodes.displacement[copy.node]; });
  const VectorOf<Real> slip = pose.along(point.jump);
  // That is about half an edge.
  const MaskOf<Real> slides_off = point.carries && !point.has_law && dot(slip, slip) > 0.5 * pose.area;
  for_each_lane(slides_off, [&](int lane) { release_point(s, point.labels[lane].facet, point.labels[lane].point); });
  point.carries = point.carries && !slides_off;

  const BasicStrength<Real> strength = strength_of(s, point);
  point.friction = from_lanes<Real>([&](int lane) {
    const CohesiveLaw& law = *s.cracks.law_of(point.labels[lane].facet).shared;
    point.labels[lane].law = static_cast<std::int8_t>(law.kind);
    return law.friction;
  });
  point.traction = point.friction_traction = {0, 0, 0};
  point.softens = false;
  point.area = weight_of(s, point) * pose.area;
  point.compliance = s.clock.dt * point.area *
                     from_lanes<Real>([&](int lane) { return ends.of(0, lane).mobility + ends.of(1, lane).mobility; });
  point.contact_stiffness = 1 / point.compliance;
  point.tolerance = dynamics::kIterationTolerance * strength.normal;
  if (s.elements.finite) limit_overlap(point, pose.resolve(point.jump));
  prepare_law(s, strength, point);
  const Real stiffness = smaller(point.spring.secant.normal, point.spring.secant.shear) * point.compliance;
  if (const MaskOf<Real> is_rigid = stiffness > dynamics::kNearlyRigid; any_lane(is_rigid))
    point.tolerance = choose(is_rigid, rigid_tolerance(s.clock.dt, point, ends, strength.normal), point.tolerance);

  // Supports have overruled a point whose copies they both hold.
  if (s.drives.restraints.empty()) return;
  for_each_lane(point.has_law && !has_flag(marks, Marks::kSetAside), [&](int lane) {
    if ((ends.of(0, lane).held & ends.of(1, lane).held) == Copy::kHeldFast)
      mark_point(s, point.labels[lane], Marks::kSetAside);
  });
}

template <class Real>
CLEAVE_HD FacetComponents<Real> find_secants(CohesivePoint<Real>& point, Real opening, Real squared_slip) {
  const Spring<Real>& spring = point.spring;
  const Real squared = mul_add(spring.slip_weight, squared_slip, positive_part(opening) * positive_part(opening));
  const MaskOf<Real> softens = point.softens = squared > spring.reach.normal * spring.reach.normal;
  Real normal = spring.secant.normal, shear = spring.secant.shear;
  if (any_lane(softens)) {
    if (any_lane(point.is_radial)) {
      const Real share = choose(softens, share_past_peak(spring, squared), 1);
      normal = share * normal;
      shear = share * shear;
    }
    for_each_lane(softens && !point.is_radial, [&](int lane) {
      const Secants found = CohesiveLaws::visit(point.labels[lane].law, [&](auto law) {
        return law.secants(in_lane(spring, lane), {in_lane(opening, lane), std::sqrt(in_lane(squared_slip, lane))});
      });
      set_lane(normal, lane, found.normal);
      set_lane(shear, lane, found.shear);
      point.softening[lane] = static_cast<std::uint8_t>(found.softening);
    });
  }
  return {normal, shear};
}

/// Gives the point the traction that its law has for the jump which that very traction leaves. Where supports take some
/// of its compliance, it takes several visits to get there. True if the traction has changed noticeably.
template <class Real>
CLEAVE_HD bool visit_point(double dt, CohesivePoint<Real>& point, const PointEnds<Real>& ends, bool is_driven) {
  using Vector = VectorOf<Real>;
  const Vector normal = point.normal, free = free_jump(dt, point, ends);
  const Real opening = dot(free, normal);
  const Vector slip = mul_add(-opening, normal, free);

  const FacetComponents<Real> secants = find_secants(point, opening, dot(slip, slip));
  const Real tension = choose(opening > 0, secants.normal, point.contact_stiffness) * opening;
  Vector traction = mul_add(tension, normal, secants.shear * slip);
  if (const MaskOf<Real> rubs = point.friction > 0; any_lane(rubs)) {
    const Vector to_stick =
        mul_add(point.contact_stiffness, slip - BasicCrackPose<Real>{normal}.along(point.jump), -secants.shear * slip);
    const Vector drag = limited_to<Real>(to_stick, point.friction * positive_part(-tension));
    point.friction_traction = choose(rubs, drag, {0, 0, 0});
    traction = choose(rubs, traction + drag, traction);
  }

  const Vector change = traction - point.traction;
  ends.push(point.area * change, is_driven);
  point.traction = traction;
  return any_lane(point.carries && dot(change, change) > point.tolerance * point.tolerance);
}

/// Lets the law remember a jump that the point has reached.
template <class Real, class X>
CLEAVE_HD void advance_damage(const StepView<X>& s, const CohesivePoint<Real>& point, FacetComponents<Real> jump) {
  const BasicStrength<Real> strength = strength_of(s, point);
  const Real weight = weight_of(s, point);
  const auto book = [&](int lane, std::int32_t slip, bool has_failed) {
    if (slip != 0) atomic_add(s.cracks.slip_energy[point.labels[lane].facet], slip);
    if (has_failed) mark_point(s, point.labels[lane], Marks::kFailed);
  };
  if (any_lane(point.softens && point.is_radial)) {
    Real peak = from_lanes<Real>([&](int lane) { return peak_of(s, point.labels[lane]); });
    const auto slips = dynamics::slip_units(LinearLaw::advance_peak(strength, peak, jump), strength, weight);
    const MaskOf<Real> has_failed = LinearLaw::final_opening(strength) <= peak;
    for_each_lane(point.softens && point.is_radial, [&](int lane) {
      peak_of(s, point.labels[lane]) = in_lane(peak, lane);
      book(lane, slips[lane], in_lane(has_failed, lane));
    });
  }
  for_each_lane(point.softens && !point.is_radial, [&](int lane) {
    const PointLabel label = point.labels[lane];
    if (point.softening[lane] == 0) return;
    const FacetLaw law = s.cracks.law_of(label.facet);
    History history = s.cracks.history_of(label.facet, label.point);
    Spending spending{};
    const bool has_failed = CohesiveLaws::visit(label.law, [&](auto kind) {
      spending = kind.update_history(law, history, point.softening[lane], in_lane(jump, lane), s.clock.dt);
      return kind.damage(law, history) >= 1;
    });
    s.cracks.store(label.facet, label.point, history);
    book(lane, dynamics::slip_units(spending, law.strength, in_lane(weight, lane))[0], has_failed);
  });
}

/// By its law, per unit area, before its damage advances.
template <class Real, class X>
CLEAVE_HD Real recoverable_energy(const StepView<X>& s, const CohesivePoint<Real>& point) {
  const FacetComponents<Real> jump = BasicCrackPose<Real>{point.normal}.resolve(point.jump);
  Real energy = LinearLaw::recoverable(linear_peak(s, strength_of(s, point), point), jump);
  for_each_lane(point.has_law && !has_linear_law(point), [&](int lane) {
    visit_law(s, point.labels[lane], [&](auto kind, const FacetLaw& law, const History& history) {
      set_lane(energy, lane, kind.energy(law, history, in_lane(jump, lane)).recoverable);
    });
  });
  return energy;
}

/// The two halves of its cohesive, contact and friction power, and what dynamics::recoverable_energy is in the plane.
inline constexpr int kPointTerms = 7;

/// After the iterations. What it returns holds only in the lanes that carry.
template <class Real, class X>
CLEAVE_HD std::array<Real, kPointTerms> finish_point(const StepView<X>& s, const CohesivePoint<Real>& point,
                                                     const PointEnds<Real>& ends) {
  using Vector = VectorOf<Real>;
  const BasicCrackPose<Real> pose{point.normal};
  const Vector old_rate = ends.difference([](const Copy& copy) -> const Vec3& { return copy.old_velocity; });
  const Vector rate = ends.rate();
  const Real tension = dot(point.traction, pose.normal), opening = dot(point.jump, pose.normal);
  const Vector pressure = smaller(tension, 0) * pose.normal;
  const Vector by_law = choose(point.has_law, point.traction - pressure - point.friction_traction, {0, 0, 0});

  const auto index = [&](int lane) { return s.cracks.index(point.labels[lane].facet, point.labels[lane].point); };
  Real recoverable = 0;
  if (s.clock.measuring) {
    const Real size = norm(point.traction);
    for_each_lane(point.carries,
                  [&](int lane) { s.cracks.traction[index(lane)] = static_cast<float>(in_lane(size, lane)); });
    const Vector open_jump = mul_add(-smaller(opening, 0), pose.normal, point.jump);
    recoverable =
        choose(point.has_law, point.area * smaller(recoverable_energy(s, point), 0.5 * dot(by_law, open_jump)), 0);
  }
  if (!s.cracks.couple.empty()) {
    const Vector couple = point.area * (positive_part(tension) * pose.along(point.jump) - opening * pose.along(by_law));
    for_each_lane(point.carries, [&](int lane) { s.cracks.couple[index(lane)] = in_lane(couple, lane); });
  }
  if (!s.notes.points.empty()) {
    for_each_lane(point.carries, [&](int lane) {
      s.notes.points[index(lane)] = {PointShares::pack(in_lane(by_law, lane)),
                                     PointShares::pack(in_lane(point.friction_traction, lane))};
    });
  }
  if (any_lane(point.softens)) advance_damage(s, point, pose.resolve(mul_add(s.clock.dt, rate, point.jump)));

  const Vector cohesion = point.area * by_law, push = point.area * pressure,
               drag = point.area * point.friction_traction;
  return {dot(cohesion, old_rate), dot(cohesion, rate), dot(push, old_rate), dot(push, rate),
          dot(drag, old_rate),     dot(drag, rate),     recoverable};
}

}  // namespace cleave::solids
