#pragma once

#include "kernels/structures/structure.hpp"

namespace cleave::structures {

/// Whether its geometry alone shows that it is no mechanism: starting from the supports, each joint, and each set of
/// joined beams, is held by what is held already. No stiffness enters, so round-off in a solver's matrix cannot mislead
/// it. False proves nothing.
bool is_plainly_rigid(const Structure& structure);

}  // namespace cleave::structures
