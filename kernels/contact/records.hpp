#pragma once

#include <vector>

#include "kernels/contact/grid.hpp"
#include "kernels/dynamics/step/records.hpp"
#include "kernels/math/lanes.hpp"

// The plain items of general contact. docs/contact.md has the method and its words. Those that every step writes fill
// their padding, or a GPU would first have to read it.
namespace cleave::contact {

/// A cut facet's faces go free once they have moved this share of its length against each other. Until then its
/// cohesive points hold them node to node, and contact treats it as whole.
inline constexpr double kFreeingJump = 5e-3;
/// Faces that go free take a search, so they wait for a step that is a multiple of this...
inline constexpr int kStepsBetweenFreeings = 8;
/// ...unless they are about to slip, close or be struck by this share, which would push a corner into its neighbors.
inline constexpr double kUrgentJump = 2.5e-3;

// These are shares of a face's size.
inline constexpr double kInset = 0.005;           // of a vertex's disc
inline constexpr double kMostInset = 8 * kInset;  // of any disc, as a share of the mesh's short_edge
inline constexpr double kDeepest = 0.1;  // a node that lies deeper behind a face is taken to be on its far side
/// So much of an overlap is left alone. Mending the iterations' slightest errors would feed them, in a body at rest.
inline constexpr double kUnmended = 1e-4;

/// In the conserving step a crack's faces sink in this far before contact or a stop acts. So those that lie opposite
/// are left to their cohesive points, which let them rebound, and most points fail before contact moves their nodes.
inline constexpr double kConservingPlay = 0.02;

/// To mend an overlap, a constraint pushes harder by at most this share.
inline constexpr double kMending = 0.25;

enum class FaceKind : std::uint8_t {
  kBoundary,
  kClosedNotch,
  kCrack,
  kSlit,   // of an open notch: it touches all but other slits
  kInert,  // it only completes the outline, where a rank's part ends or contact is for closed notches alone
};

/// A coefficient of friction as the leading bits of a float, which give it to two millionths. They rise with it.
inline constexpr int kFrictionBits = 26;
CLEAVE_HD std::uint32_t friction_bits(double friction) {
  constexpr int kDropped = 31 - kFrictionBits;
  return (bits_as<std::uint32_t>(rough(std::fabs(friction))) + (1U << (kDropped - 1))) >> kDropped;
}
CLEAVE_HD float friction_of(std::uint32_t bits) { return bits_as<float>(bits << (31 - kFrictionBits)); }

/// A side of an element that lies on the outline, with the body on its left. It has a *point* for each node, from its
/// start to its end, and a straight *segment* from each point to the next. A point that starts one is a *vertex*.
struct alignas(16) Face {
  std::int32_t side;        // 3 x element + side
  float size;               // its element's shortest edge
  std::int32_t first_pair;  // the listed pairs before this one are out of date, as far as they have it in them
  std::uint32_t friction : kFrictionBits;  // of its law or notch
  FaceKind kind : 3;
  std::uint32_t driven : 3;  // a bit for each point whose site has a support or a load
};

/// A face's, along the outline.
struct alignas(8) Neighbors {
  std::int32_t next, previous;
};

struct PointNode {
  std::uint32_t id : 31;
  std::uint32_t is_driven : 1;
};

/// For a side on the boundary that is supported at both ends, the undeformed box of all that join up with it.
struct Pad {
  std::int32_t side;
  Vec2 center, half;
};

/// The leading bits of what rounding a double to a float has taken. The bits of doubles rise with their size.
inline constexpr int kRemainderBits = 15, kRemainderShift = 29 - kRemainderBits;
CLEAVE_HD std::int32_t remainder_of(double exact, double rounded) {
  constexpr std::int64_t kMost = (1 << (kRemainderBits - 1)) - 1;
  const std::int64_t steps = (bits_as<std::int64_t>(exact) - bits_as<std::int64_t>(rounded)) >> kRemainderShift;
  return static_cast<std::int32_t>(steps < -kMost ? -kMost : steps > kMost ? kMost : steps);
}
CLEAVE_HD double with_remainder(double rounded, std::int32_t remainder) {
  return bits_as<double>(bits_as<std::int64_t>(rounded) + remainder * (std::int64_t{1} << kRemainderShift));
}

/// What contacts do to a point's node. Sums are integers, so that their order does not matter.
struct alignas(32) Mover {
  std::int64_t gain[2];  // of velocity, were it free, in Scales::quantum
  double inverse_mass;
  std::int32_t crowd;      // the sum of its weights in the contacts that push, in kCrowdUnit
  std::uint32_t held : 2;  // a bit for each component that a support holds
  /// Of its old velocity. With these the ledger closes to round-off.
  std::int32_t remainder_x : kRemainderBits, remainder_y : kRemainderBits;

  [[nodiscard]] CLEAVE_HD Vec2 refined(Vec2 old_velocity) const {
    return {with_remainder(old_velocity.x, remainder_x), with_remainder(old_velocity.y, remainder_y)};
  }
  /// A bit for each component that is not held.
  [[nodiscard]] CLEAVE_HD unsigned freedom() const { return 3U - held; }
};
inline constexpr double kCrowdUnit = 0x1p-16;

/// A circle within the body that touches both segments at a vertex. It gives coincident corners a normal. It is so
/// small that floats place it to a billionth of an edge.
template <class Real>
struct alignas(4 * sizeof(Real)) BasicDisc {
  Vector2<Real> tangent;  // of the segment that starts here
  Vector2<Real> inset;    // from the vertex to its center, along the bisector

  /// By more than rounding, which could else make both segments leave a vertex to each other.
  [[nodiscard]] CLEAVE_HD MaskOf<Real> is_convex() const { return lean() > 1e-5F * radius(); }
  /// Whether the outline turns by only a few degrees.
  [[nodiscard]] CLEAVE_HD MaskOf<Real> is_smooth() const { return lean() * lean() < 0.005F * dot(inset, inset); }
  /// Of the segment that ends here, which is the other's mirror image.
  [[nodiscard]] CLEAVE_HD Vector2<Real> tangent_before() const {
    return mul_add(Real(-2) * lean() / dot(inset, inset), inset, tangent);
  }
  [[nodiscard]] CLEAVE_HD Real radius() const { return positive_part(dot(inset, turn_left(tangent))); }
  /// What it adds to its vertex's gap from a side with this normal.
  [[nodiscard]] CLEAVE_HD Real clearance(Vector2<Real> normal) const { return dot(inset, normal) - radius(); }

 private:
  [[nodiscard]] CLEAVE_HD Real lean() const { return dot(inset, tangent); }
};
using Disc = BasicDisc<float>;

/// Where a point lies at step n. The end of a face has the disc of the vertex that follows it.
struct alignas(32) Pose {
  Vec2 position;
  Disc disc;
};

enum class PairKind : std::uint8_t {
  kSegment,   // a vertex and a segment
  kOverlap,   // two segments that may lie flat on each other
  kStop,      // a vertex, and the end of a supported face at its site
  kObstacle,  // a point and an obstacle; the search does not list these
};

/// What the search lists. A segment goes by the point that starts it.
struct Pair {
  std::int32_t point;
  std::uint32_t target_and_kind;

  static CLEAVE_HD Pair of(std::int32_t point, std::int32_t target, PairKind kind) {
    return {point, static_cast<std::uint32_t>(target) << 2 | static_cast<std::uint32_t>(kind)};
  }
  [[nodiscard]] CLEAVE_HD std::int32_t target() const { return static_cast<std::int32_t>(target_and_kind >> 2); }
  [[nodiscard]] CLEAVE_HD PairKind kind() const { return static_cast<PairKind>(target_and_kind & 3); }
};
/// A point's number must leave four bits of a word free: see ForceKey and PairWord.
inline constexpr std::int64_t kMostPoints = std::int64_t{1} << 28;
inline constexpr std::int64_t kLongestList = std::int64_t{1} << 30;

/// How a constraint weighs its movers. The first side's weights add up to 1, and the second's to -1.
enum class Stencil : std::uint8_t {
  kPointOnSegment,  // or on the corner at its start
  kPoint,           // against an obstacle
  kPointAtStop,
  kPointOnParabola,
  kParabolaOnParabola,
};
inline constexpr int kMostMovers = 6;
CLEAVE_HD bool is_curved(Stencil stencil) { return stencil >= Stencil::kPointOnParabola; }

/// Where and how a pair may touch within this step.
struct Touch {
  Vec2 normal;      // toward the first side
  double along[2];  // where it lies on each side
  double gap;
  double old_speed;                  // at which the gap grew in the last step
  std::int32_t movers[kMostMovers];  // at least three: the first stands in for any that it lacks
  Pair pair;
  Stencil stencil;
};

/// Vectors in its frame have the normal part in x.
struct Constraint : Touch {
  enum class Status : std::uint8_t { kIdle, kJoining, kPushing, kVoid } status;
  Vec2 force;  // on the first side, in its frame
  /// Before contact, its normal velocity less the least that is allowed, and its sliding velocity.
  Vec2 slack;
  double friction;
  double credit;  // see KeptForce
};

/// A constraint's force in the last step, from which the next one starts.
struct KeptForce {
  RoughVec2 force;
  float credit;  // the energy that it has taken since it began to push
};

/// Tells a pair from the others whose points lie on the same face.
struct ForceKey {
  std::uint32_t bits;

  /// `place` is that of its point on the face.
  static CLEAVE_HD ForceKey of(Pair pair, int place) {
    return {pair.target_and_kind << 2 | static_cast<unsigned>(place)};
  }
  [[nodiscard]] CLEAVE_HD Pair pair(std::int32_t face_start) const {
    return {face_start + static_cast<std::int32_t>(bits & 3), bits >> 2};
  }
};

/// Of a face's chain of kept forces. Links are counted from 1, so that 0 ends it.
struct ForceLink {
  ForceKey key;
  std::int32_t next;
  float credit;
};

/// A kept force with its points named by side and place, which outlive the numbers of the faces.
struct LastForce {
  Vec2 force;
  double credit;
  std::int32_t side, target_side;  // the latter is the obstacle, if it is one
  std::int8_t place, target_place;
  PairKind kind;
};

/// The work so far, by where the ledger books it. The last three are what contact has added to the work of other
/// forces, by changing the velocities after those were booked.
struct Work {
  double contact, friction, cohesive, external, damping;
};

/// What a checkpoint needs of contact.
struct State {
  std::vector<LastForce> forces;  // sorted
  Work work{};
  dynamics::Convergence convergence{};  // of the steps in which faces were closing
};

struct Scales {
  double shortest;    // edge
  double units;       // of the lattice, in a unit of length
  float skin;         // in those; a point may move so far before its face is searched for again
  int longest_level;  // on which a cell is as wide as the longest edge
  float most_inset;   // of any disc
  double speed;       // of the fastest wave, roughly; a power of two
  double quantum;     // of velocity
  /// A change of force is notable if its change of velocity is this share of the step's highest closing speed.
  double tolerance;
  int most_iterations;
  double crack_play;  // kConservingPlay, or 0

  /// Below that of any face, which is rounded. A test against it mostly saves reading the face.
  [[nodiscard]] CLEAVE_HD double least_size() const { return 0.999 * shortest; }
  /// See Counters::last_stir.
  [[nodiscard]] CLEAVE_HD bool ends_at(int iteration, std::int32_t last_stir) const {
    return iteration + 1 == most_iterations || last_stir <= iteration;
  }
};

/// Why the steps must wait for the host.
enum Need : std::uint32_t { kSearch = 1, kRoom = 2 };

struct Counters {
  std::int32_t halt;  // the needs, once a step has found them all
  std::uint32_t needs;
  Step next_step;
  std::int32_t free_facets;
  std::int32_t faces;
  std::int32_t pairs;        // counted in words, like the new ones
  std::int32_t moved;        // faces, by the skin, with any that had no room
  std::int32_t new_faces;    // the last ones
  std::int32_t has_changes;  // 1 if there are any of those two
  std::int32_t watched;      // and then all the faces, else none
  std::int32_t new_pairs;    // that follow the others, with any that had no room
  std::int32_t selected;
  GridCounters grid;
  std::int32_t found, found_rests;  // constraints and their Rests so far, with any that had no room
  std::int32_t constraints, rests;  // the same, once all are found
  std::int32_t closing_speed;       // the highest, over Scales::speed, as the bits of a float
  std::int32_t last_stir;           // see ContactView::stirred
  Work work;
  dynamics::Convergence convergence;

  [[nodiscard]] CLEAVE_HD std::int32_t first_new_face() const { return faces - new_faces; }
};

}  // namespace cleave::contact
