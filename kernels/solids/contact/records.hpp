#pragma once

#include "kernels/solids/contact/hull.hpp"
#include "kernels/solids/contact/names.hpp"

// The plain items of a solid's general contact. docs/contact.md has the method and its words.
namespace cleave::solids {

/// Faces that go free take a search, so they do so only in every so many steps.
inline constexpr int kStepsBetweenFreeings = 4;

/// Which of its element's nodes is a corner of a cell. A cell's free sides have the numbers that its element gives
/// them.
CLEAVE_HD constexpr int cell_node(int order, int part, int corner) {
  if (order == 1) return corner;
  if (part < kCorners) return edge_node(part, corner);
  const int side = part - kCorners;
  if (corner == side) return edge_node(side, (side + 1) % kCorners);
  const int third = side > 0 && corner > 0 ? 0 : side != 1 && corner != 1 ? 1 : 2;
  return edge_node(third, 6 - side - corner - third);
}

/// A bit for each side of its element on which a cell lies.
CLEAVE_HD constexpr unsigned outer_sides(int order, int part) {
  if (order == 1) return 15;
  return part < kCorners ? 15U & ~(1U << part) : 1U << (part - kCorners);
}

/// An element has a bit for each side that is free, and so many bits up for each of those that is on an open notch.
inline constexpr int kSlitShift = kSides;

/// A straight tetrahedron of nodes, with a free side.
struct Cell {
  std::array<Vec3, kCorners> searched_at;  // its corners when the pairs were listed
  std::array<SiteId, kCorners> sites;
  std::int32_t id;
  float size;                // its element's shortest edge
  std::uint8_t free, slits;  // a bit for each side
  std::uint8_t joints;       // a bit for each corner whose site has no free facet within the body
};

/// A cell where it would be in the next step, at its last velocity.
struct MovingCell {
  Hull hull;
  Vec3 velocity;
  double spread;  // how far that of any corner is from it
};

/// Places among the cells, the lower first.
struct alignas(8) CellPair {
  std::int32_t first, second;
};

/// A node that some constraint has.
struct alignas(8) TouchedNode {
  NodeId node;
  SiteId site;
};

/// What contacts do to such a node. Sums are integers, so that their order does not matter.
struct Mover {
  std::int64_t gain[3];  // of velocity, were it free, in Scales::quantum
  double inverse_mass;
  std::int32_t crowd;    // the sum of its weights in the constraints that push, in contact::kCrowdUnit
  std::uint8_t held;     // a bit for each component that a support prescribes
  std::uint8_t stirred;  // the iteration that follows its last notable change
};

/// u(n) and v(n - 1/2) of such a node, which its site overwrites.
struct NodeMotion {
  Vec3 displacement, velocity;
};

/// A place where two cells, or a node and an obstacle or a stop, may touch within this step.
struct Constraint {
  static constexpr int kMostMovers = 6;
  enum class Status : std::uint8_t { kIdle, kJoining, kPushing, kVoid };

  /// Nodes, until the iterations start. Any that it lacks are 0 and have no weight, so a GPU can read all at once.
  std::array<std::int32_t, kMostMovers> movers;
  std::array<double, kMostMovers> weights;  // those that it pushes along the normal add up to 1, and the rest to -1
  Vec3 normal;
  double gap, friction;
  LastForce force;  // which starts as the last step's
  Vec3 slack;       // before contact, its velocity less the least along the normal that is allowed
  Vec3 change;      // of the force, which its movers have yet to get
  float size;
  Status status;

  [[nodiscard]] CLEAVE_HD int mover_count() const {
    return is_on_obstacle(force.name) ? 1 : is_on_stop(force.name) ? 2 : kMostMovers;
  }
  [[nodiscard]] CLEAVE_HD Vec3 whole_force() const { return mul_add(force.push, normal, force.drag); }
  [[nodiscard]] CLEAVE_HD Vec3 sliding_part(Vec3 vector) const { return mul_add(-dot(vector, normal), normal, vector); }

  /// The difference between its two sides of `value_of(mover)`.
  template <class ValueOf>
  [[nodiscard]] CLEAVE_HD Vec3 relative(const ValueOf& value_of) const {
    Vec3 sum{0, 0, 0};
    CLEAVE_UNROLL
    for (int k = 0; k < kMostMovers; ++k) sum = mul_add(weights[k], value_of(movers[k]), sum);
    return sum;
  }
};

/// What an iteration has changed at a constraint.
enum class ForceNews : std::uint8_t { kNone, kSlight, kNotable };

/// Counts include what had no room, so that the host can make room and look again.
struct ContactCounters {
  std::uint32_t is_stale;  // the pairs are
  std::int32_t free_facets;
  std::int32_t cells, pairs, close_pairs, constraints, movers;
  std::uint32_t levels;        // of the grid that hold any cell, a bit each
  std::int32_t closing_speed;  // the highest, over Scales::speed, as the bits of a float
  std::int32_t last_stir;      // see Mover::stirred
};

}  // namespace cleave::solids
