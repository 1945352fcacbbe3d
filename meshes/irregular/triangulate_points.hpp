#pragma once

#include "topology/mesh.hpp"

namespace cleave {

/// Gives `mesh` the Delaunay triangles of its points, whose coordinates lie from 0 to `extent`. Points are told apart
/// to a billionth of that.
void triangulate_points(Mesh& mesh, double extent);

}  // namespace cleave
