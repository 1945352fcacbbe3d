#pragma once

#include "meshes/spatial_mesh.hpp"

// These leave the tags empty. docs/structures.md lists their groups.
namespace cleave::structures {

/// A grid in the plane z = 0, with a corner at the origin: its lines, and two triangles a cell.
StructureMesh net_mesh(Vec2 size, int cells_x, int cells_y);

/// The same grid around the z axis, from z = 0 up. Its triangles face outward.
StructureMesh tube_mesh(double radius, double length, int around, int along);

/// With no bays in y it is a plane frame that rises along y, and else a space frame that rises along z. Nodes are
/// numbered floor by floor.
StructureMesh frame_mesh(std::array<int, 2> bays, Vec2 bay_size, int storeys, double storey_height);

/// Cuts each line in two and each triangle in four. Groups of nodes keep the nodes that they had. Members lose their
/// tags, and new nodes are numbered after the others.
void refine(StructureMesh& mesh);

}  // namespace cleave::structures
