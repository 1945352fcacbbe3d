#pragma once

#include "meshes/spatial_mesh.hpp"

namespace cleave {

/// Removes each tetrahedron that has two faces on one smooth surface. It is as flat as the surface is, so no move of
/// its nodes can thicken it. The mesh's groups must be its smooth surfaces, and nothing else.
SolidMesh peel_surface_slivers(SolidMesh mesh);

}  // namespace cleave
