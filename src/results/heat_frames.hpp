#pragma once

#include "kernels/heat/problem.hpp"
#include "outputs/vtu.hpp"

namespace cleave {

/// The cells, with their materials and a point array for the temperature, which is left to fill.
Grid heat_grid(const heat::Problem& heat);

/// What the pictures draw, with a node for each site: a plane body as it is, and of a solid the faces that look toward
/// a viewer above its corner at (+x, -y, +z), from the back to the front.
Frame heat_view(const heat::Problem& heat);

}  // namespace cleave
