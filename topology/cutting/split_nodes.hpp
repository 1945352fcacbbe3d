#pragma once

#include "topology/cutting/cut_mesh.hpp"

// Two ways to give a site's fans their nodes, which must agree: by site, and by element as published.
// Both call `inherit(parent, copy)` for each new node.
namespace cleave {

/// A facet's mid-side site, until that is split.
template <class X>
CLEAVE_HD SiteId middle_site(const CutMeshView<X>& mesh, const Facet& facet) {
  return mesh.node_at(facet, 0, 2);
}

/// Cuts a facet from `step` on, makes its sites stale and lists its corners. True for the one caller that finds it
/// intact.
template <class X>
CLEAVE_HD bool cut_facet(const CutMeshView<X>& mesh, FacetId id, Step step, const WorkList<X>& stale_corners) {
  const Facet facet = mesh.facets[id];
  if (atomic_swap_if(mesh.cut_at[id], kIntact, step) != kIntact) return false;
  const SiteId start = mesh.site_of(facet.element[0], facet.side[0]);
  const SiteId end = mesh.site_of(facet.element[0], next_corner(facet.side[0]));
  if (mesh.order == 2) static_cast<void>(mesh.make_stale(middle_site(mesh, facet)));
  const bool lists_start = mesh.make_stale(start);
  const bool lists_end = mesh.make_stale(end);
  if (lists_start) stale_corners.push(start);
  if (lists_end) stale_corners.push(end);
  return true;
}

/// A union-find forest of up to 16 slots, four bits each, which stays in a register.
struct PackedForest {
  static constexpr int kMostSlots = 16;
  std::uint64_t parents = 0xfedcba9876543210ULL;

  [[nodiscard]] CLEAVE_HD int get(int slot) const { return static_cast<int>(parents >> 4 * slot & 15); }
  CLEAVE_HD void set(int slot, int parent) { parents ^= static_cast<std::uint64_t>(get(slot) ^ parent) << 4 * slot; }
};

/// One of any size, in the site's own `leaders`.
template <class X>
struct StoredForest {
  View<Slot, X> parents;

  [[nodiscard]] CLEAVE_HD int get(int slot) const { return parents[slot]; }
  CLEAVE_HD void set(int slot, int parent) const { parents[slot] = static_cast<Slot>(parent); }
};

/// Joins a site's slots across its intact spokes, and leaves each pointing at the lowest of its fan.
template <class X, class Forest>
CLEAVE_HD void join_fans(const CutMeshView<X>& mesh, const Star& star, Forest& forest) {
  const auto root = [&](int slot) {
    while (forest.get(slot) != slot) slot = forest.get(slot);
    return slot;
  };
  constexpr int kAtOnce = 4;  // so that a GPU waits for their loads together
  for (int first = 0; first < star.spokes; first += kAtOnce) {
    Spoke spokes[kAtOnce];
    Step cut_at[kAtOnce];
    CLEAVE_UNROLL
    for (int k = 0; k < kAtOnce; ++k) {
      spokes[k] = mesh.spokes[star.first_spoke + (first + k < star.spokes ? first + k : first)];
      cut_at[k] = mesh.cut_at[spokes[k].facet()];
    }
    CLEAVE_UNROLL
    for (int k = 0; k < kAtOnce; ++k) {
      if (cut_at[k] != kIntact) continue;
      const int a = root(spokes[k].slot[0]);
      const int b = root(spokes[k].slot[1]);
      forest.set(a < b ? b : a, a < b ? a : b);
    }
  }
  for (int slot = 0; slot < star.valence; ++slot) forest.set(slot, forest.get(forest.get(slot)));
}

/// Gives each fan of a site its node. False if none changed, as after the first cut at an inner corner.
template <class X, class Inherit>
CLEAVE_HD bool regroup_site(const CutMeshView<X>& mesh, const Star& star, const Inherit& inherit) {
  StoredForest<X> leaders{{&mesh.leaders[star.first_incidence], star.valence}};
  bool changed = false;
  const auto move = [&](int slot, NodeId from, int leader) {
    if (from == star.node(leader)) return;
    if (leader == slot) inherit(from, star.node(leader));
    mesh.element_to_nodes[mesh.index(mesh.incidences[star.first_incidence + slot])] = star.node(leader);
    leaders.set(slot, leader);
    changed = true;
  };
  if (star.valence <= PackedForest::kMostSlots) {
    PackedForest forest;
    join_fans(mesh, star, forest);
    for (int slot = 0; slot < star.valence; ++slot) move(slot, star.node(leaders.get(slot)), forest.get(slot));
    return changed;
  }
  for (int slot = 0; slot < star.valence; ++slot) leaders.set(slot, slot);
  join_fans(mesh, star, leaders);
  for (int slot = 0; slot < star.valence; ++slot) {
    move(slot, mesh.element_to_nodes[mesh.index(mesh.incidences[star.first_incidence + slot])], leaders.get(slot));
  }
  return changed;
}

/// Walks from one node of an element around its site, through intact facets, and returns the lowest element met.
template <class X>
CLEAVE_HD ElementId lowest_in_fan(const CutMeshView<X>& mesh, ElementId start, int start_node) {
  ElementId lowest = start;
  const bool is_corner = start_node < 3;
  for (int direction = 0; direction < (is_corner ? 2 : 1); ++direction) {
    // The first direction leaves each element by the side that starts at the corner, the second by the one that ends
    // there.
    int side = is_corner ? (start_node + 2 * direction) % 3 : start_node - 3;
    for (ElementId element = start;;) {
      const FacetId id = mesh.element_to_facets[3 * element + side];
      const Facet facet = mesh.facets[id];
      if (!facet.interior() || mesh.cut_at[id] != kIntact) break;
      const int far = facet.element[0] == element ? 1 : 0;
      element = facet.element[far];
      if (element < lowest) lowest = element;
      if (element == start || !is_corner) return lowest;
      side = (facet.side[far] + 1 + direction) % 3;
    }
  }
  return lowest;
}

/// Gives one node of one element the id of its fan. Elements must be numbered by color, so that the lowest leads.
template <class X, class Inherit>
CLEAVE_HD void regroup_element_node(const CutMeshView<X>& mesh, ElementId element, int element_node,
                                    const Inherit& inherit) {
  const Star star = Star::of(mesh, mesh.site_of(element, element_node));
  const auto rank_of = [&](ElementId wanted) {
    Slot slot = 0;
    while (incidence_element(mesh.incidences[star.first_incidence + slot]) != wanted) ++slot;
    return slot;
  };
  const Slot slot = rank_of(element);
  const Slot leader = rank_of(lowest_in_fan(mesh, element, element_node));
  NodeId& node = mesh.element_to_nodes[mesh.index(element, element_node)];
  if (leader == slot && node != star.node(leader)) inherit(node, star.node(leader));
  node = star.node(leader);
  mesh.leaders[star.first_incidence + slot] = leader;
}

}  // namespace cleave
