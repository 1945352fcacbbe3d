#pragma once

#include <vector>

#include "outputs/solid/depth_raster.hpp"

// What makes a shape read. A shade is the opacity of dark ink over a color, from 0 to 1.

namespace cleave::render {

/// Of a surface with this normal, as the camera sees it, under a lamp above and left of the viewer.
float shade_facing(Vec3 normal);

/// Two layers of ink, one over the other.
inline float both_shades(float one, float other) { return one + other - one * other; }

/// Whether the pixel lies just beside the outline of something nearer, or on the border between two fragments.
bool is_contour(const DepthRaster& raster, int column, int row);

/// Whether it lies at a sharp edge of the surface, or at either side of its outline.
bool is_sharp_edge(const DepthRaster& raster, int column, int row);

/// A pattern that darkens hollows and gaps is only smooth once two by two pixels are merged into one.
enum class Hollows { kPlain, kDarkened };

/// The shade of each pixel, with the contours.
std::vector<float> shades_of(const DepthRaster& raster, Hollows hollows);

}  // namespace cleave::render
