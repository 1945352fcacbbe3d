#pragma once

#include "src/model/selection/boundary_selection.hpp"

namespace cleave {

struct AbsorbingFace {
  Face face;
  int boundary;
};

/// Gives the nodes of these faces their dashpots, and keeps cracks from splitting them. The loads must have been read.
void add_absorbing_edges(Draft& draft, std::vector<AbsorbingFace> faces);

}  // namespace cleave
