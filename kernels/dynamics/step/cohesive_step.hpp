#pragma once

#include "kernels/dynamics/step/gather.hpp"
#include "kernels/dynamics/step/node_update.hpp"
#include "kernels/dynamics/step/slip_energy.hpp"

// The cohesive step, without a penalty: a point's traction is the one that its law gives for the jump that this very
// traction leaves at the end of the step. See docs/theory.md.
namespace cleave::dynamics {

/// Iterations end once no traction changes by more than this share of its facet's strength.
inline constexpr double kIterationTolerance = 1e-3;
inline constexpr int kMostIterations = 32;

/// One visit settles a lone point. In a case with obstacles a second confirms that, near one or not, so that no bit
/// depends on which sites are taken to be near.
template <class X>
CLEAVE_HD bool trusts_one_visit(const StepView<X>& s) {
  return s.drives.obstacle_count == 0;
}

/// What a point reads of its facet. All of it is asked for before any is used, so that on a GPU the waits overlap.
struct PointInputs {
  Spoke spoke;
  FacetOutline outline;
  std::uint32_t marks;
  History history;
  FacetLaw law;
  bool is_notch;
};

/// The case must have a law.
template <class X>
CLEAVE_HD PointInputs load_point(const StepView<X>& s, Spoke spoke, const Facet& facet) {
  const FacetId id = spoke.facet();
  const int law = s.cohesive.facet_to_law[id];
  return {spoke,
          outline_of(s, facet),
          atomic_peek(s.cohesive.status[id].marks),
          s.cohesive.history_of(id, spoke.point()),
          s.cohesive.law_of(id, law < 0 ? 0 : law),
          law < 0};
}

/// Sets a point up with no traction, but for its law. False if it can carry none: on a notch, or once its faces have
/// parted for good. `jump` is b's displacement less a's.
template <bool kFreeFacesTouch, class X>
CLEAVE_HD bool place_point(const StepView<X>& s, const PointInputs& inputs, Vec2 jump, const Copy& a, const Copy& b,
                           CohesivePoint& point) {
  const Spoke spoke = inputs.spoke;
  const FacetId facet = spoke.facet();
  const FacetLaw& law = inputs.law;
  const FacetPose pose = pose_of(s, inputs.outline);
  const std::uint32_t own_marks = inputs.marks >> spoke.point();
  if (inputs.is_notch || (own_marks & CohesiveStatus::kReleased) != 0) return false;

  const bool failed = (own_marks & CohesiveStatus::kFailed) != 0;
  point.frame = pose.frame;
  point.jump = pose.frame.resolve(jump);
  const bool is_left = !kFreeFacesTouch && (own_marks & CohesiveStatus::kFree) != 0;
  if (failed && (is_left || pose.twisted || std::fabs(point.jump.shear) > 0.5 * pose.length)) {
    atomic_or(s.cohesive.status[facet].marks, CohesiveStatus::kReleased << spoke.point());
    s.cohesive.traction[s.cohesive.index(facet, spoke.point())] = 0;
    if (!s.cohesive.force.empty()) s.cohesive.force[s.cohesive.index(facet, spoke.point())] = {};
    if (s.cohesive.has_couples()) s.cohesive.couple[s.cohesive.index(facet, spoke.point())] = 0;
    return false;
  }
  point.traction = {0, 0};
  point.area = point_area(s, pose, spoke.point());
  point.compliance = s.clock.dt * s.clock.kick * point.area * (a.inverse_mass + b.inverse_mass);
  // Free faces are left to general contact. Were both to push, each would undo the other and create energy.
  point.contact_stiffness = is_left ? 0 : 1 / point.compliance;
  point.tolerance = kIterationTolerance * law.strength.normal;
  point.friction = s.cohesive.has_friction ? law.shared->friction : 0;
  point.spoke = spoke;
  point.marks = static_cast<std::uint16_t>(own_marks);
  point.law = static_cast<std::int8_t>(failed ? kNone : s.cohesive.is_all_linear ? kLinearKind : law.shared->kind);
  return true;
}

/// The same, with its law.
template <class X>
CLEAVE_HD bool prepare_point(const StepView<X>& s, const PointInputs& inputs, Vec2 jump, const Copy& a, const Copy& b,
                             CohesivePoint& point) {
  if (!place_point<false>(s, inputs, jump, a, b, point)) return false;
  // A turn of the facet makes faces that have slipped overlap. Pushing that out would create energy, so only as much
  // is pushed out as the iterations can have left. Free faces keep all of theirs, or the law would pull them into it.
  if (s.elements.finite && !point.is_free())
    point.jump.normal = larger(point.jump.normal, -point.compliance * point.tolerance);
  if (point.law != kNone) {
    CohesiveLaws::visit(point.law, [&](auto kind) {
      History history = inputs.history;
      const int softening = CohesiveStatus::softening_of(point.marks);
      if (softening != 0) kind.update_history(inputs.law, history, softening, point.jump, s.clock.dt);
      point.constants.set(kind.prepare_step(inputs.law, history, point.compliance));
    });
  }
  return true;
}

CLEAVE_HD FacetVector next_jump(const CohesivePoint& point, Vec2 relative_velocity, double dt) {
  const FacetVector rate = point.frame.resolve(relative_velocity);
  return {mul_add(dt, rate.normal, point.jump.normal), mul_add(dt, rate.shear, point.jump.shear)};
}

struct Correction {
  Vec2 force;    // to add to copy a, and take from copy b
  bool notable;  // above the point's tolerance
};

/// The next jump, were this point to carry nothing. `relative_velocity` is b's less a's.
CLEAVE_HD FacetVector free_jump(const CohesivePoint& point, Vec2 relative_velocity, double dt) {
  const FacetVector next = next_jump(point, relative_velocity, dt);
  return {mul_add(point.compliance, point.traction.normal, next.normal),
          mul_add(point.compliance, point.traction.shear, next.shear)};
}

/// Sets the traction from the law's secants, with contact and friction if the faces close.
CLEAVE_HD Correction update_traction(CohesivePoint& point, FacetVector free, const Secants& secants) {
  const FacetVector old = point.traction;
  FacetVector traction{(free.normal > 0 ? secants.normal : point.contact_stiffness) * free.normal,
                       secants.shear * free.shear};
  double friction_traction = 0;
  if (point.friction > 0 && free.normal < 0) {
    const double limit = -point.friction * traction.normal;
    friction_traction =
        larger(-limit, smaller(limit, (free.shear - point.jump.shear) * point.contact_stiffness - traction.shear));
    traction.shear += friction_traction;
  }
  const FacetVector change{traction.normal - old.normal, traction.shear - old.shear};

  point.traction = traction;
  point.friction_traction = friction_traction;
  point.softening = static_cast<std::uint8_t>(secants.softening);
  const bool normal_is_notable = std::fabs(change.normal) > point.tolerance;
  const bool shear_is_notable = std::fabs(change.shear) > point.tolerance;
  return {point.frame.compose({point.area * change.normal, point.area * change.shear}),
          normal_is_notable || shear_is_notable};
}

/// One Gauss-Seidel visit.
CLEAVE_HD Correction relax_point(CohesivePoint& point, Vec2 relative_velocity, double dt) {
  const FacetVector free = free_jump(point, relative_velocity, dt);
  Secants secants{};
  if (point.law != kNone) {
    secants = CohesiveLaws::visit(
        point.law, [&](auto law) { return law.secants(point.constants.get(law), free, point.compliance); });
  }
  return update_traction(point, free, secants);
}

/// The same, moving the two copies. True if the change was notable.
CLEAVE_HD bool relax_point(CohesivePoint& point, Copy& a, Copy& b, double dt) {
  const Correction correction = relax_point(point, b.velocity - a.velocity, dt);
  a.push(correction.force);
  b.push(-correction.force);
  return correction.notable;
}

/// What unloading would give back; call it after the iterations and before finish_point. A traction answers the next
/// jump, so a point that is closing already carries less than its law has at the present one, and unloads from there.
/// Like the kinetic energy, this product of two steps' values is negative where they have opposite signs.
template <class X>
CLEAVE_HD double recoverable_energy(const StepView<X>& s, const CohesivePoint& point) {
  if (point.law == kNone) return 0;
  const FacetLaw law = s.cohesive.law_of(point.spoke.facet());
  const History history = s.cohesive.history_of(point.spoke.facet(), point.spoke.point());
  const double by_law =
      CohesiveLaws::visit(point.law, [&](auto kind) { return kind.energy(law, history, point.jump).recoverable; });
  const double by_traction = 0.5 * mul_add(positive_part(point.traction.normal), positive_part(point.jump.normal),
                                           (point.traction.shear - point.friction_traction) * point.jump.shear);
  return point.area * smaller(by_law, by_traction);
}

/// The points of one facet lie at different sites. The thread whose mark completes it breaks it.
template <class X>
CLEAVE_HD void mark_point(const StepView<X>& s, Spoke spoke, std::uint32_t mark) {
  CohesiveStatus& status = s.cohesive.status[spoke.facet()];
  const std::uint32_t before = atomic_or(status.marks, mark << spoke.point());
  if (CohesiveStatus::is_broken(before, s.cohesive.points)) return;
  if (!CohesiveStatus::is_broken(before | mark << spoke.point(), s.cohesive.points)) return;
  status.broken_at = *s.clock.step + 1;
  s.cohesive.broken.push(spoke.facet());
}

/// Stores its traction for frames, general contact and couples.
template <class X>
CLEAVE_HD void record_traction(const StepView<X>& s, const CohesivePoint& point) {
  const FacetId facet = point.spoke.facet();
  const FacetVector traction = point.traction;
  if (s.clock.measuring) {
    s.cohesive.traction[s.cohesive.index(facet, point.spoke.point())] =
        static_cast<float>(norm({traction.normal, traction.shear}));
  }
  if (!s.cohesive.force.empty()) {
    s.cohesive.force[s.cohesive.index(facet, point.spoke.point())] = {
        point.frame, point.area * traction.normal, point.area * traction.shear, point.area * point.friction_traction};
  }
  if (s.cohesive.has_couples()) {
    s.cohesive.couple[s.cohesive.index(facet, point.spoke.point())] =
        point.area * (positive_part(traction.normal) * point.jump.shear -
                      (traction.shear - point.friction_traction) * point.jump.normal);
  }
}

/// Supports have overruled a point whose copies they both hold.
template <class X>
CLEAVE_HD void set_aside_if_held(const StepView<X>& s, const CohesivePoint& point, const Copy& a, const Copy& b) {
  if (a.held_fast() && b.held_fast() && (point.marks & CohesiveStatus::kSetAside) == 0)
    mark_point(s, point.spoke, CohesiveStatus::kSetAside);
}

/// Lets the law remember a jump that the point has reached.
template <class X>
CLEAVE_HD void advance_damage(const StepView<X>& s, const CohesivePoint& point, int softening, FacetVector jump) {
  const FacetId facet = point.spoke.facet();
  const FacetLaw law = s.cohesive.law_of(facet);
  History history = s.cohesive.history_of(facet, point.spoke.point());
  Spending spending{};
  const bool failed = CohesiveLaws::visit(point.law, [&](auto kind) {
    spending = kind.update_history(law, history, softening, jump, s.clock.dt);
    return kind.damage(law, history) >= 1;
  });
  s.cohesive.store(facet, point.spoke.point(), history);
  const double weight = facet_point_weight(s.mesh.order, point.spoke.point());
  const std::int32_t slip = slip_units(spending, law.strength, weight);
  if (slip != 0) atomic_add(s.cohesive.slip_energy[facet], slip);
  if (failed) mark_point(s, point.spoke, CohesiveStatus::kFailed);
}

/// After the iterations: returns the traction's power, and lets the law remember the jump that results.
template <class X>
CLEAVE_HD PointPower finish_point(const StepView<X>& s, const CohesivePoint& point, const Copy& a, const Copy& b) {
  PointPower power;
  const FacetVector traction = point.traction;
  const FacetVector old_rate = point.frame.resolve(b.old_velocity - a.old_velocity);
  const FacetVector rate = point.frame.resolve(b.velocity - a.velocity);
  power.contact.add(point.area * smaller(traction.normal, 0), old_rate.normal, rate.normal);
  power.cohesive.add(point.area * positive_part(traction.normal), old_rate.normal, rate.normal);
  power.cohesive.add(point.area * (traction.shear - point.friction_traction), old_rate.shear, rate.shear);
  if (point.friction > 0) power.friction.add(point.area * point.friction_traction, old_rate.shear, rate.shear);
  record_traction(s, point);
  if (point.law == kNone) return power;
  set_aside_if_held(s, point, a, b);
  // Contact may yet stop free faces, so their damage waits a step, for the jump that they have made. It may also part
  // them, but that damages nothing until the traction has worked against it.
  const int softening = point.is_free() ? CohesiveStatus::softening_of(point.marks) : point.softening;
  if (softening != point.softening) {
    const auto marks = [&](int flags) { return CohesiveStatus::marks_of_softening(flags) << point.spoke.point(); };
    atomic_clear(s.cohesive.status[point.spoke.facet()].marks, marks(softening));
    atomic_or(s.cohesive.status[point.spoke.facet()].marks, marks(point.softening));
  }
  if (softening == 0) return power;
  advance_damage(s, point, softening,
                 point.is_free() ? point.jump : next_jump(point, b.velocity - a.velocity, s.clock.dt));
  return power;
}

}  // namespace cleave::dynamics
