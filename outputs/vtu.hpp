#pragma once

#include <filesystem>

#include "outputs/grid.hpp"

// Each file appears whole or not at all. For a frame that ranks share, all of them call, and the first writes.

namespace cleave {

/// The split mesh and its fields.
void write_bulk_vtu(const std::filesystem::path& path, const Frame& frame);
/// A line, or in a solid a triangle, for each cohesive element.
void write_cracks_vtu(const std::filesystem::path& path, const Frame& frame);

/// The first point arrays with one and with three components are the ones that a viewer picks.
void write_grid_vtu(const std::filesystem::path& path, const Grid& grid);

}  // namespace cleave
