#pragma once

#include "kernels/dynamics/step/records.hpp"
#include "kernels/materials/cohesive_laws.hpp"
#include "kernels/math/ring_system.hpp"

// What one site's update keeps while it iterates.
namespace cleave::dynamics {

struct Copy {
  Vec2 velocity;      // v(n + 1/2), as far as it is known
  Vec2 mobility;      // velocity gained from a unit force in this step; 0 in a held component
  Vec2 old_velocity;  // v(n - 1/2)
  Vec2 force;         // all but the supports'; kept up only at a driven site
  double inverse_mass;
  NodeId node;  // kNone for a slot that leads no fan
  /// For finding its points: a bit for each phase that one has taken, and later its link in RingNewton.
  std::int32_t mark;

  CLEAVE_HD void push(Vec2 by) {
    velocity = {mul_add(mobility.x, by.x, velocity.x), mul_add(mobility.y, by.y, velocity.y)};
  }
  [[nodiscard]] CLEAVE_HD bool held_fast() const { return mobility.x == 0 && mobility.y == 0; }
};

/// A pair of copies across a cohesive element.
struct CohesivePoint {
  FacetFrame frame;
  FacetVector jump;      // at step n
  FacetVector traction;  // on copy a
  double compliance, contact_stiffness;
  double area, tolerance;
  double friction, friction_traction;
  CohesiveLaws::AnyStepConstants constants;
  Spoke spoke;
  Slot a, b;
  std::uint16_t marks;  // of its facet, shifted down to this point
  std::int8_t law;      // its kind, or kNone once it has failed
  std::uint8_t softening;
  std::uint8_t phase;
  Slot to_visit;  // the k-th point holds the place of the k-th to be visited

  /// General contact has taken its faces over.
  [[nodiscard]] CLEAVE_HD bool is_free() const { return (marks & CohesiveStatus::kFree) != 0; }
};

/// The same in the conserving step. Its `constants` are those of the middle_compliance.
struct ConservingPoint : CohesivePoint {
  FacetLaw facet_law;
  History history;
  HalfStepLoad load;
  FacetVector give;           // at rest
  FacetVector old_change;     // of its jump, in the last step
  HalfStepResponse response;  // to `load`
  FacetVector last_give;      // of that response
  /// Points that fail within a step or so can trade places for ever. This ends that, and can only lose energy.
  bool may_only_stiffen;
  FacetVector first_traction;  // of Newton's method
  RingRow row;
};

/// An iteration visits a site's points phase by phase. Points of one phase share no copy, so a GPU visits them at once.
/// In facet order, each takes the first phase that both its copies have free; a fan has two ends, so three phases are
/// enough.
inline constexpr int kPhases = 3;
CLEAVE_HD int first_free_phase(unsigned taken) { return (taken & 1) == 0 ? 0 : 1 + static_cast<int>(taken >> 1 & 1); }

/// A copy that may touch an obstacle.
struct ObstacleContact {
  Vec2 normal;        // toward the body
  double clearance;   // it stays clear while v . normal + clearance >= 0
  double slide;       // the obstacle's velocity along turn_right(normal)
  double push, drag;  // the force on the copy, along those two
  std::int32_t obstacle;
  Slot copy;
};

/// Two constraints fix a point in the plane, so a copy heeds its two nearest obstacles.
inline constexpr int kContactsPerCopy = 2;

}  // namespace cleave::dynamics
