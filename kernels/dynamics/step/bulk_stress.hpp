#pragma once

#include "kernels/dynamics/step/gather.hpp"
#include "kernels/elements/bulk_element.hpp"

// The pass that advances each element's state, and leaves its stresses for the forces and the cracking criterion.
namespace cleave::dynamics {

template <class X>
struct BulkView {
  View<const BulkMaterial, X> materials;  // empty if there is no such pass
  View<const std::int32_t, X> to_material;
  View<const StoredLaw, X> laws;
  View<const Vec2, X> curves;
  View<double, X> states;  // each stored number of all elements, and then the next, so that neighbors load together
  View<Mat2, X> stresses;  // stress_points for each element; empty if the forces do without
  StateFields fields;
  BulkViscosity viscosity;
  ElementId count;
  bool plane_stress, may_yield;

  [[nodiscard]] CLEAVE_HD bool is_on() const { return !materials.empty(); }

  [[nodiscard]] CLEAVE_HD PointSetting setting_of(ElementId element, double dt) const {
    const BulkMaterial& material = materials[to_material.empty() ? 0 : to_material[element]];
    return {&material, material.law == kNone ? nullptr : &laws[material.law], curves.data, dt, plane_stress, may_yield};
  }

  [[nodiscard]] CLEAVE_HD ElementState state_of(ElementId element, int order) const {
    ElementState state{};
    std::int64_t next = element;
    for_each_stored(fields, order, state, [&](double& number, bool /*always*/) {
      number = states[next];
      next += count;
    });
    return state;
  }

  CLEAVE_HD void store(ElementId element, int order, const ElementState& state, bool has_flowed) const {
    std::int64_t next = element;
    for_each_stored(fields, order, state, [&](double number, bool always) {
      if (always || has_flowed) states[next] = number;
      next += count;
    });
  }
};

template <class X>
CLEAVE_HD ElementSetting element_setting(const StepView<X>& s, const BulkView<X>& bulk, ElementId element) {
  return {bulk.setting_of(element, s.clock.dt),
          s.elements.shapes[element],
          s.elements.thickness,
          s.elements.thermal_strain(element).strain,
          bulk.viscosity,
          s.clock.first};
}

/// What this step's pass will find, for those that come before it. `state` becomes the one that it will leave.
template <class F, class X>
CLEAVE_HD ElementStress coming_stress(const StepView<X>& s, const BulkView<X>& bulk, ElementId element,
                                      ElementState& state) {
  state = bulk.state_of(element, F::kOrder);
  return update_element_at_rest<F>(element_setting(s, bulk, element), gather_nodes<F>(s, s.nodes.displacement, element),
                                   state);
}

template <class F, class X>
struct UpdateStress {
  StepView<X> s;
  BulkView<X> bulk;

  /// The ledger's sums from kStrainSum on.
  CLEAVE_HD std::array<double, 3> operator()(ElementId element) const {
    ElementState state = bulk.state_of(element, F::kOrder);
    const bool needs_velocity = bulk.fields.flow || bulk.fields.viscosity;
    const ElementStress stress = update_element<F>(
        element_setting(s, bulk, element), gather_nodes<F>(s, s.nodes.displacement, element),
        needs_velocity ? gather_nodes<F>(s, s.nodes.velocity, element) : NodalVectors<F::kOrder>{}, state);
    bulk.store(element, F::kOrder, state, stress.has_flowed);
    for (int k = 0; k < stress_points(F::kOrder) && !bulk.stresses.empty(); ++k)
      bulk.stresses[stress_points(F::kOrder) * element + k] = stress.nominal[k];
    return {stress.energy, state.plastic_work, state.viscous_work};
  }
};

}  // namespace cleave::dynamics
