#pragma once

#include <string>

#include "kernels/dynamics/engine/state.hpp"

namespace cleave {

/// Over each element's nodal displacements and velocities and each facet's state, in input order. Of the shares of an
/// observed state, the first rank gets it.
std::string state_hash(const dynamics::State& state);

}  // namespace cleave
