#pragma once

#include "topology/mesh.hpp"

namespace cleave {

/// Flips interior edges until no corner lies inside a neighboring triangle's circumcircle (Lawson's method). Then,
/// `smoothings` times, moves the interior points so as to even out the triangles' sizes and shapes, and flips again.
/// The `pinned` edges and their ends stay as they are.
void make_delaunay(Mesh& mesh, int smoothings, const std::vector<Edge>& pinned = {});

}  // namespace cleave
