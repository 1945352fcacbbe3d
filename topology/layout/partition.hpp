#pragma once

#include "topology/core/buckets.hpp"
#include "topology/layout/tiles.hpp"
#include "topology/mesh_part.hpp"

namespace cleave {

/// The corner points of each tile, and in one last bucket the loose ones. Tiles are compact, and nearly all are as
/// full as `size` allows. Neighboring tiles, and corners that follow each other, lie near each other whatever
/// the mesh's numbering. The ghosts of a `part` go with the loose corners, and the tiles that read any come after the
/// others.
Buckets<SiteId> partition_corners(const Mesh& mesh, const Buckets<ElementId>& corner_to_elements, TileSize size,
                                  const MeshPart* part);

std::vector<int> tile_of_each_corner(const Buckets<SiteId>& tile_to_corners);

}  // namespace cleave
