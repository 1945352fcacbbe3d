#pragma once

#include "kernels/dynamics/geometry.hpp"
#include "src/model/model.hpp"
#include "topology/exec/target.hpp"

namespace cleave {

/// A rank with fewer corner points would do little but wait, and METIS might leave it none.
inline constexpr int kFewestCornersOfRank = 8;

/// How many of the target's ranks take a model's steps: all of them, or only the first.
inline int stepping_ranks(const Model& model, const Target& target) {
  return model.stages.time && count_corners(model.problem) / kFewestCornersOfRank >= target.ranks ? target.ranks : 1;
}

}  // namespace cleave
