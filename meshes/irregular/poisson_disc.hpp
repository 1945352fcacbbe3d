#pragma once

#include <cstdint>
#include <vector>

#include "topology/core/vec2.hpp"

namespace cleave {

/// How many points `add_poisson_disc_points` puts in a square whose side is the least distance, on average.
inline constexpr double kPoissonDiscDensity = 0.6;

/// Throws random points at a rectangle with a corner at the origin, and keeps each that lands at least `distance` from
/// all the `points` so far.
void add_poisson_disc_points(Vec2 size, double distance, std::uint64_t seed, std::vector<Vec2>& points);

}  // namespace cleave
