#include "outputs/grid.hpp"

#include <vtkCellType.h>

#include <bit>
#include <numeric>

#include "outputs/frame_fields.hpp"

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

void divide_into_cells(Grid& grid, int nodes_per_cell, VTKCellType type) {
  grid.cell_types.assign(grid.connectivity.size() / nodes_per_cell, type);
  grid.offsets.resize(grid.cell_types.size() + 1);
  for (std::int32_t cell = 0; cell < std::ssize(grid.offsets); ++cell) grid.offsets[cell] = cell * nodes_per_cell;
}

}  // namespace

Grid bulk_grid(const Frame& frame) {
  Grid grid{.connectivity = frame.element_to_nodes, .time = frame.time};
  grid.points.reserve(frame.points.size());
  for (const Vec2 point : frame.points) grid.points.push_back({point.x, point.y, 0});
  divide_into_cells(grid, frame.nodes_per_element,
                    frame.nodes_per_element == 3 ? VTK_TRIANGLE : VTK_QUADRATIC_TRIANGLE);
  for_each_node_field(
      frame, [&](const char* name, const auto& tuples) { grid.point_arrays.push_back(array_of_tuples(name, tuples)); });
  for (const auto& [name, member] : kElementFields)
    grid.cell_arrays.push_back({name, 1, {(frame.*member).begin(), (frame.*member).end()}});
  return grid;
}

Grid crack_grid(const Frame& frame) {
  Grid grid{.connectivity = std::vector<std::int32_t>(2 * frame.cracks.size()),
            .point_arrays = {{"displacement", 3}},
            .time = frame.time};
  std::iota(grid.connectivity.begin(), grid.connectivity.end(), 0);
  divide_into_cells(grid, 2, VTK_LINE);
  std::vector<double>& displacement = grid.point_arrays[0].values;
  grid.points.reserve(grid.connectivity.size());
  displacement.reserve(3 * grid.connectivity.size());
  for (const Crack& crack : frame.cracks) {
    for (const Vec2 end : crack.ends) grid.points.push_back({end.x, end.y, 0});
    for (const Vec2 moved : crack.displacement) displacement.insert(displacement.end(), {moved.x, moved.y, 0});
  }
  for (const auto& [name, member] : kCrackFields) {
    GridArray& array = grid.cell_arrays.emplace_back(GridArray{name, 1, std::vector<double>(frame.cracks.size())});
    for (std::size_t line = 0; line < frame.cracks.size(); ++line) array.values[line] = frame.cracks[line].*member;
  }
  return grid;
}

}  // namespace cleave
