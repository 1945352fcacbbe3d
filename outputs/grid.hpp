#pragma once

#include "outputs/snapshot.hpp"
#include "topology/core/vec3.hpp"

namespace cleave {

struct GridArray {
  std::string name;
  int components = 1;
  std::vector<double> values;  // tuples, end to end
};

/// Any cells in space, with fields on them.
struct Grid {
  std::vector<Vec3> points;
  std::vector<std::uint8_t> cell_types;  // VTK's numbers
  std::vector<std::int32_t> offsets;     // where each cell begins in `connectivity`, then where the last ends
  std::vector<std::int32_t> connectivity;
  std::vector<GridArray> point_arrays, cell_arrays;
  double time = 0;
};

/// A copy of what write_bulk_vtu writes, but that a plane body's tuples have only the plane's components.
Grid bulk_grid(const Frame& frame);
/// Likewise of write_cracks_vtu: a line or a triangle for each cohesive element.
Grid crack_grid(const Frame& frame);

}  // namespace cleave
