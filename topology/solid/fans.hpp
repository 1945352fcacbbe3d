#pragma once

#include "topology/solid/stars.hpp"

// Splits one site of a solid. All that this leaves depends only on which facets are cut, and not on when.

namespace cleave::solids {

/// By union-find over the spokes that hold.
template <class X>
CLEAVE_HD void find_leaders(const CutMeshView<X>& mesh, const Star& star) {
  const auto leader = [&](int slot) -> Slot& { return mesh.leaders[star.first_incidence + slot]; };
  const auto root = [&](Slot slot) {
    while (leader(slot) != slot) slot = leader(slot) = leader(leader(slot));
    return slot;
  };
  for (int slot = 0; slot < star.valence; ++slot) leader(slot) = static_cast<Slot>(slot);
  for (int k = 0; k < star.spokes; ++k) {
    const Spoke spoke = mesh.spokes[star.first_spoke + k];
    if (mesh.cut_at[spoke.facet()] != kIntact) continue;
    const Slot a = root(spoke.slot[0]), b = root(spoke.slot[1]);
    leader(a < b ? b : a) = a < b ? a : b;
  }
  for (int slot = 0; slot < star.valence; ++slot) leader(slot) = leader(leader(slot));
}

/// Lists the spokes that join two copies and whose facet `is_cohesive`. Each goes in the first phase in which both its
/// copies are idle, so the links of one phase can be solved at once. It uses next_in_fan as working space.
template <class X, class IsCohesive>
CLEAVE_HD void find_links(const CutMeshView<X>& mesh, const Star& star, const IsCohesive& is_cohesive) {
  const auto link = [&](int k) -> Link& { return mesh.links[star.first_spoke + k]; };
  const auto busy_until = [&](int slot) -> Slot& {
    return mesh.next_in_fan[star.first_incidence + leader_of(mesh, star, slot)];
  };
  int count = 0;
  for (int k = 0; k < star.spokes; ++k) {
    const Spoke spoke = mesh.spokes[star.first_spoke + k];
    if (leader_of(mesh, star, spoke.slot[0]) != leader_of(mesh, star, spoke.slot[1]) && is_cohesive(spoke.facet()))
      link(count++).spoke = static_cast<std::uint16_t>(k);
  }
  mesh.link_counts[star.site] = static_cast<std::uint16_t>(count);

  for (int slot = 0; slot < star.valence; ++slot) mesh.next_in_fan[star.first_incidence + slot] = 0;
  for (int first = 0, end = 0, phase = 1; first < count; first = end, ++phase) {
    for (int k = first; k < count; ++k) {
      const Link taken = link(k);
      const Spoke spoke = mesh.spokes[star.first_spoke + taken.spoke];
      if (busy_until(spoke.slot[0]) == phase || busy_until(spoke.slot[1]) == phase) continue;
      busy_until(spoke.slot[0]) = busy_until(spoke.slot[1]) = static_cast<Slot>(phase);
      link(k) = link(end);
      link(end++) = taken;
    }
    for (int k = first; k < end; ++k) link(k).phase_end = static_cast<std::uint16_t>(end);
  }
}

/// Gives each fan a node of its own, and counts the fans. It calls `inherit(parent, copy)` for each new one.
template <class X, class IsCohesive, class Inherit>
CLEAVE_HD int regroup_site(const CutMeshView<X>& mesh, const Star& star, const IsCohesive& is_cohesive,
                           const Inherit& inherit) {
  find_leaders(mesh, star);
  find_links(mesh, star, is_cohesive);

  const auto next = [&](int slot) -> Slot& { return mesh.next_in_fan[star.first_incidence + slot]; };
  for (int slot = 0; slot < star.valence; ++slot) next(slot) = 0;
  int fans = 0;
  for (int slot = star.valence - 1; slot >= 0; --slot) {
    const int leader = leader_of(mesh, star, slot);
    NodeId& node = mesh.element_to_nodes[mesh.incidences[star.first_incidence + slot]];
    if (leader == slot) {
      ++fans;
      if (node != star.node(slot)) inherit(node, star.node(slot));
    } else {
      next(slot) = next(leader);
      next(leader) = static_cast<Slot>(slot);
    }
    node = star.node(leader);
  }
  return fans;
}

}  // namespace cleave::solids
