#pragma once

#include "kernels/dynamics/engine/state.hpp"

namespace cleave::ranks {

/// Of a whole part with so many cohesive elements. It is a guess, in arbitrary units.
double guess_work(const Problem& part, std::size_t cracks);

/// Divides the corners so that each rank gets some, and about the same work in the next steps. `seconds` is how long
/// this rank has lately taken for those that it owns, or 0. Returns the next owner of each of those.
std::vector<std::int32_t> choose_owners(const dynamics::State& share, double seconds);

}  // namespace cleave::ranks
