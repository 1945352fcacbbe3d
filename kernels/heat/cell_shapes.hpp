#pragma once

#include "topology/core/vec3.hpp"

// Each shape has a quadrature rule that is exact for the product of two of its shape functions. `values(q)` gives
// those at point q, and an object made from the corners gives their gradients there.
namespace cleave::heat {

template <int kCount, class T = double>
struct PerNode {
  T of[kCount];
  CLEAVE_HD T& operator[](int node) { return of[node]; }
  CLEAVE_HD const T& operator[](int node) const { return of[node]; }
};

template <int kNodes, class Vector>
struct Slopes {
  PerNode<kNodes, Vector> gradient;
  double volume;  // that the point stands for
};

/// Barycentric coordinates that are `near` for one corner and share the rest equally.
template <int kCorners>
CLEAVE_HD PerNode<kCorners> leaning_to(int corner, double near) {
  PerNode<kCorners> weights{};
  CLEAVE_UNROLL
  for (int k = 0; k < kCorners; ++k) weights[k] = k == corner ? near : (1 - near) / (kCorners - 1);
  return weights;
}

struct T3Shape {
  using Vector = Vec2;
  static constexpr int kNodes = 3, kCorners = 3, kPoints = 3;
  static constexpr bool kQuadratic = false;

  CLEAVE_HD explicit T3Shape(const PerNode<3, Vec3>& corner) {
    const Vec2 a{corner[1].x - corner[0].x, corner[1].y - corner[0].y};
    const Vec2 b{corner[2].x - corner[0].x, corner[2].y - corner[0].y};
    const double twice_area = cross(a, b);
    linear[1] = (1 / twice_area) * turn_right(b);
    linear[2] = (-1 / twice_area) * turn_right(a);
    linear[0] = -(linear[1] + linear[2]);
    area = 0.5 * twice_area;
  }
  static CLEAVE_HD PerNode<3> values(int q) { return leaning_to<3>(q, 2.0 / 3.0); }
  [[nodiscard]] CLEAVE_HD Slopes<3, Vec2> slopes(int /*q*/) const { return {linear, area * (1.0 / 3.0)}; }

  PerNode<3, Vec2> linear{};  // the gradients of the barycentric coordinates
  double area = 0;
};

struct T6Shape {
  using Vector = Vec2;
  static constexpr int kNodes = 6, kCorners = 3, kPoints = 6;
  static constexpr bool kQuadratic = true;

  CLEAVE_HD explicit T6Shape(const PerNode<3, Vec3>& corner) : flat(corner) {}

  /// The symmetric rule of degree 4.
  static CLEAVE_HD PerNode<3> place(int q) {
    return q < 3 ? leaning_to<3>(q, 0.81684757298045851308) : leaning_to<3>(q - 3, 0.10810301816807022736);
  }
  static CLEAVE_HD PerNode<6> values_at(const PerNode<3>& l) {
    return {{l[0] * (2 * l[0] - 1), l[1] * (2 * l[1] - 1), l[2] * (2 * l[2] - 1), 4 * l[0] * l[1], 4 * l[1] * l[2],
             4 * l[2] * l[0]}};
  }
  static CLEAVE_HD PerNode<6> values(int q) { return values_at(place(q)); }

  [[nodiscard]] CLEAVE_HD Slopes<6, Vec2> slopes(int q) const {
    const PerNode<3> l = place(q);
    Slopes<6, Vec2> result{{}, flat.area * (q < 3 ? 0.10995174365532186764 : 0.22338158967801146570)};
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) {
      const int next = (k + 1) % 3;
      result.gradient[k] = (4 * l[k] - 1) * flat.linear[k];
      result.gradient[3 + k] = mul_add(4 * l[k], flat.linear[next], 4 * l[next] * flat.linear[k]);
    }
    return result;
  }

  [[nodiscard]] CLEAVE_HD double laplacian(int node) const {
    return node < 3 ? 4 * dot(flat.linear[node], flat.linear[node])
                    : 8 * dot(flat.linear[node - 3], flat.linear[(node - 2) % 3]);
  }

  T3Shape flat;
};

/// The gradients of three coordinates, from the tangents along them.
struct DualBasis {
  CLEAVE_HD DualBasis(Vec3 a, Vec3 b, Vec3 c) : first(cross(b, c)), jacobian(dot(a, first)) {
    const double inverse = 1 / jacobian;
    first = inverse * first;
    second = inverse * cross(c, a);
    third = inverse * cross(a, b);
  }
  Vec3 first, second{}, third{};
  double jacobian;
};

struct TetrahedronShape {
  using Vector = Vec3;
  static constexpr int kNodes = 4, kCorners = 4, kPoints = 4;
  static constexpr bool kQuadratic = false;

  CLEAVE_HD explicit TetrahedronShape(const PerNode<4, Vec3>& corner)
      : dual(corner[1] - corner[0], corner[2] - corner[0], corner[3] - corner[0]) {}

  /// (5 + 3 sqrt 5) / 20
  static CLEAVE_HD PerNode<4> values(int q) { return leaning_to<4>(q, 0.58541019662496845446); }
  [[nodiscard]] CLEAVE_HD Slopes<4, Vec3> slopes(int /*q*/) const {
    return {{{-(dual.first + dual.second + dual.third), dual.first, dual.second, dual.third}},
            dual.jacobian * (1.0 / 24.0)};
  }

  DualBasis dual;
};

/// The two Gauss points of the unit interval are this and 1 less this.
inline constexpr double kLowGaussPoint = 0.21132486540518711775;

/// A triangle times an interval. Its Jacobian varies, since its faces need be neither flat nor parallel.
struct PrismShape {
  using Vector = Vec3;
  static constexpr int kNodes = 6, kCorners = 6, kPoints = 6;
  static constexpr bool kQuadratic = false;

  CLEAVE_HD explicit PrismShape(const PerNode<6, Vec3>& corner)
      : base{{corner[1] - corner[0], corner[2] - corner[0]}},
        upright{{corner[3] - corner[0], corner[4] - corner[1], corner[5] - corner[2]}} {}

  static CLEAVE_HD double height(int q) { return q < 3 ? kLowGaussPoint : 1 - kLowGaussPoint; }
  static CLEAVE_HD PerNode<6> values_at(const PerNode<3>& l, double up) {
    return {{(1 - up) * l[0], (1 - up) * l[1], (1 - up) * l[2], up * l[0], up * l[1], up * l[2]}};
  }
  static CLEAVE_HD PerNode<6> values(int q) { return values_at(T3Shape::values(q % 3), height(q)); }

  [[nodiscard]] CLEAVE_HD DualBasis dual_at(const PerNode<3>& l, double up) const {
    return {mul_add(up, upright[1] - upright[0], base[0]), mul_add(up, upright[2] - upright[0], base[1]),
            mul_add(l[0], upright[0], mul_add(l[1], upright[1], l[2] * upright[2]))};
  }

  [[nodiscard]] CLEAVE_HD Slopes<6, Vec3> slopes(int q) const {
    const PerNode<3> l = T3Shape::values(q % 3);
    const double up = height(q);
    const DualBasis dual = dual_at(l, up);
    const PerNode<3, Vec3> linear{{-(dual.first + dual.second), dual.first, dual.second}};
    Slopes<6, Vec3> result{{}, dual.jacobian * (1.0 / 12.0)};
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) {
      result.gradient[3 + k] = mul_add(up, linear[k], l[k] * dual.third);
      result.gradient[k] = linear[k] - result.gradient[3 + k];
    }
    return result;
  }

  PerNode<2, Vec3> base;
  PerNode<3, Vec3> upright;
};

}  // namespace cleave::heat
