#pragma once

#include <algorithm>
#include <functional>

#include "meshes/mesh_file.hpp"
#include "meshes/reading/listing.hpp"
#include "topology/core/same_corners.hpp"

namespace cleave {

/// Each checks a listing and makes a mesh of it, by the same rules for every format.
SolidMesh assemble_solid(const Listing& listing);
StructureMesh assemble_structure(const Listing& listing, ReadOptions options);

/// A node that some element has, but not among those that the mesh keeps.
inline constexpr SiteId kDroppedNode = -2;

/// Starts a mesh with the first `kept(cell)` nodes of each cell. Gives each listed node's point, kDroppedNode or kNone.
std::vector<SiteId> start_spatial_mesh(const Listing& listing, const std::function<int(const ListedCell&)>& kept,
                                       SpatialMesh& mesh);

Group group_of_nodes(const Listing& listing, const ListedGroup& listed, const std::vector<SiteId>& node_to_site);

/// Names the group after the listed one, and adds it unless it is empty.
void add_spatial_group(Group group, const ListedGroup& listed, SpatialMesh& mesh);

}  // namespace cleave
