#pragma once

#include "kernels/dynamics/step/rows.hpp"
#include "kernels/materials/cohesive_laws.hpp"
#include "kernels/solids/step/element_forces.hpp"

// What a solid's step records, and how it ends.

namespace cleave::solids {

/// What is spent for good. Before the sites move, so that each history is as the step found it.
template <class X>
struct CohesiveEnergy {
  StepView<X> s;

  CLEAVE_HD std::array<double, 1> operator()(std::int32_t item) const {
    const FacetId id = s.cracks.inserted.items[item];
    const Facet facet = s.mesh.facets[id];
    if (!s.owns(facet.element[0], facet_node(facet, 0, 0))) return {};
    const FacetLaw law = s.cracks.law_of(id);
    double sum = 0;
    for (int point = 0; point < s.cracks.points; ++point) {
      const History history = s.cracks.history_of(id, point);
      sum += point_weight(s.mesh.order, point) *
             CohesiveLaws::visit(law.shared->kind, [&](auto kind) { return kind.energy(law, history, {}).spent; });
    }
    return {s.cracks.pose[id].area * sum};
  }
};

/// Runs before the elements advance their state, and again once the nodes have `moved`, for the other half of the
/// velocity.
template <int kOrder, class X>
struct ReadProbes {
  StepView<X> s;
  BulkView<X> bulk;
  dynamics::RowsView<X> rows;
  bool moved;

  CLEAVE_HD void operator()(int index) const {
    const auto [element, first_three] = rows.probe_places[index];
    const Barycentric4 at{first_three[0], first_three[1], first_three[2],
                          1 - first_three[0] - first_three[1] - first_three[2]};
    const auto interpolate = [&](const NodeVectors<kOrder>& values) {
      Vec3 sum{0, 0, 0};
      for (int k = 0; k < element_nodes(kOrder); ++k) sum = mul_add(node_weight(kOrder, k, at), values[k], sum);
      return sum;
    };
    dynamics::ProbeValues& values = rows.probes[rows.row() * rows.probe_count + index];
    const NodeVectors<kOrder> velocity = s.template at_nodes<kOrder>(s.nodes.velocity, element);
    if (moved) {
      values.velocity = s.clock.mean(values.velocity, interpolate(velocity));
      return;
    }
    const NodeVectors<kOrder> u = s.template at_nodes<kOrder>(s.nodes.displacement, element);
    const TetStress stress =
        update_tetrahedron<kOrder>(setting_of(s, bulk, element), u, velocity, stored_of(s, bulk, element, false));
    const auto [normal, shear] = reading_in(kOrder, stress, at).stress;
    values = {interpolate(u), interpolate(velocity), normal.x, normal.y, normal.z, shear.x, shear.y, shear.z};
  }
};

/// Adds the step's half_work to the totals, and to the ledger. An item for each LedgerSum.
template <class X>
struct BookWork {
  StepView<X> s;
  View<double, X> totals;
  bool enters_ledger;

  CLEAVE_HD void operator()(int sum) const {
    const double row = totals[sum] + s.half_work[half_of(sum, false)].take();
    const double total = row + s.half_work[half_of(sum, true)].take();
    if (dynamics::is_work(sum)) totals[sum] = total;
    if (enters_ledger) s.ledger[sum].add(row);
  }
};

/// One item.
struct EndStep {
  Counters* counters;
  bool measuring;

  CLEAVE_HD void operator()(int /*only*/) const {
    ++counters->step;
    counters->rows += measuring ? 1 : 0;
    counters->flagged = counters->stale = 0;
    counters->dealt = {};
    counters->solves += counters->split_before;
    counters->split_before = counters->split;
  }
};

}  // namespace cleave::solids
