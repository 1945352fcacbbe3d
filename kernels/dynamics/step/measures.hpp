#pragma once

#include "kernels/dynamics/step/bulk_stress.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"
#include "kernels/dynamics/step/rows.hpp"
#include "topology/exec/launch.hpp"

// What a measured step records of a plane body.
namespace cleave::dynamics {

/// The stress pass. Where the forces do without it, only a measured step has it, for the strain energy.
template <class F, bool kMeasure, class X>
void update_stresses(X& exec, const StepView<X>& s, const BulkView<X>& bulk) {
  if (kMeasure ? !bulk.is_on() : bulk.stresses.empty()) return;
  launch_with_terms<kMeasure>(exec, "update_stress", s.elements.count, UpdateStress<F, X>{s, bulk},
                              s.ledger + kStrainSum);
}

template <class F, class X>
struct StrainEnergy {
  StepView<X> s;

  CLEAVE_HD std::array<double, 1> operator()(ElementId element) const {
    if (!s.mesh.owns(element)) return {};
    return {strain_energy<F::kOrder, F::kFinite>(
        s.elements.shapes[element], s.elements.lame(element), s.elements.thickness,
        gather_nodes<F>(s, s.nodes.displacement, element), s.elements.thermal_strain(element))};
  }
};

/// What is spent for good. Before the sites move, so that each history is as the step found it.
template <class X>
struct CohesiveEnergy {
  StepView<X> s;

  CLEAVE_HD std::array<double, 1> operator()(std::int32_t item) const {
    const FacetId id = s.cohesive.inserted.items[item];
    const Facet facet = s.mesh.facets[id];
    if (!s.mesh.owns(facet.element[0], facet.side[0])) return {};
    const FacetPose pose = pose_of(s, id);
    const FacetLaw law = s.cohesive.law_of(id);
    double sum = 0;
    for (int point = 0; point < s.cohesive.points; ++point) {
      const History history = s.cohesive.history_of(id, point);
      sum += point_area(s, pose, point == 2) *
             CohesiveLaws::visit(law.shared->kind, [&](auto kind) { return kind.energy(law, history, {}).spent; });
    }
    return {sum};
  }
};

/// Runs before the sites move, and again after for the other half of the velocity.
template <class F, class X>
struct ReadProbes {
  StepView<X> s;
  RowsView<X> rows;
  BulkView<X> bulk;
  bool moved;

  CLEAVE_HD void operator()(int index) const {
    const Probe probe = rows.probe_places[index];
    ProbeValues& values = rows.probes[rows.row() * rows.probe_count + index];
    const Vec2 velocity =
        interpolate<F::kOrder>(gather_nodes<F>(s, s.nodes.velocity, probe.element), probe.barycentric);
    if (moved) {
      values.velocity = s.clock.mean(values.velocity, in_space(velocity));
      return;
    }
    const auto u = gather_nodes<F>(s, s.nodes.displacement, probe.element);
    const CauchyStress stress = stress_at(probe, u);
    values = {in_space(interpolate<F::kOrder>(u, probe.barycentric)),
              in_space(velocity),
              stress.xx,
              stress.yy,
              stress.zz,
              stress.xy};
  }

 private:
  [[nodiscard]] CLEAVE_HD CauchyStress stress_at(const Probe& probe, const NodalVectors<F::kOrder>& u) const {
    if (bulk.is_on()) {
      ElementState state;
      const ElementStress stress = coming_stress<F>(s, bulk, probe.element, state);
      return reading_at(F::kOrder, stress, state, probe.barycentric).stress;
    }
    const Mat2 h = gradient_at(side_gradients<F::kOrder>(s.elements.shapes[probe.element], u), probe.barycentric);
    return cauchy_stress(s.elements.lame(probe.element), h, F::kFinite, s.elements.plane_stress,
                         s.elements.thermal_strain(probe.element).at(probe.barycentric));
  }
};

/// Reads what a step is about to change. Like close_row, it changes nothing of the motion.
template <class F, class X>
void open_row(X& exec, const StepView<X>& s, const RowsView<X>& rows, const BulkView<X>& bulk) {
  const auto measure_others = [&] {
    if (!s.cohesive.laws.empty()) {
      const Extent inserted{0, s.cohesive.inserted.count, 1, s.cohesive.facet_count};
      exec.sum("measure_cohesive", inserted, CohesiveEnergy<X>{s}, s.ledger + kFractureSum);
    }
    if (rows.probe_count > 0) exec.for_each("probes", rows.probe_count, ReadProbes<F, X>{s, rows, bulk, false});
  };
  if (bulk.is_on()) return measure_others();  // its pass sums the strain energy
  exec.sum("measure_strain", {s.elements.count}, StrainEnergy<F, X>{s}, s.ledger + kStrainSum);
  exec.beside_last(measure_others);
}

/// Moves the step's sums into its row.
template <class F, class X>
void close_row(X& exec, const StepView<X>& s, const RowsView<X>& rows) {
  if (rows.probe_count > 0) exec.for_each("probes", rows.probe_count, ReadProbes<F, X>{s, rows, {}, true});
  exec.for_each("close_row", rows.sum_count, CloseRow<X>{rows});
}

}  // namespace cleave::dynamics
