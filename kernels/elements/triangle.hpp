#pragma once

#include <array>

#include "kernels/materials/elastic.hpp"
#include "topology/mesh.hpp"

// The straight-sided triangle of order 1 (T3) or 2 (T6). T6 is integrated at its three mid-side points, which is
// exact in small strain and gives each facet its stress with no extrapolation.
namespace cleave {

/// The gradients of barycentric coordinates 1 and 2, which is all that forces need of the geometry.
template <class Real>
struct Shape {
  Vector2<Real> g1, g2;

  /// Of the coordinate that is 1 at this corner.
  [[nodiscard]] CLEAVE_HD Vector2<Real> gradient(int corner) const {
    if (corner == 0) return -(g1 + g2);
    return corner == 1 ? g1 : g2;
  }
  /// `factor` times the area.
  [[nodiscard]] CLEAVE_HD Real area_times(Real factor) const { return Real(0.5) * factor / cross(g1, g2); }
};

inline Shape<double> shape_of(const Mesh& mesh, ElementId element) {
  const Vec2 a = mesh.corner(element, 1) - mesh.corner(element, 0);
  const Vec2 b = mesh.corner(element, 2) - mesh.corner(element, 0);
  const double scale = 1 / cross(a, b);
  return {scale * turn_right(b), -scale * turn_right(a)};
}

template <int kOrder, class Real = double>
using NodalVectors = std::array<Vector2<Real>, nodes_per_element(kOrder)>;

/// T3 has one stress, and T6 one in the middle of each side.
CLEAVE_HD constexpr int stress_points(int order) { return order == 1 ? 1 : 3; }

CLEAVE_HD constexpr int opposite_corner(int side) { return side == 0 ? 2 : side - 1; }

/// The displacement gradient in the middle of each side. In T6 it is the corners' linear part, plus the side's bulge
/// times the gradient across that side. Only differences of displacements enter, so a translation gives exactly zero.
template <int kOrder, class Real>
CLEAVE_HD std::array<Matrix2<Real>, 3> side_gradients(const Shape<Real>& shape, const NodalVectors<kOrder, Real>& u) {
  const Matrix2<Real> linear = add_outer(outer(u[1] - u[0], shape.g1), u[2] - u[0], shape.g2);
  std::array<Matrix2<Real>, 3> h{linear, linear, linear};
  if constexpr (kOrder == 2) {
    CLEAVE_UNROLL
    for (int side = 0; side < 3; ++side) {
      const int far = opposite_corner(side);
      const Vector2<Real> bulge = (u[3 + next_corner(side)] - u[3 + side]) + (u[3 + far] - u[far]);
      h[side] = add_outer(linear, bulge, Real(2.0) * shape.gradient(far));
    }
  }
  return h;
}

using Barycentric = std::array<double, 3>;

/// An element's thermal strain in the middle of each side. Like its strain, it is linear over a T6 and uniform over a
/// T3: a richer one would leave stresses that no displacement can relieve.
template <class Real>
struct ElementThermalStrain {
  std::array<Real, 3> strain;
  bool plane_stress;

  CLEAVE_HD ThermalStrain<Real> operator[](int side) const { return of(strain[side]); }

  [[nodiscard]] CLEAVE_HD ThermalStrain<Real> at(const Barycentric& place) const {
    return of((1 - 2 * place[2]) * strain[0] + (1 - 2 * place[0]) * strain[1] + (1 - 2 * place[1]) * strain[2]);
  }

 private:
  [[nodiscard]] CLEAVE_HD ThermalStrain<Real> of(Real value) const { return {value, plane_stress ? Real(0.0) : value}; }
};

/// The first of the three nodes whose temperatures give an element its thermal strain: T3's corners, or T6's mid-side
/// nodes.
CLEAVE_HD constexpr int first_heated_node(int order) { return nodes_per_element(order) - 3; }

/// `temperature_change` is the temperature over the stress-free one at those three nodes.
template <class Real>
CLEAVE_HD ElementThermalStrain<Real> element_thermal_strain(int order, bool plane_stress, Real expansion,
                                                            const std::array<Real, 3>& temperature_change) {
  if (order == 2)
    return {{expansion * temperature_change[0], expansion * temperature_change[1], expansion * temperature_change[2]},
            plane_stress};
  const Real mean =
      expansion * (Real(1.0 / 3.0) * (temperature_change[0] + temperature_change[1] + temperature_change[2]));
  return {{mean, mean, mean}, plane_stress};
}

template <int kOrder, class Real = double>
struct TriangleForces {
  NodalVectors<kOrder, Real> force;  // on its nodes
  Real stress_bound;                 // no traction on any side has a larger square
};

/// The internal force of a T3 or a T6. `stress_at(side)` gives its nominal stresses.
template <int kOrder, class Real, class StressAt>
CLEAVE_HD TriangleForces<kOrder, Real> stress_forces(const Shape<Real>& shape, Real thickness,
                                                     const StressAt& stress_at) {
  const Real weight = shape.area_times(thickness * Real(kOrder == 1 ? -1.0 : -1.0 / 3.0));
  const Shape<Real> weighted{weight * shape.g1, weight * shape.g2};
  TriangleForces<kOrder, Real> response;
  Matrix2<Real> total;
  std::array<Vector2<Real>, 3> across;  // half of what works on each side's bulge
  CLEAVE_UNROLL
  for (int side = 0; side < (kOrder == 1 ? 1 : 3); ++side) {
    const Matrix2<Real> stress = stress_at(side);
    total = side == 0 ? stress : total + stress;
    response.stress_bound = side == 0 ? squared_norm(stress) : larger(response.stress_bound, squared_norm(stress));
    across[side] = stress * weighted.gradient(opposite_corner(side));
  }
  auto& force = response.force;
  force[1] = total * weighted.g1;
  force[2] = total * weighted.g2;
  force[0] = -(force[1] + force[2]);
  if constexpr (kOrder == 2) {
    const Vector2<Real> all = Real(2.0) * (across[0] + across[1] + across[2]);
    CLEAVE_UNROLL
    for (int side = 0; side < 3; ++side) {
      force[opposite_corner(side)] = mul_add(Real(-2.0), across[side], force[opposite_corner(side)]);
      force[3 + side] = mul_add(Real(-4.0), across[side], all);
    }
  }
  return response;
}

/// The same under Hooke's law, from its nodes' displacements `u`.
template <int kOrder, bool kFinite, class Real, class Heat = Unheated, class Constants = Lame<Real>>
CLEAVE_HD TriangleForces<kOrder, Real> triangle_forces(const Shape<Real>& shape, const Constants& constants,
                                                       Real thickness, const NodalVectors<kOrder, Real>& u,
                                                       const Heat& heat = {}) {
  const auto h = side_gradients<kOrder>(shape, u);
  return stress_forces<kOrder>(shape, thickness,
                               [&](int side) { return nominal_stress<kFinite>(constants, h[side], heat[side]); });
}

/// The traction in the middle of a side, on its outward normal, times the side's undeformed length.
CLEAVE_HD Vec2 side_force(const Shape<double>& shape, const Mat2& nominal, int side) {
  return nominal * (shape.area_times(-2.0) * shape.gradient(opposite_corner(side)));
}

template <int kOrder, bool kFinite, class Real = double>
CLEAVE_HD Real strain_energy(const Shape<Real>& shape, Lame<Real> lame, double thickness,
                             const NodalVectors<kOrder, Real>& u, const ElementThermalStrain<Real>& heat = {}) {
  const auto h = side_gradients<kOrder>(shape, u);
  Real density = 0.0;
  CLEAVE_UNROLL
  for (int side = 0; side < 3; ++side) density = density + strain_energy_density<kFinite>(lame, h[side], heat[side]);
  return shape.area_times(thickness / 3) * density;
}

/// The derivatives of strain_energy by the thermal strain of each side.
template <int kOrder, bool kFinite>
CLEAVE_HD std::array<double, 3> thermal_energy_slope(const Shape<double>& shape, Lame<double> lame, double thickness,
                                                     const NodalVectors<kOrder>& u,
                                                     const ElementThermalStrain<double>& heat) {
  const auto h = side_gradients<kOrder>(shape, u);
  const double volume = shape.area_times(thickness / 3);
  std::array<double, 3> slopes;
  CLEAVE_UNROLL
  for (int side = 0; side < 3; ++side) {
    slopes[side] = volume * thermal_energy_slope<kFinite>(lame, h[side], heat[side], heat.plane_stress);
  }
  return slopes;
}

/// The gradient is linear over the element, so its three mid-side values give it everywhere.
CLEAVE_HD Mat2 gradient_at(const std::array<Mat2, 3>& h, const Barycentric& at) {
  Mat2 result{};
  CLEAVE_UNROLL
  for (int side = 0; side < 3; ++side) {
    const double weight = 1 - 2 * at[opposite_corner(side)];
    result = {mul_add(weight, h[side].x, result.x), mul_add(weight, h[side].y, result.y)};
  }
  return result;
}

template <int kOrder>
CLEAVE_HD Vec2 interpolate(const NodalVectors<kOrder>& values, const Barycentric& at) {
  Vec2 result{};
  CLEAVE_UNROLL
  for (int k = 0; k < 3; ++k) {
    result = mul_add(kOrder == 1 ? at[k] : at[k] * (2 * at[k] - 1), values[k], result);
    if constexpr (kOrder == 2) result = mul_add(4 * at[k] * at[next_corner(k)], values[3 + k], result);
  }
  return result;
}

/// An element's order and kinematics as a type, so that kernels are compiled for each.
template <int kElementOrder, bool kFiniteKinematics>
struct Formulation {
  static constexpr int kOrder = kElementOrder;
  static constexpr int kNodes = nodes_per_element(kElementOrder);
  static constexpr bool kFinite = kFiniteKinematics;
  static constexpr bool kHeated = false;
  static constexpr bool kStressed = false;
  static constexpr bool kOrthotropic = false;
};

/// For the tile kernels, which are compiled once more for a heated run so that the others pay nothing.
template <class F>
struct Heated : F {
  static constexpr bool kHeated = true;
};

/// Likewise for elements that have a PlaneStiffness.
template <class F>
struct Orthotropic : F {
  static constexpr bool kOrthotropic = true;
};

/// And for a run whose stresses an earlier launch has found. Those need no kinematics.
template <int kOrder>
struct Stressed : Formulation<kOrder, false> {
  static constexpr bool kStressed = true;
};

template <class Visit>
decltype(auto) visit_formulation(int order, bool finite, const Visit& visit) {
  if (order == 1) return finite ? visit(Formulation<1, true>{}) : visit(Formulation<1, false>{});
  return finite ? visit(Formulation<2, true>{}) : visit(Formulation<2, false>{});
}

}  // namespace cleave
