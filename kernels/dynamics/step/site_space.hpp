#pragma once

#include "kernels/dynamics/step/power.hpp"
#include "kernels/dynamics/step/records.hpp"
#include "kernels/materials/cohesive_laws.hpp"
#include "kernels/math/ring_system.hpp"

// What a site's update keeps while it iterates. Where `Real` has several lanes, each holds another site.
namespace cleave::dynamics {

template <class Real>
struct Copy {
  Vector2<Real> velocity;      // v(n + 1/2); without the cohesive forces, until those are known
  Vector2<Real> mobility;      // velocity gained from a unit force in this step; 0 in a held component
  Vector2<Real> old_velocity;  // v(n - 1/2)
  Vector2<Real> displacement;
  Vector2<Real> force;  // all but the supports'; kept up only in a ring that may have any
  Real inverse_mass;
  PerLane<NodeId, Real> node;

  [[nodiscard]] CLEAVE_HD Vector2<Real> pushed(Vector2<Real> by) const {
    return {mul_add(mobility.x, by.x, velocity.x), mul_add(mobility.y, by.y, velocity.y)};
  }
  CLEAVE_HD void push(Vector2<Real> by) { velocity = pushed(by); }
};

/// Which cohesive point lies in a lane, and what only its law reads.
struct PointLabel {
  Spoke spoke;
  std::uint16_t marks;  // of its facet, shifted down to this point
  std::int8_t law;      // its kind
  std::uint8_t softening;
};

/// Two copies across a cohesive element. Its frame is the facet's, turned if need be so that the normal leaves the
/// first.
template <class RealKind>
struct CohesivePoint {
  using Real = RealKind;

  BasicFrame<Real> frame;
  FacetComponents<Real> jump;      // at step n
  FacetComponents<Real> traction;  // on the first copy
  Spring<Real> spring;
  FacetComponents<Real> free;    // the next jump, were it to carry nothing, as of its last visit
  FacetComponents<Real> secant;  // its law's, as of the last iteration
  Real compliance, contact_stiffness;
  Real area, tolerance;
  Real friction, friction_traction;
  Real recoverable;      // per area, by its law
  MaskOf<Real> carries;  // not on a notch or the boundary, or once its faces have parted for good
  MaskOf<Real> has_law;  // it carries, and has not failed
  MaskOf<Real> is_free;  // general contact has taken its faces over
  MaskOf<Real> softens;  // maybe, as its label says
  PerLane<PointLabel, Real> labels;
};

/// The same in the conserving step. Its `spring` is that of the middle_compliance.
struct ConservingPoint : CohesivePoint<double> {
  FacetLaw facet_law;
  History history;
  HalfStepLoad load;
  FacetVector give;        // at rest
  FacetVector old_change;  // of its jump, in the last step
  LawResponse last;        // to `load`
  /// Points that fail within a step or so can trade places for ever. This ends that, and can only lose energy.
  bool may_only_stiffen;
};

/// A copy that may touch an obstacle.
struct ObstacleContact {
  Vec2 normal;        // toward the body
  double clearance;   // it stays clear while v . normal + clearance >= 0
  double slide;       // the obstacle's velocity along turn_right(normal)
  double push, drag;  // the force on the copy, along those two
  std::int32_t obstacle;
};

/// Two constraints fix a point in the plane, so a copy heeds its two nearest obstacles.
using CopyContacts = std::array<ObstacleContact, 2>;

/// Where a link lies in the mesh.
struct LinkPlace {
  Spoke spoke;            // at which its fan ends
  std::int32_t faces[2];  // the site's incidences on that facet
  Slot leader;
  bool has_point;  // the next link's fan lies beyond that spoke
};

/// A site is a *ring* of these, one for each fan, in their order around it. A link has its fan's copy, and the point
/// that joins it to the next. Where a ring is open, as on the boundary, that point carries nothing.
template <class Point>
struct Link {
  using Real = Point::Real;

  PerLane<LinkPlace, Real> places;
  Copy<Real> copy;
  Point point;
  FacetComponents<Real> trial;  // the point's traction, before its iteration has ended
  Vector2<Real> force;          // of the point on this copy; the next takes the opposite

  // Only for sites that have loads or supports, or are near an obstacle, which never share a vector:
  Vec2 held;  // the mobility that supports take from the point's two copies
  int contacts;
  PointPower<double> of_obstacles;
  Power external;
};

/// How many points a kind of ring has.
enum class Points { kNone, kOne, kAny };

/// With room for what few links need.
template <class Point>
struct StoredLink : Link<Point> {
  RingRow<typename Point::Real> row;
  CopyContacts obstacles;
  Slot link_of_slot;  // the k-th holds that of the fan which slot k leads
};

}  // namespace cleave::dynamics
