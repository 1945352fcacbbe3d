#pragma once

#include "kernels/solids/contact/hull.hpp"

// The patch in which two triangles cover each other, seen along a normal. Their gap is linear over it, so it is enough
// to keep them apart at its corners.
namespace cleave::solids {

/// A triangle without its rim.
class InsetTriangle {
 public:
  CLEAVE_HD InsetTriangle(const std::array<Vec3, 3>& whole, double rim, Vec3 normal) : rim_(rim) {
    const Vec3 sum = whole[0] + whole[1] + whole[2];
    for (int k = 0; k < 3; ++k) corners_[k] = mul_add(1 - 3 * rim, whole[k], rim * sum);
    const double scale = 0.5 / dot(area_vector(corners_), normal);
    for (int k = 0; k < 3; ++k) slopes_[k] = scale * cross(normal, corners_[(k + 2) % 3] - corners_[(k + 1) % 3]);
  }

  [[nodiscard]] CLEAVE_HD Vec3 corner(int k) const { return corners_[k]; }

  /// The barycentric weights of the place that lies under a point.
  [[nodiscard]] CLEAVE_HD Vec3 weights_under(Vec3 point) const {
    return {dot(point - corners_[1], slopes_[0]), dot(point - corners_[2], slopes_[1]),
            dot(point - corners_[0], slopes_[2])};
  }

  /// The same place, by weights on the whole triangle.
  [[nodiscard]] CLEAVE_HD Vec3 on_whole(Vec3 weights) const {
    const double second = mul_add(1 - 3 * rim_, weights.y, rim_), third = mul_add(1 - 3 * rim_, weights.z, rim_);
    return {1 - second - third, second, third};
  }

 private:
  std::array<Vec3, 3> corners_, slopes_;
  double rim_;
};

/// A patch's corner is a corner of either triangle, or where an edge of each cross.
inline constexpr int kPatchFeatures = 3 + 3 + 9;

/// Calls `visit(feature, weights on base, weights on other)` for each corner. The base has the wider rim, so that like
/// meshes give just its three corners, and not a tangle of crossings.
template <class Visit>
CLEAVE_HD void for_each_patch_corner(const std::array<Vec3, 3>& base_corners, const std::array<Vec3, 3>& other_corners,
                                     Vec3 normal, const Visit& visit) {
  const InsetTriangle base(base_corners, 2 * kRim, normal), other(other_corners, kRim, normal);
  const auto at_corner = [](int k) { return Vec3{k == 0 ? 1.0 : 0.0, k == 1 ? 1.0 : 0.0, k == 2 ? 1.0 : 0.0}; };
  const std::array<Vec3, 3> under{base.weights_under(other.corner(0)), base.weights_under(other.corner(1)),
                                  base.weights_under(other.corner(2))};
  for (int edge = 0; edge < 3; ++edge) {
    if (under[0][edge] < 0 && under[1][edge] < 0 && under[2][edge] < 0) return;
  }
  CLEAVE_NO_UNROLL
  for (int feature = 0; feature < kPatchFeatures; ++feature) {
    const int k = feature % 3;
    Vec3 on_base = under[k], on_other = at_corner(k);
    if (feature >= 6) {
      const int edge = feature / 3 - 2, next = (k + 1) % 3;
      if ((under[k][edge] < 0) == (under[next][edge] < 0)) continue;
      const double along = under[k][edge] / (under[k][edge] - under[next][edge]);
      on_base = mul_add(along, under[next] - under[k], under[k]);
      on_base[edge] = 0;
      on_other = mul_add(along, at_corner(next) - on_other, on_other);
    } else if (feature >= 3) {
      on_base = at_corner(k);
      on_other = other.weights_under(base.corner(k));
    }
    const auto is_inside = [](Vec3 weights) { return weights.x >= 0 && weights.y >= 0 && weights.z >= 0; };
    if (is_inside(on_base) && is_inside(on_other)) visit(feature, base.on_whole(on_base), other.on_whole(on_other));
  }
}

}  // namespace cleave::solids
