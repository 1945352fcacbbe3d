#include "outputs/grid.hpp"

#include <vtkCellType.h>

#include <bit>
#include <numeric>

#include "outputs/frame_fields.hpp"
#include "outputs/solid_cracks.hpp"

namespace cleave {
namespace {

/// `Tuple` holds doubles only.
template <class Tuple>
GridArray array_of_tuples(const char* name, const std::vector<Tuple>& tuples) {
  constexpr int kComponents = sizeof(Tuple) / sizeof(double);  // NOLINT(bugprone-sizeof-expression): 1 for a double
  GridArray array{name, kComponents};
  array.values.reserve(kComponents * tuples.size());
  for (const Tuple& tuple : tuples) {
    for (const double value : std::bit_cast<std::array<double, kComponents>>(tuple)) array.values.push_back(value);
  }
  return array;
}

void divide_into_cells(Grid& grid, int nodes_per_cell, std::uint8_t type) {
  grid.cell_types.assign(grid.connectivity.size() / nodes_per_cell, type);
  grid.offsets.resize(grid.cell_types.size() + 1);
  for (std::int32_t cell = 0; cell < std::ssize(grid.offsets); ++cell) grid.offsets[cell] = cell * nodes_per_cell;
}

}  // namespace

Grid bulk_grid(const Frame& frame) {
  Grid grid{.connectivity = frame.element_to_nodes, .time = frame.time};
  if (frame.solid) grid.points = frame.solid->points;
  grid.points.reserve(frame.node_count());
  for (const Vec2 point : frame.points) grid.points.push_back(in_space(point));
  divide_into_cells(grid, frame.nodes_per_element, cell_type_of(frame));
  for_each_node_field(
      frame, [&](const char* name, const auto& tuples) { grid.point_arrays.push_back(array_of_tuples(name, tuples)); });
  for (const auto& [name, member] : kElementFields)
    grid.cell_arrays.push_back({name, 1, {(frame.*member).begin(), (frame.*member).end()}});
  return grid;
}

Grid crack_grid(const Frame& frame) {
  const int corners = frame.solid ? 3 : 2;
  Grid grid{.connectivity = std::vector<std::int32_t>(corners * frame.cracks.size()),
            .point_arrays = {{"displacement", 3}},
            .time = frame.time};
  std::iota(grid.connectivity.begin(), grid.connectivity.end(), 0);
  divide_into_cells(grid, corners, frame.solid ? VTK_TRIANGLE : VTK_LINE);
  std::vector<double>& displacement = grid.point_arrays[0].values;
  grid.points.reserve(grid.connectivity.size());
  displacement.reserve(3 * grid.connectivity.size());
  const auto add_corner = [&](Vec3 place, Vec3 moved) {
    grid.points.push_back(place);
    displacement.insert(displacement.end(), {moved.x, moved.y, moved.z});
  };
  for (std::size_t k = 0; k < frame.cracks.size(); ++k) {
    for (int corner = 0; corner < corners; ++corner) {
      if (frame.solid) {
        const Facet& facet = frame.solid->cracks[k];
        add_corner(corners_of_facet(frame, facet)[corner], crack_displacement(frame, facet, corner));
      } else {
        add_corner(in_space(frame.cracks[k].ends[corner]), in_space(frame.displacement_of(frame.cracks[k], corner)));
      }
    }
  }
  for (const auto& [name, member] : kCrackFields) {
    GridArray& array = grid.cell_arrays.emplace_back(GridArray{name, 1, std::vector<double>(frame.cracks.size())});
    for (std::size_t line = 0; line < frame.cracks.size(); ++line) array.values[line] = frame.cracks[line].*member;
  }
  return grid;
}

}  // namespace cleave
