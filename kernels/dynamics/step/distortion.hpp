#pragma once

#include "kernels/dynamics/step/bulk_stress.hpp"
#include "kernels/dynamics/step/distortion_gauge.hpp"
#include "kernels/elements/stiffness_measure.hpp"

namespace cleave::dynamics {

/// Gauges the stiffness_measure of the elements whose laws allow large strains.
template <class F, class X>
struct MeasureDistortion {
  StepView<X> s;
  BulkView<X> bulk;
  DistortionGauge gauge;

  CLEAVE_HD void operator()(ElementId element) const {
    const PointSetting setting = bulk.setting_of(element, 0);
    if (setting.is_hooke()) return;
    const Shape<double> shape = s.elements.shapes[element];
    gauge.add(element, gather_nodes<F>(s, s.nodes.displacement, element), gather_nodes<F>(s, s.nodes.velocity, element),
              [&](const NodalVectors<F::kOrder>& u) {
                return stiffness_measure<F::kOrder>(shape, s.elements.lame(element), setting.material->sharing, u) *
                       shape.area_times(s.elements.thickness) / (s.elements.mass[element] * gauge.unit);
              });
  }
};

}  // namespace cleave::dynamics
