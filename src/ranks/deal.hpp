#pragma once

#include "kernels/dynamics/engine/state.hpp"

// Each of these takes a rank's share of the state, and returns its share in a new part. All ranks call them together.
namespace cleave::ranks {

/// Divides the sites anew, as choose_owners does. Each rank then holds just the elements at its sites.
dynamics::State deal_sites(dynamics::State share, double seconds);

/// Each rank keeps its sites. With contact, it also gets the elements in their reach, and all around those.
dynamics::State deal_ghosts(dynamics::State share, double leeway);

}  // namespace cleave::ranks
