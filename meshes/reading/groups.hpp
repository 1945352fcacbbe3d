#pragma once

#include <vector>

#include "meshes/reading/side_nodes.hpp"
#include "meshes/reading/triangulation.hpp"

namespace cleave {

/// The listing's groups that have members, in terms of the triangulation, with each member once.
std::vector<Group> build_groups(const Listing& listing, const Triangulation& triangulation, const Facets& facets,
                                const SideNodes& side_nodes);

}  // namespace cleave
