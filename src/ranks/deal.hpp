#pragma once

#include <span>
#include <vector>

#include "kernels/dynamics/engine/state.hpp"

// Which rank owns each site, and which elements each rank holds.

namespace cleave::ranks {

/// Gives each rank about the same work in the next steps. `site_to_rank` and `seconds` say what each rank has had so
/// far and how long that took it, and are empty at first. Each rank gets some corner, and a middle goes with one of its
/// ends.
std::vector<std::int32_t> share_sites(const Problem& problem, const dynamics::State& state, int ranks,
                                      std::span<const std::int32_t> site_to_rank, std::span<const double> seconds);

/// Each list is in rising order. It has the elements at the rank's sites and, with contact, those in their reach and
/// all around them.
std::vector<std::vector<ElementId>> held_elements(const Problem& problem, const dynamics::State& state,
                                                  const std::vector<std::int32_t>& site_to_rank, int ranks,
                                                  double leeway);

}  // namespace cleave::ranks
