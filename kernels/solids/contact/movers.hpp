#pragma once

#include "kernels/solids/contact/views.hpp"

// The nodes that a step's constraints may move.
namespace cleave::solids {

/// Of the threads that call this for one node, one lists it.
template <class X>
CLEAVE_HD void list_node(const ConstraintsView<X>& c, TouchedNode touched) {
  std::int32_t& mover = c.node_to_mover[touched.node];
  if (atomic_peek(mover) == 0 && atomic_swap(mover, 1) == 0) c.nodes[atomic_add(c.counters->movers, 1)] = touched;
}

/// Which slot of its site leads a node's fan.
CLEAVE_HD int slot_of_node(const Star& star, NodeId node) { return node == star.site ? 0 : node - star.before_copies; }

/// For the name of a force: the first cell of the element in that slot, and which of its nodes this is.
template <class X>
CLEAVE_HD std::array<std::int32_t, 2> leader_of_node(const StepView<X>& s, TouchedNode touched) {
  const Star star = Star::of(s.mesh, touched.site);
  const std::int32_t incidence = s.mesh.incidences[star.first_incidence + slot_of_node(star, touched.node)];
  const int nodes = element_nodes(s.mesh.order);
  return {incidence / nodes * element_cells(s.mesh.order), incidence % nodes};
}

/// Calls `visit(restraint)` for each support and dashpot that acts on a node in this step.
template <class X, class Visit>
CLEAVE_HD void for_each_restraint_on(const StepView<X>& s, TouchedNode touched, const Visit& visit) {
  if (s.drives.restraints.empty()) return;
  const Star star = Star::of(s.mesh, touched.site);
  for (std::int32_t k = s.drives.first_restraint[star.site]; k < s.drives.first_restraint[star.site + 1]; ++k) {
    const Restraint restraint = s.drives.restraints[k];
    if (star.node(leader_of(s.mesh, star, restraint.slot)) == touched.node &&
        s.drives.sample(*s.clock.step, restraint.boundary).active)
      visit(restraint);
  }
}

/// A bit for each.
template <class X>
CLEAVE_HD std::uint8_t held_components(const StepView<X>& s, TouchedNode touched) {
  std::uint8_t held = 0;
  for_each_restraint_on(s, touched, [&](const Restraint& restraint) {
    if (restraint.kind != Restraint::kDashpot) held |= 1U << restraint.component;
  });
  return held;
}

/// Before the step. An item for each mover.
template <class X>
struct ReadyMovers {
  StepView<X> s;
  ConstraintsView<X> c;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const NodeId node = c.nodes[item].node;
    c.movers[item] = {.inverse_mass = s.nodes.inverse_mass[node], .held = held_components(s, c.nodes[item])};
    c.before[item] = {s.nodes.displacement[node], s.nodes.velocity[node]};
    c.node_to_mover[node] = item + 1;
  }
};

}  // namespace cleave::solids
