#pragma once

#include "kernels/dynamics/step/slip_energy.hpp"
#include "kernels/materials/cohesive_laws.hpp"
#include "kernels/solids/step/copies.hpp"
#include "kernels/solids/step/crack_poses.hpp"

// The damped cohesive step of docs/theory.md, for a point in space. The laws see only the size of its slip, and its
// shear traction lies along the free slip.

namespace cleave::solids {

/// Iterations end once no traction changes by more than this share of its facet's strength. The plane's tolerance would
/// absorb faint waves here.
inline constexpr double kSweepTolerance = 1e-5;

/// It has an odd number of doubles, so that a GPU's threads find theirs in different banks of shared memory.
struct CohesivePoint {
  Vec3 normal;
  Vec3 jump;      // the second copy's displacement less the first's
  Vec3 traction;  // on the first
  Vec3 friction_traction;
  Spring<double> spring;
  double area;
  double compliance, contact_stiffness;
  double tolerance;
  double friction;
  double recoverable;  // by its law, in a measured step
  Spoke spoke;         // with the leaders for its slots
  std::uint16_t phase_end;
  std::int8_t law;
  std::uint8_t softening;
  bool carries, has_law;
};
static_assert(sizeof(CohesivePoint) % 16 == 8);

/// The points of one facet lie at different sites. The thread whose mark completes it breaks it.
template <class X>
CLEAVE_HD void mark_point(const StepView<X>& s, Spoke spoke, std::uint32_t mark) {
  CohesiveStatus& status = s.cracks.status[spoke.facet()];
  const std::uint32_t before = atomic_or(status.marks, mark << spoke.point());
  if (Marks::is_broken(before, s.cracks.points) || !Marks::is_broken(before | mark << spoke.point(), s.cracks.points))
    return;
  status.broken_at = *s.clock.step + 1;
  s.cracks.broken.push(spoke.facet());
}

/// A turn of the facet makes faces that have slipped overlap, by less than their slip. Pushing that out would create
/// energy, so only the rest is pushed out, which the iterations have left.
CLEAVE_HD void limit_overlap(CohesivePoint& point, FacetVector& jump) {
  const double least = smaller(-point.compliance * point.tolerance, jump.normal + jump.shear);
  if (!(jump.normal < least)) return;
  point.jump = mul_add(least - jump.normal, point.normal, point.jump);
  jump.normal = least;
}

/// `point` must have its spoke. This leaves it with no traction.
template <class X>
CLEAVE_HD void prepare_point(const StepView<X>& s, const Copy& first, const Copy& second, CohesivePoint& point) {
  const FacetId id = point.spoke.facet();
  const int at = point.spoke.point();
  const std::uint32_t marks = atomic_peek(s.cracks.status[id].marks) >> at;
  point.carries = (marks & Marks::kReleased) == 0;
  point.has_law = (marks & Marks::kFailed) == 0;
  if (!point.carries) return;

  const CrackPose pose = s.cracks.pose[id];
  const FacetLaw law = s.cracks.law_of(id);
  const History history = s.cracks.history_of(id, at);
  point.normal = pose.normal;
  point.jump = s.nodes.displacement[second.node] - s.nodes.displacement[first.node];
  FacetVector jump = pose.resolve(point.jump);
  // That is about half an edge.
  if (!point.has_law && jump.shear * jump.shear > 0.5 * pose.area) {
    release_point(s, id, at);
    point.carries = false;
    return;
  }
  point.traction = point.friction_traction = {0, 0, 0};
  point.area = point_weight(s.mesh.order, at) * pose.area;
  point.compliance = s.clock.dt * point.area * (first.mobility + second.mobility);
  point.contact_stiffness = 1 / point.compliance;
  point.tolerance = kSweepTolerance * law.strength.normal;
  point.friction = law.shared->friction;
  point.law = static_cast<std::int8_t>(law.shared->kind);
  point.softening = 0;
  if (s.elements.finite) limit_overlap(point, jump);

  constexpr double kEndless = std::numeric_limits<double>::infinity();
  point.spring = {{0, 0}, {kEndless, kEndless}, 1};
  point.recoverable = 0;
  if (!point.has_law) return;
  CohesiveLaws::visit(point.law, [&](auto kind) {
    point.spring = kind.prepare_step(law, history, point.compliance);
    if (s.clock.measuring) point.recoverable = kind.energy(law, history, jump).recoverable;
  });
  // Supports have overruled a point whose copies they both hold.
  if ((first.held & second.held) == Copy::kHeldFast && (marks & Marks::kSetAside) == 0)
    mark_point(s, point.spoke, Marks::kSetAside);
}

/// Gives the point the traction that its law has for the jump which that very traction leaves. Where supports take some
/// of its compliance, it takes several visits to get there. True if the traction has changed noticeably.
CLEAVE_HD bool visit_point(double dt, CohesivePoint& point, Copy& first, Copy& second) {
  const Vec3 normal = point.normal, before = point.traction;
  const Vec3 free = mul_add(point.compliance, before, mul_add(dt, second.velocity - first.velocity, point.jump));
  const double opening = dot(free, normal);
  const Vec3 slip = mul_add(-opening, normal, free);

  const Spring<double>& spring = point.spring;
  Secants secants{spring.secant.normal, spring.secant.shear, 0};
  const double open_part = positive_part(opening), squared_slip = dot(slip, slip);
  if (mul_add(spring.slip_weight, squared_slip, open_part * open_part) > spring.reach.normal * spring.reach.normal) {
    secants = CohesiveLaws::visit(point.law, [&](auto law) {
      return law.secants(spring, {opening, std::sqrt(squared_slip)});
    });
  }
  point.softening = static_cast<std::uint8_t>(secants.softening);
  const double tension = (opening > 0 ? secants.normal : point.contact_stiffness) * opening;
  Vec3 traction = mul_add(tension, normal, secants.shear * slip);
  if (point.friction > 0) {
    const Vec3 to_stick =
        mul_add(point.contact_stiffness, slip - CrackPose{normal}.along(point.jump), -secants.shear * slip);
    point.friction_traction = limited_to(to_stick, point.friction * positive_part(-tension));
    traction += point.friction_traction;
  }

  point.traction = traction;
  const Vec3 change = traction - before;
  first.push(point.area * change);
  second.push(-point.area * change);
  return dot(change, change) > point.tolerance * point.tolerance;
}

/// Lets the law remember a jump that the point has reached.
template <class X>
CLEAVE_HD void advance_damage(const StepView<X>& s, const CohesivePoint& point, FacetVector jump) {
  const FacetId id = point.spoke.facet();
  const FacetLaw law = s.cracks.law_of(id);
  History history = s.cracks.history_of(id, point.spoke.point());
  Spending spending{};
  const bool failed = CohesiveLaws::visit(point.law, [&](auto kind) {
    spending = kind.update_history(law, history, point.softening, jump, s.clock.dt);
    return kind.damage(law, history) >= 1;
  });
  s.cracks.store(id, point.spoke.point(), history);
  const std::int32_t slip =
      dynamics::slip_units(spending, law.strength, point_weight(s.mesh.order, point.spoke.point()));
  if (slip != 0) atomic_add(s.cracks.slip_energy[id], slip);
  if (failed) mark_point(s, point.spoke, Marks::kFailed);
}

struct PointTerms {
  dynamics::PointPower<double> power;
  double recoverable;  // as dynamics::recoverable_energy has it
};

/// After the iterations.
template <class X>
CLEAVE_HD PointTerms finish_point(const StepView<X>& s, const CohesivePoint& point, const Copy& first,
                                  const Copy& second) {
  PointTerms terms{};
  if (!point.carries) return terms;
  const CrackPose pose{point.normal};
  const Vec3 old_rate = second.old_velocity - first.old_velocity, rate = second.velocity - first.velocity;
  const double tension = dot(point.traction, pose.normal), opening = dot(point.jump, pose.normal);
  const Vec3 pressure = smaller(tension, 0) * pose.normal;
  const Vec3 by_law = point.has_law ? point.traction - pressure - point.friction_traction : Vec3{0, 0, 0};
  terms.power.cohesive.add(point.area * by_law, old_rate, rate);
  terms.power.contact.add(point.area * pressure, old_rate, rate);
  if (point.friction > 0) terms.power.friction.add(point.area * point.friction_traction, old_rate, rate);

  const std::int64_t index = s.cracks.index(point.spoke.facet(), point.spoke.point());
  if (s.clock.measuring) {
    s.cracks.traction[index] = static_cast<float>(norm(point.traction));
    const Vec3 open_jump = mul_add(-smaller(opening, 0), pose.normal, point.jump);
    if (point.has_law) terms.recoverable = point.area * smaller(point.recoverable, 0.5 * dot(by_law, open_jump));
  }
  if (!s.cracks.couple.empty())
    s.cracks.couple[index] =
        point.area * (positive_part(tension) * pose.along(point.jump) - opening * pose.along(by_law));
  if (point.softening != 0) advance_damage(s, point, pose.resolve(mul_add(s.clock.dt, rate, point.jump)));
  return terms;
}

}  // namespace cleave::solids
