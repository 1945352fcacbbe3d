#pragma once

#include "kernels/dynamics/step/bulk_stress.hpp"
#include "kernels/dynamics/step/obstacle_contact.hpp"
#include "topology/exec/launch.hpp"

// What a measured step records. Rows wait on the device, in a ring, until the host collects them.
namespace cleave::dynamics {

template <class X>
struct RowsView {
  View<SharedSum, X> sums;  // the ledger's, then x and y of each boundary's force
  View<double, X> totals;
  View<ObstacleReading, X> obstacles;
  View<ProbeValues, X> probes;
  View<const Probe, X> probe_places;
  int sum_count, obstacle_count, probe_count;
  const std::int32_t* rows;

  [[nodiscard]] CLEAVE_HD std::int64_t row() const { return *rows % kWaitingRows; }
};

/// Launches work that returns its terms of the ledger. Only a measured step adds them up, into `sums`.
/// `count` is a number or an Extent.
template <bool kMeasure, class X, class Count, class Work>
void launch_with_terms(X& exec, const char* name, Count count, const Work& work, [[maybe_unused]] SharedSum* sums) {
  if constexpr (kMeasure) {
    exec.sum(name, Extent{count}, work, sums);
  } else {
    exec.for_each(name, count, work);
  }
}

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
      values.velocity = s.clock.mean(values.velocity, velocity);
      return;
    }
    const auto u = gather_nodes<F>(s, s.nodes.displacement, probe.element);
    const CauchyStress stress = stress_at(probe, u);
    values = {interpolate<F::kOrder>(u, probe.barycentric), velocity, stress.xx, stress.yy, stress.zz, stress.xy};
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

template <class X>
struct MoveObstacles {
  StepView<X> s;
  RowsView<X> rows;

  CLEAVE_HD void operator()(int obstacle) const {
    const ObstacleReading reading = move_obstacle(s, obstacle);
    if (s.clock.measuring) rows.obstacles[rows.row() * rows.obstacle_count + obstacle] = reading;
  }
};

template <class X>
struct CloseRow {
  RowsView<X> rows;

  CLEAVE_HD void operator()(int sum) const { rows.totals[rows.row() * rows.sum_count + sum] = rows.sums[sum].take(); }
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
