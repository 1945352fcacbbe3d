#pragma once

#include "kernels/solids/bulk.hpp"
#include "kernels/solids/contact/general_contact.hpp"
#include "kernels/solids/schedules/colored.hpp"
#include "kernels/solids/step/added_forces.hpp"
#include "kernels/solids/step/couriers.hpp"
#include "kernels/solids/step/crack_poses.hpp"
#include "kernels/solids/step/measures.hpp"
#include "kernels/solids/step/plain_sites.hpp"

namespace cleave::solids {

/// One time step of a solid, from u(n) and v(n - 1/2) to u(n + 1) and v(n + 1/2). `X` is the back end, and `Launches`
/// are those that it makes in its own way. No bit depends on either, nor on whether the step is measured.
template <class X, class Launches>
struct OneStep {
  X& exec;
  Launches& launches;
  const ColoredSums<X>* colored;  // null on the default schedule
  StepView<X> s;
  BulkView<X> bulk;
  LocalDampingView<X> local_damping;
  dynamics::RowsView<X> rows;
  View<double, X> work;  // the totals of half_work; empty if the case has none
  bool is_merely_elastic;
  ElementId inner_elements;
  Halo<X>* halo;                         // of one rank's part
  GeneralContact<X>* contact = nullptr;  // null unless faces may touch in this step

  void take() const {
    if (halo != nullptr && (s.clock.measuring || has_couples())) halo->share_points(s);
    if (s.clock.measuring) open_row();
    // 1. Find each element's forces at u(n). The inner ones go first, while the ghosts' values are on their way.
    find_forces(0, inner_elements);
    if (halo != nullptr) halo->receive();
    find_forces(inner_elements, s.mesh.element_count);
    // 2. Insert a cohesive element on each facet that they overload. It acts from the next step.
    if (has_laws()) check_facets();
    // 3. Add the loads, local damping, and what balances the cracks' couples.
    add_forces(false);
    if (colored != nullptr) colored->add_forces(s);
    // 4. Move each site: a listed one solves for its cohesive points, supports and obstacles. Contact then
    //    corrects the nodes of free faces.
    move_sites();
    if (contact != nullptr) contact->push_apart(s);
    add_forces(true);
    if (s.drives.dashpot_count > 0) book_dashpots();
    // 5. Give each fan of elements that a new crack parts a node of its own.
    if (has_laws()) split_sites();

    if (halo != nullptr) tell_other_ranks();
    if (rows.obstacle_count > 0)
      exec.for_each("move_obstacles", rows.obstacle_count, dynamics::MoveObstacles<StepView<X>, X>{s, rows});
    const bool enters_ledger = s.clock.measuring && (halo == nullptr || halo->keeps_books());
    if (!work.empty()) exec.for_each("book_work", dynamics::kLedgerSums, BookWork<X>{s, work, enters_ledger});
    if (s.clock.measuring) close_row();
    exec.for_each("end_step", 1, EndStep{s.counters, s.clock.measuring});
  }

  void split_sites() const {
    exec.for_each("split_sites", {0, s.sites.stale.count, 1, s.mesh.site_count}, SplitSites<X>{s, false});
  }

 private:
  [[nodiscard]] bool has_laws() const { return !s.cracks.laws.empty(); }
  [[nodiscard]] bool has_couples() const { return !s.cracks.couple.empty(); }
  [[nodiscard]] Extent cohesive_elements() const { return {0, s.cracks.inserted.count, 1, s.mesh.facet_count}; }

  void find_forces(ElementId first, ElementId end) const {
    if (first == end) return;
    visit_order(s.mesh.order, [&](auto order) {
      if (!is_merely_elastic) {
        exec.sum("bulk_forces", {end - first}, BulkForces<order, X>{s, bulk, first}, s.half_work);
      } else if (s.elements.finite) {
        find_elastic_forces<order, true>(first, end);
      } else {
        find_elastic_forces<order, false>(first, end);
      }
    });
  }

  template <int kOrder, bool kFinite>
  void find_elastic_forces(ElementId first, ElementId end) const {
    if (s.clock.measuring) {
      exec.sum("element_forces", {end - first}, ElasticForces<kOrder, kFinite, X>{s, first},
               s.ledger + dynamics::kStrainSum);
    } else {
      launches.template find_elastic_forces<kOrder, kFinite>(s, first, end);
    }
  }

  void check_facets() const {
    if (s.elements.finite) exec.for_each("pose_cracks", cohesive_elements(), PoseCracks<X>{s});
    if (colored != nullptr) {
      exec.for_each("check_facets", s.mesh.facet_count, CheckAll<X>{s});
    } else {
      exec.for_each("check_facets", {0, s.elements.flagged.count, kSides, s.mesh.element_count}, CheckFlagged<X>{s});
    }
  }

  void add_forces(bool moved) const {
    const auto sum_of = [&](LedgerSum sum) { return s.half_work + half_of(sum, moved); };
    if (s.drives.loaded_count > 0)
      exec.sum("loads", {s.drives.loaded_count}, ApplyLoads<X>{s, moved}, sum_of(dynamics::kAddedExternalSum));
    if (local_damping.share > 0)
      exec.sum("local_damping", {s.mesh.own.sites}, DampLocally<X>{s, local_damping, moved},
               sum_of(dynamics::kLocalDampingSum));
    if (has_couples())
      exec.sum("couples", {kCorners * s.mesh.element_count}, BalanceCouples<X>{s, moved},
               sum_of(dynamics::kCohesiveWorkSum));
  }

  void move_sites() const {
    launches.advance_listed_sites(s);
    if (s.clock.measuring) {
      exec.sum("plain_sites", {s.mesh.own.sites}, AdvancePlainSites<true, X>{s}, s.ledger + dynamics::kKineticSum);
    } else {
      launches.advance_plain_sites(s);
    }
  }

  void book_dashpots() const {
    for (const LedgerSum sum : {dynamics::kAbsorbedSum, dynamics::kAddedExternalSum})
      exec.sum("dashpots", {s.drives.dashpot_count}, BookDashpots<X>{s, sum != dynamics::kAbsorbedSum},
               s.half_work + half_of(sum, false));
  }

  void tell_other_ranks() const {
    halo->send_step(s);
    halo->add_up_obstacle_forces(s);
    if (!work.empty()) halo->add_up(s.half_work, 2 * dynamics::kLedgerSums);
  }

  void read_probes(bool moved) const {
    if (rows.probe_count == 0) return;
    visit_order(s.mesh.order, [&](auto order) {
      exec.for_each("probes", rows.probe_count, ReadProbes<order, X>{s, bulk, rows, moved});
    });
  }

  void open_row() const {
    if (has_laws())
      exec.sum("measure_cohesive", cohesive_elements(), CohesiveEnergy<X>{s}, s.ledger + dynamics::kFractureSum);
    read_probes(false);
  }

  void close_row() const {
    if (halo != nullptr) {
      halo->receive();
      halo->add_up(rows.sums.data, rows.sum_count);
    }
    read_probes(true);
    exec.for_each("close_row", rows.sum_count, dynamics::CloseRow<X>{rows});
  }
};

}  // namespace cleave::solids
