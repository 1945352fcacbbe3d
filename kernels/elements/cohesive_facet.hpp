#pragma once

#include "kernels/materials/cohesive_point.hpp"
#include "topology/core/ids.hpp"

namespace cleave {

/// A facet's directions: `tangent` runs from its start to its end, and the normal from face 0 to face 1.
template <class Real>
struct BasicFrame {
  Vector2<Real> tangent;

  [[nodiscard]] CLEAVE_HD FacetComponents<Real> resolve(Vector2<Real> vector) const {
    return {dot(vector, turn_right(tangent)), dot(vector, tangent)};
  }
  [[nodiscard]] CLEAVE_HD Vector2<Real> compose(FacetComponents<Real> vector) const {
    return mul_add(vector.normal, turn_right(tangent), vector.shear * tangent);
  }
};
using FacetFrame = BasicFrame<double>;

template <class Real>
struct BasicPose {
  BasicFrame<Real> frame;
  Real length;           // undeformed
  MaskOf<Real> twisted;  // its faces have turned over a right angle apart
};
using FacetPose = BasicPose<double>;

/// In small kinematics. `edge` runs from its start to its end.
template <class Real>
CLEAVE_HD BasicPose<Real> facet_pose(Vector2<Real> edge) {
  const Real length = norm(edge);
  return {{1 / length * edge}, length, false};
}

/// In finite kinematics it turns with the mean of its faces. `stretch` is each face's end less its start displacement.
template <class Real>
CLEAVE_HD BasicPose<Real> facet_pose(Vector2<Real> edge, Vector2<Real> stretch0, Vector2<Real> stretch1) {
  const Vector2<Real> chord0 = edge + stretch0;
  const Vector2<Real> chord1 = edge + stretch1;
  const Vector2<Real> sum = chord0 + chord1;
  const Vector2<Real> chord = choose(dot(sum, sum) > 0, sum, chord0);
  return {{1 / norm(chord) * chord}, norm(edge), dot(chord0, chord1) < 0};
}

/// The cohesive element's state, apart from its law's history.
struct CohesiveStatus {
  /// Each is a bit for each point, from this one up.
  enum Mark : std::uint32_t {
    kFailed = 1U << 0,     // at its final opening
    kSetAside = 1U << 3,   // both its nodes are held fast, so the facet breaks without it
    kReleased = 1U << 6,   // its faces have slid apart, and no longer touch node to node
    kFree = 1U << 9,       // general contact has taken its faces over
    kSoftened = 1U << 12,  // a free point's Secants::softening in the last step: one flag here, and one three bits up
    kPushed = kSoftened,   // in the conserving step instead: general contact moved one of its nodes in the last step
    kOfPoint = kFailed | kSetAside | kReleased | kSoftened | kSoftened << 3,  // those that only its own site changes
  };

  std::uint32_t marks;
  Step broken_at;  // the first step in which it is broken

  /// These two are for point 0.
  static CLEAVE_HD int softening_of(std::uint32_t marks) {
    return static_cast<int>((marks / kSoftened & 1U) | (marks / kSoftened >> 2 & 2U));
  }
  static CLEAVE_HD std::uint32_t marks_of_softening(int softening) {
    return kSoftened * ((softening & 1U) | (softening & 2U) << 2);
  }

  static CLEAVE_HD bool is_broken(std::uint32_t marks, int points) {
    const std::uint32_t all = (1U << points) - 1;
    return (marks & all) != 0 && ((marks | marks / kSetAside) & all) == all;
  }
};

}  // namespace cleave
