#pragma once

#include <array>

#include "kernels/dynamics/problem.hpp"
#include "kernels/elements/cohesive_facet.hpp"
#include "kernels/materials/half_step.hpp"
#include "topology/incidence.hpp"

// The plain items of the solver's arrays.
namespace cleave::dynamics {

/// Flags of a site. One with none is *plain*: a single free node.
enum SiteKind : std::uint8_t {
  kPlainSite = 0,
  kSplitSite = 1,   // it has copies, or takes a couple
  kDrivenSite = 2,  // it is on the fixed list of DrivenSites
};

/// A bit for each element around a split site that a tile owns: whether a fan ends with it.
using FanEnds = std::uint16_t;

/// A site with supports or loads, or on the boundary where there are obstacles, or owned by no tile.
struct DrivenSite {
  SiteId site;
  std::int32_t first_action;  // its actions end where the next one's begin
};

/// A support or a load on one incidence of a site. A site's loads come first, then its supports, then its dashpots.
struct Action {
  enum Kind : std::uint8_t { kForce, kPressure, kVelocity, kDisplacement, kDashpot };

  Vec2 vector;    // a force; for a pressure, its side from start to end
  double amount;  // a support's value; a pressure times the thickness and the point's weight; a dashpot's index
  std::int32_t boundary;
  Slot slot;
  Kind kind;
  std::uint8_t part;  // a support's component; for a pressure, 3 x side + point

  [[nodiscard]] CLEAVE_HD bool is_load() const { return kind < kVelocity; }
  [[nodiscard]] CLEAVE_HD bool is_support() const { return kind == kVelocity || kind == kDisplacement; }
};

/// What a dashpot carries from step to step.
struct DashpotState {
  Vec2 held;                  // the force of the ground beyond, as it was at the start
  double absorbed, external;  // the work so far against the dashpot, and of that force
};

struct PlacedDashpot {
  Symmetric2<double> resistance;
  DashpotState state;
  std::int32_t boundary;
  // Of this step:
  NodeId node;
  Vec2 drag, old_velocity;
};

/// The work so far at one site of the forces in added_forces.hpp.
struct AddedWork {
  double local_damping, pressure;
};

/// A facet that a boundary's pressure has entered.
struct WetFacet {
  FacetId facet;
  std::int32_t source;  // its place in Problem::crack_pressures
};

/// A boundary's or an obstacle's amplitude in step n.
struct DriveSample {
  double now, half, next;  // at n, n + 1/2 and n + 1
  bool active;
};

template <class Vector>
struct BasicObstacleShape {
  Vector point, normal, velocity;  // as in Obstacle
  double radius, mass, friction;
  bool is_wall;
};
using ObstacleShape = BasicObstacleShape<Vec2>;

template <class Vector>
struct BasicObstacleMotion {
  Vector shift;
  Vector last_velocity;  // with which it moved in the last step
  // With a mass only:
  Vector velocity;  // v(n - 1/2), with every impulse so far
  Vector force;     // on the body, in the last step
};
using ObstacleMotion = BasicObstacleMotion<Vec2>;

/// The work done at one site so far. All but `external` count against the motion.
struct SiteWork {
  Vec2 common;  // cohesive, then contact
  Vec2 rare;    // friction, then external. Without friction and obstacles, only driven sites have these
};

/// What a measured step sums over elements, cohesive elements and sites, in this order, and then the boundaries'
/// forces.
enum LedgerSum {
  kStrainSum,
  kPlasticSum,
  kViscousSum,
  kThermalSum,
  kFractureSum,
  kAbsorbedSum,
  kLocalDampingSum,
  kAddedExternalSum,  // of pressure in cracks, and of what absorbing edges hold
  kKineticSum,
  kGravitySum,  // m g . u
  kDampingSum,
  kCohesiveWorkSum,
  kContactSum,
  kFrictionSum,
  kExternalSum,
  kRecoverableSum,
  kLedgerSums,
};

/// Whether a sum is work that adds up over the steps, and not a function of the state.
CLEAVE_HD bool is_work(int sum) {
  return sum != kStrainSum && sum != kKineticSum && sum != kGravitySum && sum != kFractureSum && sum != kRecoverableSum;
}

/// One site's share of the sums from kKineticSum on.
template <class Real = double>
using SiteTerms = std::array<Real, kLedgerSums - kKineticSum>;

/// How often an iteration has run, and how often it stopped at its cap.
struct Convergence {
  std::int64_t solves = 0, unconverged = 0;

  [[nodiscard]] double unconverged_share() const {
    return solves == 0 ? 0 : static_cast<double>(unconverged) / static_cast<double>(solves);
  }
};

/// By where the ledger books their work.
template <class Vector>
struct CrackForces {
  Vector cohesive, contact, friction;
};

/// Those on a node in this step. They enter only the ledger, so floats suffice.
using NodeCrackForces = CrackForces<RoughVec2>;

struct ObstacleReading {
  Vec3 force;  // on the body
  Vec3 shift, velocity;
};

struct ProbeValues {
  Vec3 displacement, velocity;
  double xx, yy, zz, xy, yz, xz;
};

/// How many measurements can wait on the device, and for how many steps it holds amplitudes.
inline constexpr int kWaitingRows = 256;
inline constexpr Step kDriveWindow = 1024;

/// Snapshots are staged in the list of flagged elements, which therefore has room for at least this many ids.
inline constexpr std::int32_t kLeastStagedIds = 1024;

/// A site with more elements than this takes its working space from an array and not from the stack.
inline constexpr int kStackValence = 8;

struct WideSite {
  SiteId site;
  std::int32_t first_place;  // in those arrays
};

}  // namespace cleave::dynamics
