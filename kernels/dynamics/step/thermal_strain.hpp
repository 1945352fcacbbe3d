#pragma once

#include "kernels/dynamics/heating.hpp"
#include "kernels/dynamics/step/heat_fields.hpp"
#include "kernels/dynamics/step/measures.hpp"

// The first launch of a heated step: each element's thermal strain, which its forces then read, and the work of its
// change.
namespace cleave::dynamics {

template <class X>
struct HeatView {
  HeatFieldsView<X> fields;
  View<const std::array<SiteId, 3>, X> element_to_sites;  // see heated_sites
  View<const double, X> expansion;                        // of each material
  View<std::array<double, 3>, X> thermal_strain;
  View<double, X> work;  // so far, for each element
};

/// It is compiled apart for a body with a stress pass, whose laws would take the others' registers.
template <class F, class X, bool kHasPass>
struct UpdateThermalStrain {
  StepView<X> s;
  HeatView<X> heat;
  BulkView<X> bulk;

  /// As with any force, that of step n works through half of the change on either side, and row n has the first half.
  /// The strain energy is quadratic in the thermal strain, so in small strain this is exact.
  CLEAVE_HD std::array<double, 1> operator()(ElementId element) const {
    const Step step = *s.clock.step;
    const ElementThermalStrain<double> before = thermal_strain_in(step - 1, element);
    const ElementThermalStrain<double> now = thermal_strain_in(step, element);
    const ElementThermalStrain<double> after = thermal_strain_in(step + 1, element);
    heat.thermal_strain[element] = now.strain;

    const std::array<double, 3> gains = energy_slopes(element, now);
    const auto add_half = [&](double work, const ElementThermalStrain<double>& from,
                              const ElementThermalStrain<double>& to) {
      CLEAVE_UNROLL
      for (int side = 0; side < 3; ++side) work = mul_add(0.5 * gains[side], to.strain[side] - from.strain[side], work);
      return work;
    };
    const double row = add_half(heat.work[element], before, now);
    heat.work[element] = add_half(row, now, after);
    return {s.mesh.owns(element) ? row : 0};
  }

 private:
  [[nodiscard]] CLEAVE_HD std::array<double, 3> energy_slopes(ElementId element,
                                                              const ElementThermalStrain<double>& now) const {
    if constexpr (kHasPass) {
      ElementState state;
      return coming_stress<F>(s, bulk, element, state).thermal_slope;
    } else {
      return thermal_energy_slope<F::kOrder, F::kFinite>(s.elements.shapes[element], s.elements.lame(element),
                                                         s.elements.thickness,
                                                         gather_nodes<F>(s, s.nodes.displacement, element), now);
    }
  }

  [[nodiscard]] CLEAVE_HD ElementThermalStrain<double> thermal_strain_in(Step step, ElementId element) const {
    const std::array<double, 3> temperature_change = heat.fields.changes_in(step, heat.element_to_sites[element]);
    const double expansion = heat.expansion[s.elements.to_material.empty() ? 0 : s.elements.to_material[element]];
    return element_thermal_strain(F::kOrder, s.elements.plane_stress, expansion, temperature_change);
  }
};

template <class F, bool kMeasure, class X>
void warm_elements(X& exec, const StepView<X>& s, const HeatView<X>& heat, const BulkView<X>& bulk) {
  if (heat.thermal_strain.empty()) return;
  const auto launch = [&](const auto& work) {
    launch_with_terms<kMeasure>(exec, "warm_elements", s.elements.count, work, s.ledger + kThermalSum);
  };
  if (bulk.is_on()) {
    launch(UpdateThermalStrain<F, X, true>{s, heat, bulk});
  } else {
    launch(UpdateThermalStrain<F, X, false>{s, heat, bulk});
  }
}

}  // namespace cleave::dynamics
