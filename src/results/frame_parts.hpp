#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "outputs/snapshot.hpp"

namespace cleave {

/// Makes a frame that was built from a rank's share of a state into a part of the body's frame. `cracks` are the rows
/// of that state which it shows.
void join_with_other_parts(const Problem& part, const Spread& cracks, Frame& frame);

}  // namespace cleave
