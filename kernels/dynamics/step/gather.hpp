#pragma once

#include "kernels/dynamics/step/views.hpp"

// From ids to the values that the physics takes.
namespace cleave::dynamics {

template <class F, class X, class Values>
CLEAVE_HD NodalVectors<F::kOrder> gather_nodes(const StepView<X>& s, const Values& values, ElementId element) {
  NodalVectors<F::kOrder> result;
  CLEAVE_UNROLL
  for (int k = 0; k < F::kNodes; ++k) result[k] = values[s.mesh.element_to_nodes[F::kNodes * element + k]];
  return result;
}

/// What the pass of bulk_stress.hpp has left for the middle of a side.
template <class X>
CLEAVE_HD Mat2 stored_stress(const StepView<X>& s, int order, ElementId element, int side) {
  return s.elements.stresses[order == 1 ? element : 3 * element + side];
}

/// In the middle of a side, under Hooke's law. `h` is the gradient there.
template <class F, class X>
CLEAVE_HD Mat2 hooke_stress(const StepView<X>& s, ElementId element, const Mat2& h, ThermalStrain<double> heat) {
  if (!s.elements.plane_stiffnesses.empty()) return nominal_stress<F::kFinite>(s.elements.plane_stiffness(element), h);
  return nominal_stress<F::kFinite>(s.elements.lame(element), h, heat);
}

/// In the middle of each side, under any law.
template <class F, class X>
CLEAVE_HD std::array<Mat2, 3> side_stresses(const StepView<X>& s, const Shape<double>& shape, ElementId element) {
  if (!s.elements.stresses.empty())
    return {stored_stress(s, F::kOrder, element, 0), stored_stress(s, F::kOrder, element, 1),
            stored_stress(s, F::kOrder, element, 2)};
  const auto h = side_gradients<F::kOrder>(shape, gather_nodes<F>(s, s.nodes.displacement, element));
  const ElementThermalStrain<double> heat = s.elements.thermal_strain(element);
  return {hooke_stress<F>(s, element, h[0], heat[0]), hooke_stress<F>(s, element, h[1], heat[1]),
          hooke_stress<F>(s, element, h[2], heat[2])};
}

template <class F, class X>
CLEAVE_HD TriangleForces<F::kOrder> internal_force(const StepView<X>& s, ElementId element) {
  const Shape<double> shape = s.elements.shapes[element];
  const std::array<Mat2, 3> stresses = side_stresses<F>(s, shape, element);
  return stress_forces<F::kOrder>(shape, s.elements.thickness, [&](int side) { return stresses[side]; });
}

/// See side_force.
template <class F, class X>
CLEAVE_HD std::array<Vec2, 3> side_forces(const StepView<X>& s, ElementId element) {
  const Shape<double> shape = s.elements.shapes[element];
  const std::array<Mat2, 3> stresses = side_stresses<F>(s, shape, element);
  return {side_force(shape, stresses[0], 0), side_force(shape, stresses[1], 1), side_force(shape, stresses[2], 2)};
}

/// One of those.
template <class F, class X>
CLEAVE_HD Vec2 force_on_side(const StepView<X>& s, ElementId element, int side) {
  const Shape<double> shape = s.elements.shapes[element];
  if (!s.elements.stresses.empty()) return side_force(shape, stored_stress(s, F::kOrder, element, side), side);
  const auto h = side_gradients<F::kOrder>(shape, gather_nodes<F>(s, s.nodes.displacement, element));
  const ElementThermalStrain<double> heat = s.elements.thermal_strain(element);
  // An index that varies would put them in a GPU's memory.
  const auto of_side = [&](const auto& values) { return side == 0 ? values[0] : side == 1 ? values[1] : values[2]; };
  return side_force(shape, hooke_stress<F>(s, element, of_side(h), of_side(heat)), side);
}

/// All that a facet's pose takes but the displacements.
struct FacetOutline {
  Shape<double> shape;  // of face 0
  int side;
  NodeId ends[2][2];  // of each face; only in finite kinematics
};

template <class X>
CLEAVE_HD FacetOutline outline_of(const StepView<X>& s, const Facet& facet) {
  FacetOutline outline{s.elements.shapes[facet.element[0]], facet.side[0]};
  CLEAVE_UNROLL
  for (int k = 0; k < 4; ++k) outline.ends[k / 2][k % 2] = s.elements.finite ? s.mesh.node_at(facet, k / 2, k % 2) : 0;
  return outline;
}

/// Undeformed, from its start to its end.
CLEAVE_HD Vec2 edge_of(const FacetOutline& outline) {
  return turn_right(outline.shape.area_times(2.0) * outline.shape.gradient(opposite_corner(outline.side)));
}

template <class X>
CLEAVE_HD FacetPose pose_of(const StepView<X>& s, const FacetOutline& outline) {
  if (!s.elements.finite) return facet_pose(edge_of(outline));
  const auto& u = s.nodes.displacement;
  const Vec2 stretch0 = u[outline.ends[0][1]] - u[outline.ends[0][0]];
  const Vec2 stretch1 = u[outline.ends[1][1]] - u[outline.ends[1][0]];
  return facet_pose(edge_of(outline), stretch0, stretch1);
}

template <class X>
CLEAVE_HD FacetPose pose_of(const StepView<X>& s, FacetId id) {
  return pose_of(s, outline_of(s, s.mesh.facets[id]));
}

template <class X>
CLEAVE_HD double point_area(const StepView<X>& s, const FacetPose& pose, int point) {
  return s.elements.thickness * pose.length * facet_point_weight(s.mesh.order, point);
}

}  // namespace cleave::dynamics
