#pragma once

#include "kernels/dynamics/step/obstacle_motion.hpp"
#include "kernels/solids/step/plain_sites.hpp"

// A node while its site solves for the forces on it, and the supports and obstacles that act on it alone.

namespace cleave::solids {

struct Motion {
  Vec3 velocity;
  double mobility;  // the velocity that a unit force gives it
};

struct Copy : Motion {
  Vec3 old_velocity;
  Vec3 reaction;          // of its supports, so far
  std::uint16_t held;     // a bit for each component that a support prescribes
  std::uint16_t touches;  // how many obstacles are near
  NodeId node;            // kNone at a slot that leads no fan

  static constexpr std::uint16_t kHeldFast = 7;

  /// Without the held components.
  [[nodiscard]] CLEAVE_HD Vec3 free_part(Vec3 vector) const {
    return {(held & 1) != 0 ? 0 : vector.x, (held & 2) != 0 ? 0 : vector.y, (held & 4) != 0 ? 0 : vector.z};
  }

  CLEAVE_HD void push(Vec3 force) {
    if (held != 0) {
      reaction -= force - free_part(force);
      force = free_part(force);
    }
    velocity = mul_add(mobility, force, velocity);
  }
};

/// The dashpot resists the mean of the two half steps' velocities, so it is stable however strong it is. The first step
/// is half of one, and there it takes the velocity at the end.
CLEAVE_HD void apply_dashpot(PlacedDashpot& dashpot, bool is_first_step, Copy& copy) {
  copy.push(dashpot.held);
  const double share = is_first_step ? 1 : 0.5;
  const Mat3 resistance = dashpot.resistance.matrix();
  const Vec3 gives = share * copy.mobility * copy.free_part({1, 1, 1});
  const Mat3 system = Mat3{gives.x * resistance.x, gives.y * resistance.y, gives.z * resistance.z}.plus_identity();
  const Vec3 unresisted = mul_add(share, copy.velocity, (1 - share) * copy.old_velocity);
  dashpot.drag = -1 / system.determinant() * (system.cofactors().transposed() * (resistance * unresisted));
  dashpot.node = copy.node;
  dashpot.old_velocity = copy.old_velocity;
  copy.push(dashpot.drag);
}

/// Before the iterations. Of several supports on one component, the first holds it.
template <class X>
CLEAVE_HD void apply_restraint(const StepView<X>& s, const Restraint& restraint, const DriveSample& sample,
                               Copy& copy) {
  if (restraint.kind == Restraint::kDashpot) {
    apply_dashpot(s.drives.dashpots[static_cast<std::int32_t>(restraint.amount)], s.clock.first, copy);
    return;
  }
  const int axis = restraint.component;
  if ((copy.held >> axis & 1) != 0) return;
  const double velocity = restraint.kind == Restraint::kVelocity
                              ? restraint.amount * sample.half
                              : (restraint.amount * sample.next - s.nodes.displacement[copy.node][axis]) / s.clock.dt;
  copy.held |= 1 << axis;
  copy.reaction[axis] = (velocity - copy.velocity[axis]) / copy.mobility;
  copy.velocity[axis] = velocity;
}

/// After the iterations. A reaction includes the copy's inertia.
template <class X>
CLEAVE_HD void book_restraint(const StepView<X>& s, const Restraint& restraint, Copy& copy, Power& external) {
  const int axis = restraint.component;
  if (restraint.kind == Restraint::kDashpot || (copy.held >> axis & 1) == 0) return;
  copy.held &= ~(1 << axis);  // so that no second support claims it
  external.add(copy.reaction[axis], copy.old_velocity[axis], copy.velocity[axis]);
  if (s.clock.measuring) s.drives.boundary_force[3 * restraint.boundary + axis].add(copy.reaction[axis]);
}

/// A copy gets just the force that keeps it from entering an obstacle within this step.
struct Touch {
  Vec3 normal;
  double clearance;  // the speed at which it may approach
  double push;
  Vec3 drag;
  std::int64_t obstacle;
};

/// Enough for the corner of a box.
using Touches = std::array<Touch, 3>;

/// Lists a copy's nearest obstacles. One that is already inside, as a new crack face can be, is stopped and not thrown
/// out, which would create energy.
template <class X>
CLEAVE_HD void find_touches(const StepView<X>& s, Vec3 position, Copy& copy, Touches& touches) {
  const auto slack = [&](const Touch& touch) { return dot(copy.velocity, touch.normal) + touch.clearance; };
  CLEAVE_NO_UNROLL
  for (int obstacle = 0; obstacle < s.drives.obstacle_count; ++obstacle) {
    if (!dynamics::may_meet(s, obstacle, position, copy.old_velocity)) continue;
    const auto [normal, gap] = dynamics::locate(s, obstacle, position);
    const Touch touch{normal,
                      positive_part(gap) / s.clock.dt - dot(dynamics::obstacle_velocity(s, obstacle), normal),
                      0,
                      {0, 0, 0},
                      obstacle};
    if (copy.touches < touches.size()) {
      touches[copy.touches++] = touch;
      continue;
    }
    const int farther = slack(touches[0]) > slack(touches[1]) ? 0 : 1;
    Touch& farthest = touches[slack(touches[farther]) > slack(touches[2]) ? farther : 2];
    if (slack(touch) < slack(farthest)) farthest = touch;
  }
}

/// No longer than `limit`.
template <class Real>
CLEAVE_HD VectorOf<Real> limited_to(VectorOf<Real> vector, Real limit) {
  const Real squared = dot(vector, vector);
  const MaskOf<Real> is_longer = squared > limit * limit;
  return any_lane(is_longer) ? choose(is_longer, limit / square_root(squared) * vector, vector) : vector;
}

/// One Gauss-Seidel visit, with Coulomb friction. True if the force changed noticeably.
template <class X>
CLEAVE_HD bool relax_touch(const StepView<X>& s, Touch& touch, Copy& copy) {
  constexpr double kTolerance = 1e-3;
  const double slack = dot(copy.velocity, touch.normal) + touch.clearance;
  if (slack >= 0 && touch.push == 0) return false;
  // A copy that its supports keep from moving along the normal belongs to them.
  const double free_share = dot(copy.free_part(touch.normal), touch.normal);
  if (free_share <= 1e-12) return false;

  const double push = positive_part(touch.push - slack / (free_share * copy.mobility));
  Vec3 change = (push - touch.push) * touch.normal;
  copy.push(change);
  touch.push = push;
  if (const double friction = s.drives.obstacles[touch.obstacle].friction; friction > 0) {
    const Vec3 sliding = copy.velocity - dynamics::obstacle_velocity(s, static_cast<int>(touch.obstacle));
    const Vec3 drag =
        limited_to(mul_add(-1 / copy.mobility, CrackPose{touch.normal}.along(sliding), touch.drag), friction * push);
    copy.push(drag - touch.drag);
    change += drag - touch.drag;
    touch.drag = drag;
  }
  return dot(change, change) > kTolerance * kTolerance * push * push;
}

/// The obstacle does external work through its own motion; what the copy's motion relative to it takes is lost.
template <class X>
CLEAVE_HD void book_touch(const StepView<X>& s, const Touch& touch, const Copy& copy, dynamics::SitePower& power) {
  if (touch.push == 0) return;
  const auto obstacle = static_cast<int>(touch.obstacle);
  const Vec3 velocity = dynamics::obstacle_velocity(s, obstacle),
             old_velocity = s.drives.obstacle_motion[obstacle].last_velocity;
  const Vec3 push = touch.push * touch.normal;
  power.external.add(push + touch.drag, old_velocity, velocity);
  power.contact.add(push, old_velocity - copy.old_velocity, velocity - copy.velocity);
  power.friction.add(touch.drag, old_velocity - copy.old_velocity, velocity - copy.velocity);
  if (s.clock.measuring || s.drives.obstacles[obstacle].mass > 0)
    dynamics::add_vector(s.drives.obstacle_force, obstacle, push + touch.drag);
  if (s.notes.node_to_mover.empty() || s.notes.node_to_mover[copy.node] == 0) return;
  ObstacleShare& hardest = s.notes.obstacles[s.notes.node_to_mover[copy.node] - 1];
  if (touch.push > hardest.push) hardest = {touch.push, touch.drag, obstacle};
}

}  // namespace cleave::solids
