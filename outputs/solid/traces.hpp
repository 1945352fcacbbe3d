#pragma once

#include "outputs/lines.hpp"
#include "outputs/solid/depth_raster.hpp"

namespace cleave::render {

/// The lines along which the scene's broken facets and notches meet the boundary that `surface` shows, `width` pixels
/// wide. A crack that has hardly opened would not show without them. They fade where they would hide the body.
LineRaster trace_cracks(const DepthRaster& surface, double width);

}  // namespace cleave::render
