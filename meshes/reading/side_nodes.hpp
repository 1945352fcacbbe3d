#pragma once

#include <vector>

#include "meshes/reading/triangulation.hpp"
#include "topology/facets.hpp"

namespace cleave {

/// A node inside an element, such as the seventh of a triangle. Nothing in a Mesh stands for it.
inline constexpr FacetId kInsideElement = -2;

/// What a file's higher-order nodes say, before they are dropped.
struct SideNodes {
  std::vector<FacetId> node_to_facet;  // or kInsideElement, or kNone
  std::vector<Edge> seams;
  std::int64_t curved_facets = 0;
};

SideNodes find_side_nodes(const Listing& listing, const Triangulation& triangulation, const Facets& facets);

}  // namespace cleave
