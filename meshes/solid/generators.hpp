#pragma once

#include <array>
#include <cstdint>

#include "meshes/spatial_mesh.hpp"

namespace cleave {

// Each generator throws InputError for sizes that make no mesh, or one of over 120 million tetrahedra.

/// Has a corner at the origin, and the groups of faces left and right (x), bottom and top (y), back and front (z).
/// Cells go x fastest and z slowest. Each holds six tetrahedra around its diagonal from the lowest corner to the
/// highest. The bits are the same on every machine.
SolidMesh box_mesh(Vec3 size, std::array<int, 3> cells);

// These have no favored direction. They throw RunError without Gmsh, and one version of it always gives the same mesh.
// Elements are smaller than `element_size` where the body is too thin or too curved for that.

/// Has the corner and the groups of `box_mesh`.
SolidMesh irregular_box_mesh(Vec3 size, double element_size, std::uint64_t seed);

/// Runs along z from 0, and has the groups bottom, top and outer.
SolidMesh cylinder_mesh(double radius, double height, double element_size, std::uint64_t seed);

/// Centered on the origin, with the group outer.
SolidMesh sphere_mesh(double radius, double element_size, std::uint64_t seed);

/// About how many tetrahedra Gmsh puts in a body that is many elements thick. A thin one gets more.
double tetrahedra_in(double volume, double element_size);

}  // namespace cleave
