#pragma once

#include <vector>

#include "topology/mesh.hpp"

namespace cleave {

/// Enlarges the triangles that would set the time step, at the cost of their neighbors. Each point that `is_free` moves
/// by at most a quarter of its shortest edge, so the mesh keeps its grading and its disorder.
void even_out(Mesh& mesh, const std::vector<bool>& is_free);

}  // namespace cleave
