#pragma once

#include "kernels/dynamics/group_layout.hpp"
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

template <class X>
CLEAVE_HD bool is_cohesive(const StepView<X>& s, FacetId facet) {
  return s.cohesive.facet_to_law[facet] >= 0 && s.mesh.cut_at[facet] != kIntact;
}

/// What the pass of bulk_stress.hpp has left for the middle of a side.
template <class X>
CLEAVE_HD Mat2 stored_stress(const StepView<X>& s, int order, ElementId element, int side) {
  const GroupLayout layout = stress_layout(stress_points(order));
  const int column = order == 1 ? 0 : 2 * side;
  return {s.elements.stresses[layout.place(element, column)], s.elements.stresses[layout.place(element, column + 1)]};
}

template <class X>
CLEAVE_HD std::array<Mat2, 3> stored_stresses(const StepView<X>& s, int order, ElementId element) {
  const auto stress = [&](int side) { return stored_stress(s, order, element, side); };
  return {stress(0), stress(1), stress(2)};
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
  if (!s.elements.stresses.empty()) return stored_stresses(s, F::kOrder, element);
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

/// All that a facet's pose takes, as it is loaded.
template <class Real>
struct FacetOutline {
  Shape<Real> shape;         // of face 0
  FlagsOf<Real> side;        // a bit for each
  Vector2<Real> stretch[2];  // of each face: its end's displacement less its start's; only in finite kinematics

  /// Undeformed, from its start to its end.
  [[nodiscard]] CLEAVE_HD Vector2<Real> edge() const {
    const auto across = [&](int k) { return shape.gradient(opposite_corner(k)); };
    return turn_right(shape.area_times(2.0) *
                      choose(has_flag(side, 1), across(0), choose(has_flag(side, 2), across(1), across(2))));
  }
};

/// `facet_in(lane)` gives each one's Facet.
template <class Real, class X, class FacetIn>
CLEAVE_HD void load_outline(const StepView<X>& s, const FacetIn& facet_in, FacetOutline<Real>& outline) {
  const auto shape_in = [&](int lane) -> const Shape<double>& { return s.elements.shapes[facet_in(lane).element[0]]; };
  const auto displacement = [&](int face, int point) {
    return from_lanes<Real>(
        [&](int lane) -> const Vec2& { return s.nodes.displacement[s.mesh.node_at(facet_in(lane), face, point)]; });
  };
  outline.shape.g1 = from_lanes<Real>([&](int lane) -> const Vec2& { return shape_in(lane).g1; });
  outline.shape.g2 = from_lanes<Real>([&](int lane) -> const Vec2& { return shape_in(lane).g2; });
  outline.side = from_lanes<Real>([&](int lane) { return 1U << facet_in(lane).side[0]; });
  outline.stretch[0] = outline.stretch[1] = {0, 0};
  if (!s.elements.finite) return;
  CLEAVE_UNROLL
  for (int face = 0; face < 2; ++face) outline.stretch[face] = displacement(face, 1) - displacement(face, 0);
}

template <class X>
CLEAVE_HD FacetOutline<double> outline_of(const StepView<X>& s, const Facet& facet) {
  const auto only = [&](int /*lane*/) { return facet; };
  FacetOutline<double> outline;
  load_outline(s, only, outline);
  return outline;
}

template <class Real, class X>
CLEAVE_HD BasicPose<Real> pose_of(const StepView<X>& s, const FacetOutline<Real>& outline) {
  const Vector2<Real> edge = outline.edge();
  return s.elements.finite ? facet_pose(edge, outline.stretch[0], outline.stretch[1]) : facet_pose(edge);
}

template <class X>
CLEAVE_HD FacetPose pose_of(const StepView<X>& s, FacetId id) {
  return pose_of(s, outline_of(s, s.mesh.facets[id]));
}

template <class Real, class X>
CLEAVE_HD Real point_area(const StepView<X>& s, const BasicPose<Real>& pose, MaskOf<Real> is_middle) {
  const Real weight = choose(is_middle, facet_point_weight(s.mesh.order, 2), facet_point_weight(s.mesh.order, 0));
  return s.elements.thickness * pose.length * weight;
}

}  // namespace cleave::dynamics
