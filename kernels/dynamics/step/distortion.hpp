#pragma once

#include "kernels/dynamics/step/bulk_stress.hpp"
#include "kernels/elements/stiffness_measure.hpp"

namespace cleave::dynamics {

/// Finds the highest stiffness_measure over density among the elements whose laws allow large strains: now, and after
/// `horizon` at the present velocities.
template <class F, class X>
struct MeasureDistortion {
  StepView<X> s;
  BulkView<X> bulk;
  double horizon, unit;
  std::int32_t* highest;  // a float's bits, in that unit; then 1 + an element that is beyond `limit`
  double limit;

  CLEAVE_HD void operator()(ElementId element) const {
    const PointSetting setting = bulk.setting_of(element, 0);
    if (setting.is_hooke()) return;
    const Shape<double> shape = s.elements.shapes[element];
    const auto u = gather_nodes<F>(s, s.nodes.displacement, element);
    auto later = gather_nodes<F>(s, s.nodes.velocity, element);
    CLEAVE_UNROLL
    for (int k = 0; k < F::kNodes; ++k) later[k] = mul_add(horizon, later[k], u[k]);
    const auto measure = [&](const NodalVectors<F::kOrder>& at) {
      return stiffness_measure<F::kOrder>(shape, s.elements.lame(element), setting.material->sharing, at) *
             shape.area_times(s.elements.thickness) / (s.elements.mass[element] * unit);
    };
    // Straight on, a fast element would seem to turn inside out. The law will stop it first.
    constexpr double kMostGrowth = 16;
    const double now = measure(u);
    const auto value = static_cast<float>(larger(now, smaller(measure(later), kMostGrowth * now)));
    std::int32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    if (bits > atomic_peek(highest[0])) atomic_raise(highest[0], bits);
    if (!(now <= limit)) atomic_raise(highest[1], element + 1);
  }
};

}  // namespace cleave::dynamics
