#pragma once

#include "kernels/contact/general_contact.hpp"
#include "kernels/dynamics/step/added_forces.hpp"
#include "kernels/dynamics/step/couples.hpp"
#include "kernels/dynamics/step/couriers.hpp"
#include "kernels/dynamics/step/measures.hpp"
#include "kernels/dynamics/step/thermal_strain.hpp"

namespace cleave::dynamics {

/// What only some cases have. Each is empty in the others, and then has no launch.
template <class X>
struct ExtrasView {
  HeatView<X> heat;
  BulkView<X> bulk;
  AddedForcesView<X> added;
  Halo<X>* halo;  // of one rank's part
};

/// Only the tiles at a part's border need its ghosts, unless one of these launches comes before them.
template <class X>
void update_ghosts_early(const StepView<X>& s, const ExtrasView<X>& extras) {
  Halo<X>& halo = *extras.halo;
  const CrackPressureView<X>& wet = extras.added.wet;
  if (s.clock.measuring || s.cohesive.has_couples()) halo.share_points(s);
  if (!extras.heat.thermal_strain.empty() || !wet.sources.empty()) halo.receive();
  if (!wet.sources.empty()) halo.nodes.share(WetCourier<X>{s.mesh, wet.site_to_source});
}

/// Takes the body from u(n) and v(n - 1/2) to u(n + 1) and v(n + 1/2). The numbers are those of "One step" in
/// docs/theory.md, and the names in brackets are the functions that do each part for one element, site or facet.
///
/// `F` is the element's order and kinematics, and `X` the back end. The schedule decides which thread does what, and
/// no bit depends on it. With `kMeasure` the same launches also add up their terms of the energy ledger.
template <class F, bool kMeasure, class X, class Schedule>
void one_step(X& exec, Schedule& schedule, const StepView<X>& s, const ExtrasView<X>& extras, const RowsView<X>& rows,
              contact::GeneralContact<X>& contact) {
  const auto& [heat, bulk, added, halo] = extras;
  if (halo != nullptr) update_ghosts_early(s, extras);
  contact.open_step(s);
  warm_elements<F, kMeasure>(exec, s, heat, bulk);
  if constexpr (kMeasure) open_row<F>(exec, s, rows, bulk);

  // 1. Sum the forces of the elements at u(n) [stress_forces]. Laws that have a state advance it first
  // [update_points]. Add local damping, the pressure in cracks, and what balances the cracks' couples.
  add_forces<kMeasure>(exec, s, added);
  if (s.cohesive.has_couples()) exec.for_each("couples", s.cohesive.facet_count, BalanceCouples<X>{s});
  schedule.template sum_forces<F, kMeasure>(s, bulk, halo);

  // 2. Find v(n + 1/2) from those forces [kicked], and from the loads and supports [apply_action].
  // 3. Correct it for the cohesive points [find_traction] and the obstacles [relax_contact].
  // 4. Move to u(n + 1) [move_node].
  // A site does these three on its own [SiteUpdate]. They leave u(n) as it is, so at the same time:
  // 5. Insert a cohesive element on each facet that the stress of u(n) overloads [insert_if_overloaded]...
  schedule.template move_nodes_and_check_facets<F, kMeasure>(s);
  // Faces that were never neighbors have no site in common, so contact corrects 3 and 4 for them [contact::Jacobi].
  contact.push_apart(s);
  book_added_forces(exec, s, added);
  if (halo != nullptr) halo->add_up_obstacle_forces(s);

  // ...and give each fan of elements that this parts a node of its own [regroup_site].
  if (!s.cohesive.laws.empty()) schedule.split_nodes(s);
  if (rows.obstacle_count > 0) {
    const auto move_obstacles = [&] {
      exec.for_each("move_obstacles", rows.obstacle_count, MoveObstacles<StepView<X>, X>{s, rows});
    };
    s.cohesive.laws.empty() ? move_obstacles() : exec.beside_last(move_obstacles);
  }

  // Other ranks have inserted the same cohesive elements on their own, and only need to hear how the sites have moved.
  if (halo != nullptr) halo->send_step(s);
  if constexpr (kMeasure) {
    if (halo != nullptr) halo->receive();
    if (halo != nullptr) halo->add_up(rows.sums.data, rows.sum_count);
    close_row<F>(exec, s, rows);
  }
}

}  // namespace cleave::dynamics
