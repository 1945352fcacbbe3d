#pragma once

#include <array>

#include "kernels/materials/cohesive_point.hpp"
#include "kernels/math/spatial_lanes.hpp"
#include "topology/solid/tet_mesh.hpp"

// The cohesive element of a solid.

namespace cleave::solids {

/// The flags of CohesiveStatus::marks, each with a bit for each of six points from this one up.
struct Marks {
  enum : std::uint32_t {
    kFailed = 1U << 0,     // at its final opening
    kSetAside = 1U << 6,   // both its nodes are held fast, so the facet breaks without it
    kReleased = 1U << 12,  // its faces have slid apart, and no longer touch node to node
    kFree = 1U << 18,      // one bit for the whole facet: general contact has taken its faces over
    kOfPoint = kFailed | kSetAside | kReleased,
  };

  static CLEAVE_HD bool is_broken(std::uint32_t marks, int points) {
    const std::uint32_t all = (1U << points) - 1;
    return (marks & all) != 0 && ((marks | marks / kSetAside) & all) == all;
  }
};

template <class Real>
struct alignas(32) BasicCrackPose {
  using Vector = VectorOf<Real>;

  Vector normal;  // from face 0 to face 1
  Real area;      // undeformed

  [[nodiscard]] CLEAVE_HD Vector along(Vector vector) const { return mul_add(-dot(vector, normal), normal, vector); }

  /// As the laws see it: they ask only for the size of the slip.
  [[nodiscard]] CLEAVE_HD FacetComponents<Real> resolve(Vector vector) const {
    return {dot(vector, normal), norm(along(vector))};
  }
};
using CrackPose = BasicCrackPose<double>;

struct FacetCorners {
  std::array<Vec3, 3> undeformed;
  std::array<std::array<Vec3, 3>, 2> displacement{};  // on each face; zero in small kinematics

  /// With the first at the origin. `share` is 0 on face 0, and 1 on face 1.
  [[nodiscard]] CLEAVE_HD std::array<Vec3, 3> between_faces(double share) const {
    const auto arm = [&](int k) {
      return mul_add(share, displacement[1][k] - displacement[1][0],
                     mul_add(1 - share, displacement[0][k] - displacement[0][0], undeformed[k] - undeformed[0]));
    };
    return {Vec3{0, 0, 0}, arm(1), arm(2)};
  }

  /// Whether its faces have turned over a right angle apart, about any axis.
  [[nodiscard]] CLEAVE_HD bool is_twisted() const {
    const auto first = between_faces(0), second = between_faces(1);
    return !(dot(area_vector(first), area_vector(second)) > 0 && dot(first[1], second[1]) > 0 &&
             dot(first[2], second[2]) > 0);
  }

  /// That of the surface midway between its faces, unless they are twisted.
  [[nodiscard]] CLEAVE_HD CrackPose pose() const {
    const Vec3 across = area_vector(between_faces(is_twisted() ? 0 : 0.5));
    const Vec3 before = area_vector(undeformed);
    const Vec3 way = dot(across, across) > 0 ? across : before;
    return {1 / norm(way) * way, norm(before)};
  }
};

}  // namespace cleave::solids
