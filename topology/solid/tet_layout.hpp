#pragma once

#include <vector>

#include "topology/mesh_part.hpp"
#include "topology/solid/stars.hpp"
#include "topology/solid/tet_mesh.hpp"

namespace cleave::solids {

/// Between the input's ids and the solver's, in which neighbors in the body are neighbors in memory.
struct Numbering {
  std::vector<ElementId> element_to_input, input_to_element;
  std::vector<SiteId> site_to_input, input_to_site;  // corners come before middles, and ghosts last
  std::vector<FacetId> facet_to_input;
};

/// What a CutMeshView starts from, in the solver's numbering.
struct Layout {
  Numbering numbering;
  std::vector<std::int32_t> element_to_color;
  int colors = 0;
  std::vector<Site> sites;  // with one more, where the last ends
  std::vector<std::int32_t> incidences;
  std::vector<SiteId> element_to_sites;  // for each incidence

  SiteId first_ghost = 0;
  ElementId inner_elements = 0;  // the first so many have no ghost

  // Only `with_facets`:
  std::vector<Facet> facets;  // whose faces are in the input's order
  std::vector<std::array<FacetId, kSides>> element_to_facets;
  std::vector<Spoke> spokes;

  /// Of one of the solver's incidences, at its site.
  [[nodiscard]] Slot slot_of(std::int32_t incidence) const;
};

Cube cube_around(const std::vector<Vec3>& points);

/// The elements of a `part` that have a ghost come last, unless it `keeps_order`, which is then that of the whole.
Layout lay_out(const TetMesh& mesh, const std::vector<Facet>& facets, int order, bool with_facets,
               const MeshPart* part = nullptr, bool keeps_order = false);

}  // namespace cleave::solids
