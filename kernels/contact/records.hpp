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

/// A side of an element that lies on the outline, with the body on its left. It has a *point* for each node, from its
/// start to its end, and a straight *segment* from each point to the next. A point that starts one is a *vertex*.
struct alignas(32) Face {
  std::int32_t side;            // 3 x element + side
  std::int32_t next, previous;  // faces
  float size;                   // its element's shortest edge
  double friction;              // of its law or notch
  std::int32_t first_pair;      // the listed pairs before this one are out of date, as far as they have it in them
  FaceKind kind;
};

/// For a side on the boundary that is supported at both ends, the undeformed box of all that join up with it.
struct Pad {
  std::int32_t side;
  Vec2 center, half;
};

/// What contacts do to a point's node. Sums are integers, so that their order does not matter.
struct alignas(32) Mover {
  std::int64_t gain[2];  // of velocity, were it free, in Scales::quantum
  double inverse_mass;
  std::int64_t crowd;  // the sum of its weights in the contacts that push, in kCrowdUnit
};
inline constexpr double kCrowdUnit = 0x1p-16;

/// A point's, or that of one point as seen from another.
template <class Real>
struct alignas(4 * sizeof(Real)) BasicMotion {
  Vector2<Real> position;      // at step n
  Vector2<Real> old_velocity;  // v(n - 1/2)
};
using Motion = BasicMotion<double>;

/// The difference is taken first, so it is as exact far from the origin as near it.
CLEAVE_HD BasicMotion<float> seen_from(const Motion& origin, const Motion& point) {
  return {rough(point.position - origin.position), rough(point.old_velocity - origin.old_velocity)};
}

/// A circle within the body that touches both segments at a vertex. It gives coincident corners a normal. It is so
/// small that floats place it to a billionth of an edge.
template <class Real>
struct alignas(32) BasicDisc {
  static constexpr std::uint32_t kConvex = 1, kSmooth = 2, kFlagBits = 2;

  Vector2<Real> tangent;         // of the segment that starts here
  Vector2<Real> inset;           // from the vertex to its center, along the bisector
  Vector2<Real> tangent_before;  // of the segment that ends here
  Real face_size;
  FlagsOf<Real> next_and_flags;

  [[nodiscard]] CLEAVE_HD std::int32_t next_vertex() const {
    return static_cast<std::int32_t>(next_and_flags >> kFlagBits);
  }
  [[nodiscard]] CLEAVE_HD MaskOf<Real> is_convex() const { return has_flag(next_and_flags, kConvex); }
  /// Whether the outline turns by only a few degrees.
  [[nodiscard]] CLEAVE_HD MaskOf<Real> is_smooth() const { return has_flag(next_and_flags, kSmooth); }
  [[nodiscard]] CLEAVE_HD Real radius() const { return positive_part(dot(inset, turn_left(tangent))); }
  /// What it adds to its vertex's gap from a side with this normal.
  [[nodiscard]] CLEAVE_HD Real clearance(Vector2<Real> normal) const { return dot(inset, normal) - radius(); }
};
using Disc = BasicDisc<float>;

enum class PairKind : std::uint8_t {
  kSegment,   // a vertex and a segment
  kOverlap,   // two segments that may lie flat on each other
  kStop,      // a vertex, and the end of a supported face at its site
  kObstacle,  // a point and an obstacle; the search does not list these
};

/// What the search lists. A segment goes by the point that starts it.
struct alignas(8) Pair {
  std::int32_t point;
  std::uint32_t target_and_kind;

  static CLEAVE_HD Pair of(std::int32_t point, std::int32_t target, PairKind kind) {
    return {point, static_cast<std::uint32_t>(target) << 2 | static_cast<std::uint32_t>(kind)};
  }
  [[nodiscard]] CLEAVE_HD std::int32_t target() const { return static_cast<std::int32_t>(target_and_kind >> 2); }
  [[nodiscard]] CLEAVE_HD PairKind kind() const { return static_cast<PairKind>(target_and_kind & 3); }
};
inline constexpr std::int64_t kMostPoints = std::int64_t{1} << 30;

/// How a constraint weighs its movers. The first side's weights add up to 1, and the second's to -1.
enum class Stencil : std::uint8_t {
  kPoint,
  kPointOnPoint,
  kPointOnSegment,
  kPointOnParabola,
  kParabolaOnParabola,
};
inline constexpr int kMostMovers = 6;
CLEAVE_HD bool is_curved(Stencil stencil) { return stencil > Stencil::kPointOnSegment; }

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
  std::uint16_t freedom;  // two bits for each mover: free in x, and in y
  Vec2 force;             // on the first side, in its frame
  /// Before contact, its normal velocity less the least that is allowed, and its sliding velocity.
  Vec2 slack;
  double friction;
  double credit;  // see KeptForce
};

/// A constraint's force in the last step, from which the next one starts.
struct KeptForce {
  RoughVec2 force;
  Pair pair;
  float credit;       // the energy that it has taken since it began to push
  std::int32_t next;  // of the same point
};

/// The same with its points named by side and place, which outlive the numbers of the faces.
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
  double skin;               // a point may move so far before its face is searched for again
  double shortest, longest;  // edge
  float most_inset;          // of any disc
  double speed;              // of the fastest wave, roughly; a power of two
  double quantum;            // of velocity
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
  std::int32_t faces, points, pairs;
  std::int32_t moved;        // points, by the skin, with any that had no room
  std::int32_t new_faces;    // the last ones
  std::int32_t has_changes;  // 1 if there are any of those two
  std::int32_t watched;      // and then all the faces, else none
  std::int32_t new_pairs;    // that follow the others, with any that had no room
  std::int32_t selected;
  GridCounters grid;
  std::int32_t found, found_curves;  // constraints and the curved among them so far, with any that had no room
  std::int32_t constraints, curves;  // the same, once all are found
  std::int32_t last_forces;
  std::int32_t closing_speed;  // the highest, over Scales::speed, as the bits of a float
  std::int32_t last_stir;      // see ContactView::stirred
  Work work;
  dynamics::Convergence convergence;

  [[nodiscard]] CLEAVE_HD std::int32_t first_new_face() const { return faces - new_faces; }
};

}  // namespace cleave::contact
