#pragma once

#include <vector>

#include "topology/facets.hpp"
#include "topology/incidence.hpp"
#include "topology/layout/tiles.hpp"
#include "topology/mesh_part.hpp"

namespace cleave {

enum class ElementOrder { kByTile, kByColor };

/// How the solver's ids relate to the input's. The input's sites are its corner points, then in T6 one for each facet.
struct Numbering {
  int order = 0;
  std::vector<ElementId> input_to_element;
  std::vector<ElementId> element_to_input;
  std::vector<FacetId> facet_to_input;
  std::vector<SiteId> site_to_input;
};

/// The uncut mesh, renumbered so that what is near in space is near in memory. No result depends on this numbering.
struct Layout {
  Numbering numbering;
  std::int32_t colors = 0;

  std::vector<SiteId> element_to_sites;    // nodes_per_element for each
  std::vector<FacetId> element_to_facets;  // 3 for each
  std::vector<Facet> facets;               // each keeps the input's faces and direction
  std::vector<Site> sites;                 // one more than there are sites
  std::vector<std::int32_t> incidences;
  std::vector<Spoke> spokes;

  std::vector<ElementId> color_to_first_element;  // by color only; one more than there are colors
  Tiles tiles;                                    // by tile only
  std::int32_t inner_tiles = 0;                   // the first so many read no ghost
  SiteId first_loose_site = 0;                    // those that no tile owns come last
  ElementId first_loose_element = 0;              // likewise, by tile only
  SiteId first_ghost = 0;                         // and after those, the sites of other ranks

  [[nodiscard]] SiteId site_count() const { return static_cast<SiteId>(sites.size()) - 1; }
  [[nodiscard]] int valence(SiteId site) const { return sites[site + 1].first_incidence - sites[site].first_incidence; }
};

/// Throws InputError if a node has more elements than a Slot can count, or more than go round it once.
Layout lay_out(const Mesh& mesh, const Facets& facets, int order, ElementOrder element_order,
               TileSize tile_size = kBlockTile, const MeshPart* part = nullptr);

}  // namespace cleave
