#pragma once

#include <limits>

#include "topology/exec/array.hpp"
#include "topology/layout/layout.hpp"

namespace cleave {

/// `cut_at` of a facet that still joins its elements.
inline constexpr Step kIntact = std::numeric_limits<Step>::max();

/// Facets in two thirds of the memory.
template <class X>
struct PackedFacets {
  struct alignas(8) Faces {
    std::int32_t of[2];  // each as the incidence of its element's corner at which the side starts
  };
  View<const Faces, X> faces;

  static std::vector<Faces> pack(std::vector<Facet> facets) {
    std::vector<Faces> packed(facets.size());
    for (std::size_t id = 0; id < facets.size(); ++id) {
      const auto& [element, side, twist] = facets[id];
      packed[id] = {
          {make_incidence(element[0], side[0]), facets[id].interior() ? make_incidence(element[1], side[1]) : kNone}};
    }
    return packed;
  }

  CLEAVE_HD Facet operator[](FacetId id) const {
    const Faces both = faces[id];
    return {
        {incidence_element(both.of[0]), incidence_element(both.of[1])},
        {static_cast<std::int8_t>(incidence_node(both.of[0])), static_cast<std::int8_t>(incidence_node(both.of[1]))}};
  }
};

/// The mesh as cracks have cut it. The elements around a site that are still joined form a *fan*, led by the one
/// of lowest slot, and each fan has one node. Every slot has a node id reserved for the fan it may come to lead, so
/// a split needs no allocation, and ids depend only on which facets are cut.
template <class X>
struct CutMeshView {
  int order;
  SiteId site_count;
  int sites_per_element;  // in element_to_sites: all, or only the corners
  View<const SiteId, X> element_to_sites;
  View<const FacetId, X> element_to_facets;
  PackedFacets<X> facets;
  View<const Site, X> sites;
  View<const std::int32_t, X> incidences;
  View<const Spoke, X> spokes;

  View<Step, X> cut_at;              // for each facet, the first step in which it is cut
  View<NodeId, X> element_to_nodes;  // nodes_per_element for each
  View<Slot, X> leaders;             // for each incidence, the slot that leads its fan
  View<std::uint32_t, X> stale;      // a bit for each site whose fans may have changed
  Owned own;

  [[nodiscard]] CLEAVE_HD std::int32_t index(ElementId element, int node) const {
    return nodes_per_element(order) * element + node;
  }
  [[nodiscard]] CLEAVE_HD std::int32_t index(std::int32_t incidence) const {
    return index(incidence_element(incidence), incidence_node(incidence));
  }
  [[nodiscard]] CLEAVE_HD SiteId site_of(ElementId element, int node) const {
    return element_to_sites[sites_per_element * element + node];
  }
  [[nodiscard]] CLEAVE_HD NodeId node_at(const Facet& facet, int face, int point) const {
    return element_to_nodes[index(facet.element[face], facet_node(facet.side[face], face, point))];
  }
  [[nodiscard]] CLEAVE_HD bool owns(ElementId element, int corner = 0) const {
    return own.is_all() || own.has_site(site_of(element, corner));
  }
  [[nodiscard]] CLEAVE_HD bool is_stale(SiteId site) const {
    return (atomic_peek(stale[site / 32]) >> site % 32 & 1U) != 0;
  }
  /// True for the one caller that finds it fresh.
  [[nodiscard]] CLEAVE_HD bool make_stale(SiteId site) const {
    return (atomic_or(stale[site / 32], 1U << site % 32) >> site % 32 & 1U) == 0;
  }
  CLEAVE_HD void make_fresh(SiteId site) const { atomic_clear(stale[site / 32], 1U << site % 32); }
};

/// A site's incidences, spokes and node ids.
struct Star {
  SiteId site;
  std::int32_t first_incidence;
  int valence;
  std::int32_t first_spoke;
  int spokes;
  NodeId before_first_copy;

  template <class X>
  static CLEAVE_HD Star of(const CutMeshView<X>& mesh, SiteId site) {
    return between(mesh.sites[site], mesh.sites[site + 1], site, mesh.site_count);
  }

  static CLEAVE_HD Star between(Site here, Site next, SiteId site, SiteId site_count) {
    return {site,
            here.first_incidence,
            next.first_incidence - here.first_incidence,
            here.first_spoke,
            next.first_spoke - here.first_spoke,
            site_count - site + here.first_incidence - 1};
  }

  /// Two elements and the facet between them, as in the middle of a facet.
  [[nodiscard]] CLEAVE_HD bool is_pair() const { return valence == 2 && spokes == 1; }

  /// The node of the fan that `leader` leads. The first fan keeps the site's own id.
  [[nodiscard]] CLEAVE_HD NodeId node(int leader) const { return leader == 0 ? site : before_first_copy + leader; }
};

/// A spoke's facet, from the site's incidences on its two faces. Those lie beside the site's other data.
CLEAVE_HD Facet facet_between(Spoke spoke, std::int32_t face0, std::int32_t face1) {
  return {{incidence_element(face0), incidence_element(face1)},
          {static_cast<std::int8_t>(facet_side(incidence_node(face0), 0, spoke.point())),
           static_cast<std::int8_t>(facet_side(incidence_node(face1), 1, spoke.point()))}};
}

/// The site's incidence of slot 0 stands for the site where a thread is given to each element.
template <class X>
CLEAVE_HD bool leads_site(const CutMeshView<X>& mesh, ElementId element, SiteId site) {
  return incidence_element(mesh.incidences[mesh.sites[site].first_incidence]) == element;
}

template <class X>
struct CutMesh {
  /// Takes the layout's tables. Each site starts as one node, whatever `cut_at` says, until it is first regrouped.
  CutMesh(X& exec, Layout& layout, std::vector<Step> cut_steps)
      : order(layout.numbering.order),
        site_count(layout.site_count()),
        own(Owned::of(layout.first_ghost, site_count, layout.sites[layout.first_ghost].first_incidence)),
        sites_per_element(layout.color_to_first_element.empty() ? 3 : nodes_per_element(order)),
        element_to_nodes(exec, layout.element_to_sites),
        element_to_sites(exec, first_of_each(std::move(layout.element_to_sites))),
        element_to_facets(exec, std::move(layout.element_to_facets)),
        facets(exec, PackedFacets<X>::pack(std::move(layout.facets))),
        sites(exec, std::move(layout.sites)),
        incidences(exec, std::move(layout.incidences)),
        spokes(exec, std::move(layout.spokes)),
        cut_at(exec, std::move(cut_steps)),
        leaders(Array<Slot, X>::zeros(exec, incidences.size() + 1)),  // a GPU reads them in twos
        stale(Array<std::uint32_t, X>::zeros(exec, site_count / 32 + 1)) {}

  [[nodiscard]] CutMeshView<X> view() const {
    return {order,
            site_count,
            sites_per_element,
            element_to_sites.read(),
            element_to_facets.read(),
            {facets.read()},
            sites.read(),
            incidences.read(),
            spokes.read(),
            cut_at.view(),
            element_to_nodes.view(),
            leaders.view(),
            stale.view(),
            own};
  }

  int order;
  SiteId site_count;
  Owned own;
  int sites_per_element;  // only a walk by color needs the sites of mid-side nodes
  Array<NodeId, X> element_to_nodes;
  Array<SiteId, X> element_to_sites;
  Array<FacetId, X> element_to_facets;
  Array<typename PackedFacets<X>::Faces, X> facets;
  Array<Site, X> sites;
  Array<std::int32_t, X> incidences;
  Array<Spoke, X> spokes;
  Array<Step, X> cut_at;
  Array<Slot, X> leaders;
  Array<std::uint32_t, X> stale;

 private:
  [[nodiscard]] std::vector<SiteId> first_of_each(std::vector<SiteId> all) const {
    const std::size_t elements = all.size() / nodes_per_element(order);
    for (std::size_t element = 0; element < elements; ++element) {
      for (int k = 0; k < sites_per_element; ++k)
        all[sites_per_element * element + k] = all[nodes_per_element(order) * element + k];
    }
    all.resize(sites_per_element * elements);
    return all;
  }
};

}  // namespace cleave
