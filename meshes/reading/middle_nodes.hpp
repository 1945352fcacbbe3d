#pragma once

#include "meshes/reading/listing.hpp"

namespace cleave {

/// For each listed node, the ends of the edge that it halves in a ten-node tetrahedron, the lower first; else kNone.
std::vector<Edge> edges_of_middle_nodes(const Listing& listing, const std::vector<SiteId>& node_to_site);

}  // namespace cleave
