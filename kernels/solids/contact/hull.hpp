#pragma once

#include <array>

#include "topology/solid/tet_mesh.hpp"

// A cell's shape, as separating axes see it.
namespace cleave::solids {

/// Contact leaves out a rim of each side, which has this share of every barycentric weight. So cells that lie flush but
/// share only a corner or an edge do not touch, and a face that slides over a seam does not snag on it.
inline constexpr double kRim = 0.0025;

CLEAVE_HD bool has_side(unsigned sides, int side) { return (sides >> side & 1U) != 0; }

/// Zero if the vector is.
CLEAVE_HD Vec3 direction_of(Vec3 vector) {
  const double length = norm(vector);
  return length > 0 ? 1 / length * vector : vector;
}

/// How low a cell reaches along an axis.
struct Reach {
  double sharp;
  double blunt;  // without the rims of its sides
};

struct Hull {
  std::array<Vec3, kCorners> corners;
  std::array<Vec3, kSides> normals;  // outward, of unit length
  std::array<double, kSides> tops;   // its highest point along each of those, even if it is inside out

  static CLEAVE_HD Hull of(const std::array<Vec3, kCorners>& corners) {
    Hull hull{corners};
    CLEAVE_UNROLL
    for (int side = 0; side < kSides; ++side) {
      hull.normals[side] = direction_of(area_vector(hull.side_corners(side)));
      hull.tops[side] = -hull.bottom_along(-hull.normals[side]).sharp;
    }
    return hull;
  }

  [[nodiscard]] CLEAVE_HD std::array<Vec3, 3> side_corners(int side) const {
    return {corners[side_node(side, 0)], corners[side_node(side, 1)], corners[side_node(side, 2)]};
  }

  [[nodiscard]] CLEAVE_HD Vec3 centroid() const {
    return 0.25 * ((corners[0] + corners[1]) + (corners[2] + corners[3]));
  }

  [[nodiscard]] CLEAVE_HD Reach bottom_along(Vec3 axis) const {
    const double a = dot(corners[0], axis), b = dot(corners[1], axis);
    const double c = dot(corners[2], axis), d = dot(corners[3], axis);
    const double low = smaller(smaller(a, b), smaller(c, d)), high = larger(larger(a, b), larger(c, d));
    return {low, mul_add(kRim, (a + b) + (c + d) - high - 3 * low, low)};
  }

  /// How far `other` lies beyond the plane of one side.
  [[nodiscard]] CLEAVE_HD Reach clearance(int side, const Hull& other) const {
    const Reach bottom = other.bottom_along(normals[side]);
    return {bottom.sharp - tops[side], bottom.blunt - tops[side]};
  }
};

/// A side of the first of two cells, or kSides more than one of the second.
using PartingSide = std::uint8_t;

/// How far the other cell lies beyond it.
CLEAVE_HD Reach clearance_of(PartingSide side, const Hull& first, const Hull& second) {
  const bool is_firsts = side < kSides;
  return (is_firsts ? first : second).clearance(side % kSides, is_firsts ? second : first);
}

}  // namespace cleave::solids
