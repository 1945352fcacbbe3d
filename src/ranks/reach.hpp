#pragma once

#include <vector>

#include "kernels/dynamics/engine/state.hpp"

namespace cleave::ranks {

/// For each rank, the elements with a ghost whose faces may touch those at its sites, until two faces have moved by
/// `leeway` against each other. Such an element at its own sites is in reach of itself.
std::vector<std::vector<ElementId>> elements_in_reach(const Problem& problem, const dynamics::State& state,
                                                      const std::vector<std::int32_t>& site_to_rank, int ranks,
                                                      double leeway);

double shortest_edge(const Problem& problem, ElementId element);

}  // namespace cleave::ranks
