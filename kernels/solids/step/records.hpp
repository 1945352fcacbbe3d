#pragma once

#include "kernels/dynamics/step/central_differences.hpp"
#include "kernels/dynamics/step/power.hpp"
#include "kernels/dynamics/step/records.hpp"
#include "kernels/elements/cohesive_triangle.hpp"

// The plain items of a solid's arrays.

namespace cleave::solids {

using dynamics::DriveSample;
using dynamics::LedgerSum;
using dynamics::Power;
using Clock = dynamics::BasicClock<Vec3>;
using ObstacleShape = dynamics::BasicObstacleShape<Vec3>;
using ObstacleMotion = dynamics::BasicObstacleMotion<Vec3>;

struct alignas(16) CornerSites {
  std::array<SiteId, kCorners> of;
};

/// A support or a dashpot on one incidence of a site. A site's supports come first, in the order of the case.
struct Restraint {
  enum Kind : std::uint8_t { kVelocity, kDisplacement, kDashpot };

  double amount;  // a support's value, or a dashpot's index
  std::int32_t boundary;
  Slot slot;
  Kind kind;
  std::uint8_t component;
};

struct PlacedDashpot {
  Symmetric3 resistance;
  Vec3 held;  // the force of the ground beyond, as it was at the start
  std::int32_t boundary;
  // Of this step:
  NodeId node;
  Vec3 drag, old_velocity;
};

struct Load {
  Vec3 force;
  double pressure;  // which follows a side, in finite kinematics
  std::int32_t boundary;
  std::int16_t side, point;
};

/// An incidence with loads.
struct LoadedNode {
  std::int32_t incidence;
  std::int32_t first_load, end_load;
  Vec3 force;  // of this step
};

/// Two parts of the traction that a cohesive point put on the copy of face 0 in this step. They only share out work
/// among the ledger's terms, so floats will do.
struct PointShares {
  std::array<float, 3> by_law, friction;

  static CLEAVE_HD std::array<float, 3> pack(Vec3 part) {
    return {static_cast<float>(part.x), static_cast<float>(part.y), static_cast<float>(part.z)};
  }
  static CLEAVE_HD Vec3 unpack(const std::array<float, 3>& part) { return {part[0], part[1], part[2]}; }
};

/// The force on a node of the obstacle that pushed it hardest in this step.
struct ObstacleShare {
  double push;
  Vec3 drag;
  std::int64_t obstacle;
};

/// The work done at one site so far. All but `external` count against the motion.
struct SiteWork {
  double cohesive, contact, friction, external, damping;
};

/// Sites that are split or driven are listed by their valence, since a GPU gives each size of site its own team.
inline constexpr int kSiteSizes = 4;

CLEAVE_HD constexpr int site_size(int valence) { return valence <= 8 ? 0 : valence <= 28 ? 1 : valence <= 64 ? 2 : 3; }

/// The most that any site of one size has.
struct SiteExtent {
  int valence = 0, spokes = 0;
  std::int32_t count = 0;  // of those sites
};

/// Sites that stop at their cap of iterations are counted in several places, so that threads seldom meet at one.
inline constexpr int kTallies = 64;

struct Counters {
  Step step;
  std::int32_t rows, flagged, stale, inserted, broken;
  std::int32_t split, split_before;  // how many sites are, and were as this step began
  std::array<std::int32_t, kSiteSizes> listed;
  std::array<std::int32_t, kSiteSizes> dealt;  // of those, to a GPU's warps in this step
  std::int64_t solves;
  std::array<std::int64_t, kTallies> unconverged;
};

/// The forces of step n work through two half steps, and row n of the ledger has only the first. Launches that sum such
/// work put each LedgerSum's two halves side by side.
CLEAVE_HD constexpr int half_of(int sum, bool moved) { return 2 * sum + (moved ? 1 : 0); }

CLEAVE_HD double half_step_work(const Clock& clock, bool moved, double power) {
  return clock.first && !moved ? 0 : 0.5 * clock.dt * power;
}

}  // namespace cleave::solids
