#pragma once

#include <functional>

#include "meshes/spatial_mesh.hpp"

namespace cleave {

/// The nearest place to `wish` that a node may take, such as one on the surface that it belongs to.
using NodeRestraint = std::function<Vec3(SiteId node, Vec3 wish)>;

/// Moves the nodes of the thinnest tetrahedra, which set the explicit step, by up to half an element. None is turned
/// inside out.
void thicken_tetrahedra(SolidMesh& mesh, double element_size, const NodeRestraint& restrain);

}  // namespace cleave
