#pragma once

#include "topology/cutting/cut_mesh.hpp"
#include "topology/exec/array.hpp"
#include "topology/solid/tetrahedron.hpp"

// A cut mesh of tetrahedra on a device. An incidence is element_nodes x element + node, and the other words are those
// of docs/architecture.md.

namespace cleave::solids {

/// An interior facet as one of its sites sees it. A site's spokes are in the order of face 0's slot, and then its side.
struct alignas(8) Spoke {
  std::uint32_t facet_and_point;
  Slot slot[2];  // of the element on each face

  static constexpr std::uint32_t pack(FacetId facet, int point) {
    return static_cast<std::uint32_t>(facet) << 3 | static_cast<std::uint32_t>(point);
  }
  [[nodiscard]] CLEAVE_HD FacetId facet() const { return static_cast<FacetId>(facet_and_point >> 3); }
  [[nodiscard]] CLEAVE_HD int point() const { return static_cast<int>(facet_and_point & 7); }
};

/// A spoke whose cohesive point joins two copies. A site's links are sorted by phase.
struct alignas(4) Link {
  std::uint16_t spoke;
  std::uint16_t phase_end;  // the first link of the next phase
};

template <class X>
struct CutMeshView {
  int order;
  ElementId element_count;
  SiteId site_count;
  FacetId facet_count;
  View<const Site, X> sites;
  View<const std::int32_t, X> incidences;
  View<NodeId, X> element_to_nodes;

  // These are empty if no facet is cut, or can be.
  View<const Facet, X> facets;
  View<const std::array<FacetId, kSides>, X> element_to_facets;
  View<Step, X> cut_at;  // the first step in which a facet is cut, or kIntact
  View<const Spoke, X> spokes;
  View<Slot, X> leaders;      // of each incidence's fan
  View<Slot, X> next_in_fan;  // the next higher slot there, or 0
  View<Link, X> links;        // with room for each spoke
  View<std::uint16_t, X> link_counts;

  Owned own;

  [[nodiscard]] CLEAVE_HD NodeId node_on(const Facet& facet, int face, int point) const {
    return element_to_nodes[element_nodes(order) * facet.element[face] + facet_node(facet, face, point)];
  }
};

struct Star {
  SiteId site = 0;
  std::int32_t first_incidence = 0, first_spoke = 0;
  int valence = 0, spokes = 0;
  NodeId before_copies = 0;

  template <class X>
  static CLEAVE_HD Star of(const CutMeshView<X>& mesh, SiteId site) {
    const Site own = mesh.sites[site], next = mesh.sites[site + 1];
    return {site,
            own.first_incidence,
            own.first_spoke,
            next.first_incidence - own.first_incidence,
            next.first_spoke - own.first_spoke,
            mesh.site_count + own.first_incidence - site - 1};
  }

  /// The id that is reserved for the fan which that slot leads.
  [[nodiscard]] CLEAVE_HD NodeId node(int slot) const { return slot == 0 ? site : before_copies + slot; }
};

template <class X>
CLEAVE_HD int leader_of(const CutMeshView<X>& mesh, const Star& star, int slot) {
  return mesh.leaders.empty() ? 0 : mesh.leaders[star.first_incidence + slot];
}

/// Calls `visit(incidence)` for each element of a fan, in slot order.
template <class X, class Visit>
CLEAVE_HD void for_each_in_fan(const CutMeshView<X>& mesh, const Star& star, int leader, const Visit& visit) {
  int slot = leader;
  do {
    visit(mesh.incidences[star.first_incidence + slot]);
    slot = mesh.next_in_fan.empty() ? (slot + 1) % star.valence : mesh.next_in_fan[star.first_incidence + slot];
  } while (slot != 0);
}

}  // namespace cleave::solids
