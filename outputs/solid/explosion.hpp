#pragma once

#include "outputs/solid/solid_pose.hpp"

namespace cleave::render {

/// An explosion for a body that has broken into fragments which have hardly moved apart. Any other gets none.
Explosion explosion_for(const Frame& frame);

}  // namespace cleave::render
