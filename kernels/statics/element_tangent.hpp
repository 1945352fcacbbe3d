#pragma once

#include "kernels/algebra/assembler.hpp"
#include "kernels/dynamics/step/bulk_stress.hpp"
#include "kernels/elements/pressure.hpp"
#include "kernels/elements/triangle.hpp"
#include "kernels/statics/dual.hpp"
#include "topology/facets.hpp"

namespace cleave::statics {

/// What an element's forces depend on, besides its displacements, under the full load.
struct StaticElement {
  Shape<double> shape;
  Lame<double> lame;
  ElementThermalStrain<double> thermal_strain;
  std::int32_t pressures;  // its place among the SidePressures, or kNone
};

/// For each side and point of an element, the pressure times the thickness and the point's weight.
using SidePressures = std::array<std::array<double, 3>, 3>;

/// With `share` of the heat.
template <class Real>
CLEAVE_HD ElementThermalStrain<Real> share_of(const ElementThermalStrain<double>& heat, double share) {
  return {{share * heat.strain[0], share * heat.strain[1], share * heat.strain[2]}, heat.plane_stress};
}

template <int kOrder>
using ElementStiffness = algebra::ElementSystem<2 * nodes_per_element(kOrder)>;

/// The derivative of triangle_forces in finite kinematics. At no displacement and no load it is the small-strain one.
template <int kOrder>
CLEAVE_HD ElementStiffness<kOrder> elastic_stiffness(const StaticElement& element, double thickness,
                                                     const NodalVectors<kOrder>& u, double load_share) {
  constexpr int kSize = 2 * nodes_per_element(kOrder);
  const auto& [g1, g2] = element.shape;
  const Shape<Dual> shape{{g1.x, g1.y}, {g2.x, g2.y}};
  const auto heat = share_of<Dual>(element.thermal_strain, load_share);
  ElementStiffness<kOrder> system{};
  for (int column = 0; column < kSize; ++column) {
    NodalVectors<kOrder, Dual> moved;
    for (int k = 0; k < kSize / 2; ++k)
      moved[k] = {{u[k].x, column == 2 * k ? 1.0 : 0.0}, {u[k].y, column == 2 * k + 1 ? 1.0 : 0.0}};
    const auto response =
        triangle_forces<kOrder, true, Dual>(shape, {element.lame.lambda, element.lame.mu}, thickness, moved, heat);
    for (int k = 0; k < kSize / 2; ++k) {
      system.matrix[2 * k][column] = -response.force[k].x.slope;
      system.matrix[2 * k + 1][column] = -response.force[k].y.slope;
    }
  }
  return system;
}

/// The forces of an element that has a stress pass, under `share` of its heat and its initial stress.
template <class F>
CLEAVE_HD NodalVectors<F::kOrder> bulk_forces(const StaticElement& element, const PointSetting& point,
                                              ElementState state, double thickness, const NodalVectors<F::kOrder>& u,
                                              double share) {
  for (PointState& each : state.points) {
    const auto [xx, yy, zz, xy] = each.offset;
    each.offset = {share * xx, share * yy, share * zz, share * xy};
  }
  const ElementSetting setting{point, element.shape, thickness, share_of<double>(element.thermal_strain, share).strain};
  const ElementStress stress = update_element_at_rest<F>(setting, u, state);
  return stress_forces<F::kOrder>(element.shape, thickness, [&](int side) { return stress.nominal[side]; }).force;
}

/// Their derivative, by central differences, so that a new law needs to supply none. It is good to about ten digits,
/// and Newton's iterations make up the rest.
template <class F>
CLEAVE_HD ElementStiffness<F::kOrder> bulk_stiffness(const StaticElement& element, const PointSetting& point,
                                                     const ElementState& state, double thickness,
                                                     const NodalVectors<F::kOrder>& u, double share) {
  const double nudge = 1e-6 / std::sqrt(squared_gradients(element.shape));
  ElementStiffness<F::kOrder> system{};
  for (int column = 0; column < 2 * F::kNodes; ++column) {
    for (const double sign : {-1.0, 1.0}) {
      NodalVectors<F::kOrder> moved;
      for (int k = 0; k < F::kNodes; ++k) moved[k] = u[k] - u[0];  // so that rounding keeps the nudge
      moved[column / 2][column % 2] += sign * nudge;
      const auto force = bulk_forces<F>(element, point, state, thickness, moved, share);
      for (int row = 0; row < 2 * F::kNodes; ++row)
        system.matrix[row][column] -= 0.5 * sign / nudge * force[row / 2][row % 2];
    }
  }
  return system;
}

/// A pressure turns and stretches with its side.
template <int kOrder>
CLEAVE_HD void add_pressure_stiffness(const SidePressures& pressures, double load_share,
                                      ElementStiffness<kOrder>& system) {
  for (int side = 0; side < 3; ++side) {
    for (int moved = 0; moved < 2 * points_per_facet(kOrder); ++moved) {
      const int column = 2 * facet_node(side, 0, moved / 2) + moved % 2;
      const auto unit = [&](int point) {
        return Vec2{moved == 2 * point ? 1.0 : 0.0, moved == 2 * point + 1 ? 1.0 : 0.0};
      };
      for (int point = 0; point < points_per_facet(kOrder); ++point) {
        const Vec2 force = pressure_force(load_share * pressures[side][point], side_stretch(kOrder, point, unit));
        const int row = 2 * facet_node(side, 0, point);
        system.matrix[row][column] -= force.x;
        system.matrix[row + 1][column] -= force.y;
      }
    }
  }
}

/// Made symmetric, which loses only what an open end of a pressed edge adds. Newton's iterations make up for that.
template <int kOrder, class X>
struct TangentOfElement {
  static constexpr int kNodes = nodes_per_element(kOrder);

  View<const StaticElement, X> elements;
  View<const SidePressures, X> pressures;
  View<const NodeId, X> nodes;
  View<const Vec2, X> displacement;
  dynamics::BulkView<X> bulk;
  bool finite;
  double thickness;
  double load_share;

  [[nodiscard]] CLEAVE_HD ElementStiffness<kOrder> own_stiffness(ElementId id, const NodalVectors<kOrder>& u) const {
    if (!bulk.is_on()) return elastic_stiffness<kOrder>(elements[id], thickness, u, load_share);
    const PointSetting point = bulk.setting_of(id, 1);
    const ElementState state = bulk.state_of(id, kOrder);
    return finite ? bulk_stiffness<Formulation<kOrder, true>>(elements[id], point, state, thickness, u, load_share)
                  : bulk_stiffness<Formulation<kOrder, false>>(elements[id], point, state, thickness, u, load_share);
  }

  CLEAVE_HD ElementStiffness<kOrder> operator()(ElementId id) const {
    const StaticElement element = elements[id];
    NodalVectors<kOrder> u;
    for (int k = 0; k < kNodes; ++k) u[k] = displacement[nodes[std::int64_t{kNodes} * id + k]];
    ElementStiffness<kOrder> system = own_stiffness(id, u);
    if (element.pressures != kNone) add_pressure_stiffness<kOrder>(pressures[element.pressures], load_share, system);
    for (int row = 1; row < 2 * kNodes; ++row) {
      for (int column = 0; column < row; ++column) {
        system.matrix[row][column] = 0.5 * (system.matrix[row][column] + system.matrix[column][row]);
        system.matrix[column][row] = system.matrix[row][column];
      }
    }
    return system;
  }
};

}  // namespace cleave::statics
