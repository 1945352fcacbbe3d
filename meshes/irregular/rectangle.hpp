#pragma once

#include <cstdint>
#include <vector>

#include "meshes/irregular/skeleton.hpp"

namespace cleave {

/// The length of the edges below: `element_size`, or twice the width of a rectangle that is thinner.
double irregular_rectangle_spacing(Vec2 size, double element_size);

/// About how many triangles `irregular_rectangle_mesh` makes.
double irregular_rectangle_triangles(Vec2 size, double element_size, const std::vector<Segment>& lines);

/// A Delaunay mesh of random points, whose edges are about `element_size` long and run along all the `lines`. Its
/// corner and groups are those of `rectangle_mesh`, and its bits are the same on every machine. Throws InputError.
Mesh irregular_rectangle_mesh(Vec2 size, double element_size, std::uint64_t seed, const std::vector<Segment>& lines);

}  // namespace cleave
