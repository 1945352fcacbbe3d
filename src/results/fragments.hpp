#pragma once

#include "kernels/dynamics/engine/state.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// Groups of elements joined through facets that are neither broken nor notched, numbered from the largest down.
Labels label_fragments(const Problem& problem, const dynamics::State& state);

/// From the lumped masses and a frame's motion. Of ranks, the first gets them.
std::vector<Fragment> measure_fragments(const Problem& problem, const Frame& frame);

}  // namespace cleave
