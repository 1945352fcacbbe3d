#pragma once

#include "kernels/dynamics/step/distortion_gauge.hpp"
#include "kernels/elements/tet_stiffness.hpp"
#include "kernels/solids/step/views.hpp"

// The pass over the elements. Each stores its own forces, which the sites then gather.

namespace cleave::solids {

/// Gives the forces on its nodes. It leaves what the test of its facets needs, and flags it if one may crack.
template <int kOrder, class X>
CLEAVE_HD NodeVectors<kOrder> exert_stress(const StepView<X>& s, ElementId element, const TetShape& shape,
                                           const PointTensors<kOrder>& stress) {
  const auto has_retired = [&] { return kIsCpu<X> && std::isinf(s.elements.crack_threshold[element]); };
  if (!s.cracks.laws.empty() && is_check_step(s.clock) && !has_retired()) {
    const double threshold = s.elements.crack_threshold[element];
    bool is_loaded = false;
    CLEAVE_UNROLL
    for (int side = 0; side < kSides; ++side) {
      const Vec3 force = side_force<kOrder>(shape, stress, side), area = shape.side_vector(side);
      if (kOrder == 2) s.elements.side_forces[kSides * element + side] = force;
      is_loaded |= dot(force, force) >= threshold * threshold * dot(area, area);
    }
    if (is_loaded) s.elements.flagged.push(element);
  }
  return node_forces<kOrder>(shape, stress);
}

template <int kOrder, class X>
CLEAVE_HD void store_forces(const StepView<X>& s, ElementId element, const NodeVectors<kOrder>& forces) {
  CLEAVE_UNROLL
  for (int k = 0; k < kNodesOf<kOrder>; ++k) s.elements.forces[element_nodes(kOrder) * element + k] = forces[k];
}

/// For a body that is_merely_elastic.
template <int kOrder, bool kFinite, class X>
struct ElasticForces {
  StepView<X> s;
  ElementId first = 0;

  CLEAVE_HD NodeVectors<kOrder> find(ElementId element, double& energy) const {
    const TetShape shape = s.shape_of(element);
    const Lame<double> lame = s.elements.material(element).lame;
    PointTensors<kOrder> tensors =
        point_gradients<kOrder>(shape, s.template at_nodes<kOrder>(s.nodes.displacement, element));
    CLEAVE_UNROLL
    for (int k = 0; k < kPointsOf<kOrder>; ++k) {
      const Symmetric3 strain = strain_in(tensors[k], kFinite), stress = hooke_stress(lame, strain);
      energy += 0.5 / gauss_points(kOrder) * shape.volume * stress.contract(strain);
      tensors[k] = nominal_of(stress, tensors[k], kFinite);
    }
    return exert_stress<kOrder>(s, element, shape, tensors);
  }

  /// Returns the strain energy.
  CLEAVE_HD std::array<double, 1> operator()(std::int32_t item) const {
    const ElementId element = first + item;
    double energy = 0;
    store_forces<kOrder>(s, element, find(element, energy));
    return {s.owns(element) ? energy : 0};
  }
};

/// In the step that lies `ahead` of this one.
template <class X>
CLEAVE_HD AtPoints<double> thermal_strain_in(const StepView<X>& s, const BulkView<X>& bulk, ElementId element,
                                             int ahead) {
  if (bulk.heated_corners.empty()) return {};
  return thermal_strains(s.mesh.order, s.elements.material(element).expansion,
                         bulk.heat.changes_in(*s.clock.step + ahead, bulk.heated_corners[element].of));
}

template <class X>
CLEAVE_HD TetSetting setting_of(const StepView<X>& s, const BulkView<X>& bulk, ElementId element) {
  TetSetting setting{{&s.elements.material(element), bulk.laws, bulk.curves, bulk.stiffnesses, s.clock.dt,
                      s.elements.finite, bulk.may_yield},
                     s.mesh.order,
                     s.shape_of(element),
                     thermal_strain_in(s, bulk, element, 0),
                     thermal_strain_in(s, bulk, element, -1),
                     bulk.viscosity,
                     s.clock.first};
  for (int k = 0; k < kCorners; ++k) setting.step_heat[k] = setting.thermal_strain[k] - setting.step_heat[k];
  return setting;
}

template <class X>
CLEAVE_HD StoredPoints stored_of(const StepView<X>& s, const BulkView<X>& bulk, ElementId element, bool advances) {
  return {bulk.fields, bulk.stored == nullptr ? nullptr : bulk.stored + element, s.mesh.element_count, advances};
}

/// For any other body. It advances the state of the element's points.
template <int kOrder, class X>
struct BulkForces {
  StepView<X> s;
  BulkView<X> bulk;
  ElementId first;

  /// Returns the two halves of each of the ledger's sums up to that of heat.
  CLEAVE_HD std::array<double, 8> operator()(std::int32_t item) const {
    const ElementId element = first + item;
    static_assert(dynamics::kStrainSum == 0 && dynamics::kPlasticSum == 1 && dynamics::kThermalSum == 3);
    const TetSetting setting = setting_of(s, bulk, element);
    const TetStress stress = update_tetrahedron<kOrder>(
        setting, s.template at_nodes<kOrder>(s.nodes.displacement, element),
        s.template at_nodes<kOrder>(s.nodes.velocity, element), stored_of(s, bulk, element, true));
    store_forces<kOrder>(s, element, exert_stress<kOrder>(s, element, setting.shape, nominal_stresses<kOrder>(stress)));
    if (!s.owns(element)) return {};

    const AtPoints<double> coming = thermal_strain_in(s, bulk, element, 1);
    Power heat{};
    for (int k = 0; k < gauss_points(kOrder); ++k)
      heat.add(0.5 * stress.thermal_slope[k], setting.step_heat[k], coming[k] - setting.thermal_strain[k]);
    return {stress.energy, 0, stress.plastic_work, 0, stress.viscous_work, 0, heat.before, heat.after};
  }
};

/// As dynamics::MeasureDistortion.
template <int kOrder, class X>
struct MeasureDistortion {
  StepView<X> s;
  dynamics::DistortionGauge gauge;

  CLEAVE_HD void operator()(ElementId element) const {
    const SolidMaterial& material = s.elements.material(element);
    if (material.law == kNone) return;
    const TetShape shape = s.shape_of(element);
    gauge.add(element, s.template at_nodes<kOrder>(s.nodes.displacement, element),
              s.template at_nodes<kOrder>(s.nodes.velocity, element), [&](const NodeVectors<kOrder>& u) {
                return frequency_factor(kOrder) * stiffness_bound<kOrder>(shape, material.lame, material.sharing, u) *
                       shape.volume / (s.elements.mass[element] * gauge.unit);
              });
  }
};

}  // namespace cleave::solids
