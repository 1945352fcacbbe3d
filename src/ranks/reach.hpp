#pragma once

#include <vector>

#include "kernels/dynamics/engine/state.hpp"

namespace cleave::ranks {

/// For each rank, the elements whose faces may touch those at its sites, and those too, until two faces have moved by
/// `leeway` against each other. An element may be listed more than once.
std::vector<std::vector<ElementId>> elements_in_reach(const Problem& problem, const dynamics::State& state,
                                                      const std::vector<std::int32_t>& site_to_rank, int ranks,
                                                      double leeway);

double shortest_edge(const Problem& problem, ElementId element);

}  // namespace cleave::ranks
