#pragma once

#include "kernels/dynamics/group_layout.hpp"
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
  View<double, X> states;
  View<Vec2, X> stresses;        // by stress_layout; empty if the forces do without
  View<std::uint8_t, X> stamps;  // for each element, the stress_stamp of the step that last stored those
  StateFields fields;
  BulkViscosity viscosity;
  GroupLayout layout;
  const FewMaterials* few;  // in the host's memory; null unless the materials qualify
  bool plane_stress, may_yield;

  [[nodiscard]] CLEAVE_HD bool is_on() const { return !materials.empty(); }

  [[nodiscard]] CLEAVE_HD PointSetting setting_of(ElementId element, double dt) const {
    const BulkMaterial& material = materials[to_material.empty() ? 0 : to_material[element]];
    return {.material = &material,
            .law = material.law == kNone ? nullptr : &laws[material.law],
            .curves = curves.data,
            .dt = dt,
            .plane_stress = plane_stress,
            .may_yield = may_yield,
            .across_from_volume = material.across_from_volume};
  }

  [[nodiscard]] CLEAVE_HD double& number(ElementId element, int column) const {
    return states[layout.place(element, column)];
  }

  [[nodiscard]] CLEAVE_HD ElementState state_of(ElementId element, int order) const {
    ElementState state{};
    int column = 0;
    for_each_stored(fields, order, state, [&](double& value) { value = number(element, column++); });
    return state;
  }

  CLEAVE_HD void store_stresses(ElementId element, int order, const std::array<Mat2, 3>& nominal) const {
    const GroupLayout places = stress_layout(stress_points(order));
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (k >= stress_points(order)) continue;
      stresses[places.place(element, 2 * k)] = nominal[k].x;
      stresses[places.place(element, 2 * k + 1)] = nominal[k].y;
    }
  }
};

/// It differs from the last step's, and from that of stresses which were never stored.
CLEAVE_HD std::uint8_t stress_stamp(Step step) { return static_cast<std::uint8_t>(1 + (step & 1)); }

/// To a total in global memory that no other thread touches. A GPU adds in its cache, and need not fetch the total.
CLEAVE_HD void add_to_own(double& total, double value) {
#ifdef __CUDA_ARCH__
  asm volatile("red.global.add.f64 [%0], %1;" ::"l"(__cvta_generic_to_global(&total)), "d"(value) : "memory");
#else
  total += value;
#endif
}

/// Acts as an ElementState, but loads each part only when it is due, and stores what has changed of it at once.
/// `read(column)` gives a number of the points, as the last step left it.
template <int kOrder, class X, class Read>
struct StoredState {
  const BulkView<X>& bulk;
  StateFields fields;  // the view's, of which a kernel may know some as it is compiled
  ElementId element;
  Read read;

  template <class Update>
  CLEAVE_HD void update_point(int k, const Update& update) const {
    PointState point{};
    int column = k * fields.point_width();
    fields.for_each_of_point(point, [&](double& number, bool /*always*/) { number = read(column++); });
    const bool has_flowed = update(point);
    column = k * fields.point_width();
    fields.for_each_of_point(point, [&](double number, bool always) {
      if (always || has_flowed) bulk.number(element, column) = number;
      ++column;
    });
  }

  CLEAVE_HD void add_plastic_work(double work) const {
    add_to_own(bulk.number(element, fields.plastic_work_column(kOrder)), work);
  }

  template <class Update>
  CLEAVE_HD void update_viscous(const Update& update) const {
    double& work = bulk.number(element, fields.viscous_column(kOrder));
    double& stress = bulk.number(element, fields.viscous_column(kOrder) + 1);
    ViscousState viscous{work, stress};
    update(viscous);
    work = viscous.work;
    stress = viscous.stress;
  }

  [[nodiscard]] CLEAVE_HD double plastic_work() const {
    return fields.flow ? bulk.number(element, fields.plastic_work_column(kOrder)) : 0;
  }
  [[nodiscard]] CLEAVE_HD double viscous_work() const {
    return fields.viscosity ? bulk.number(element, fields.viscous_column(kOrder)) : 0;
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
    const auto read = [&](int column) { return bulk.number(element, column); };
    const StoredState<F::kOrder, X, decltype(read)> state{bulk, bulk.fields, element, read};
    const bool needs_velocity = bulk.fields.flow || bulk.fields.viscosity;
    const ElementStress stress = update_element<F>(
        element_setting(s, bulk, element), gather_nodes<F>(s, s.nodes.displacement, element),
        needs_velocity ? gather_nodes<F>(s, s.nodes.velocity, element) : NodalVectors<F::kOrder>{}, state);
    if (!bulk.stresses.empty()) {
      bulk.store_stresses(element, F::kOrder, stress.nominal);
      bulk.stamps[element] = stress_stamp(*s.clock.step);
    }
    if (!s.mesh.owns(element)) return {};
    return {stress.energy, state.plastic_work(), state.viscous_work()};
  }
};

}  // namespace cleave::dynamics
