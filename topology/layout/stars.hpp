#pragma once

#include "topology/connectivity.hpp"
#include "topology/layout/layout.hpp"

// What lies around each site. The lists need the layout's numbering, facets and elements.
namespace cleave {

/// Which of a triangle's corners this is.
inline int place_in_triangle(const std::array<SiteId, 3>& triangle, SiteId corner) {
  return (triangle[1] == corner ? 1 : 0) + (triangle[2] == corner ? 2 : 0);
}

/// Each site's incidences, in color order.
Buckets<std::int32_t> list_incidences(const Layout& layout, const Mesh& mesh, const Facets& facets,
                                      const Buckets<ElementId>& corner_to_elements, const Labels& colors);

/// Each site's spokes. Throws InputError if the triangles at a corner go round it more than once.
Buckets<Spoke> list_spokes(const Layout& layout, const Mesh& mesh, const Buckets<std::int32_t>& incidences);

}  // namespace cleave
