#include "outputs/vtu.hpp"

#include <vtkCellType.h>
#include <vtkCellTypes.h>

#include <limits>

#include "outputs/frame_fields.hpp"
#include "outputs/solid_cracks.hpp"
#include "outputs/vtu_file.hpp"
#include "topology/core/errors.hpp"

namespace cleave {
namespace {

// A file's vectors have three components, and its tensors six.
template <class Value>
Value in_file(Value value) {
  return value;
}
Vec3 in_file(Vec2 vector) { return in_space(vector); }
SolidStress in_file(Stress stress) { return {stress.xx, stress.yy, stress.zz, stress.xy}; }

template <class Value>
VtuArray field_array(const char* name, const Spread& rows, const std::vector<Value>& values) {
  constexpr int kBytes = sizeof in_file(values[0]);
  return vtu_array<double>(name, kBytes / sizeof(double), rows,
                           [&values](std::int32_t row) { return in_file(values[row]); });
}

/// For a frame's cells, which are all of one type.
VtuFile file_for(const Frame& frame, std::int64_t cells, int nodes_per_cell, std::uint8_t type) {
  CLEAVE_EXPECT(cells * nodes_per_cell <= std::numeric_limits<std::int32_t>::max());
  return {.element_order = order_of(frame),
          .time = frame.time,
          .offsets = vtu_array<std::int32_t>(
              "offsets", 1, Spread(cells), [nodes_per_cell](std::int32_t cell) { return (cell + 1) * nodes_per_cell; }),
          .types = vtu_array<std::uint8_t>("types", 1, Spread(cells), [type](auto /*cell*/) { return type; }),
          .vectors = "displacement"};
}

/// `at(crack, corner)` gives a vector.
template <int kCorners, class At>
VtuArray at_crack_corners(const char* name, const Frame& frame, const At& at) {
  return vtu_array<double>(name, 3, frame.own_cracks(), [at](std::int32_t crack) {
    std::array<Vec3, kCorners> vectors{};
    for (int corner = 0; corner < kCorners; ++corner) vectors[corner] = in_space(at(crack, corner));
    return vectors;
  });
}

std::vector<VtuArray> grid_arrays(const std::vector<GridArray>& arrays, std::size_t tuples) {
  std::vector<VtuArray> listed;
  for (const auto& [name, components, values] : arrays) {
    CLEAVE_EXPECT(components > 0 && values.size() == tuples * components);
    listed.push_back(vtu_table(name, components, Spread(tuples), values, components));
  }
  return listed;
}

}  // namespace

void write_grid_vtu(const std::filesystem::path& path, const Grid& grid) {
  const Spread cells(grid.cell_types.size());
  CLEAVE_EXPECT(grid.offsets.size() == grid.cell_types.size() + 1);
  CLEAVE_EXPECT(grid.offsets.front() == 0 && grid.offsets.back() == std::ssize(grid.connectivity));
  const auto first_with = [&](int components) {
    const auto found = std::ranges::find(grid.point_arrays, components, &GridArray::components);
    return found == grid.point_arrays.end() ? "" : found->name;
  };
  const VtuFile file{
      .element_order = std::ranges::all_of(grid.cell_types, vtkCellTypes::IsLinear) ? 1 : 2,
      .time = grid.time,
      .points = field_array("Points", Spread(grid.points.size()), grid.points),
      .connectivity = vtu_table("connectivity", 1, Spread(grid.connectivity.size()), grid.connectivity, 1),
      .offsets =
          vtu_array<std::int32_t>("offsets", 1, cells, [&](std::int32_t cell) { return grid.offsets[cell + 1]; }),
      .types = vtu_table("types", 1, cells, grid.cell_types, 1),
      .at_points = grid_arrays(grid.point_arrays, grid.points.size()),
      .at_cells = grid_arrays(grid.cell_arrays, grid.cell_types.size()),
      .scalars = first_with(1),
      .vectors = first_with(3)};
  file.write(path, {});
}

void write_bulk_vtu(const std::filesystem::path& path, const Frame& frame) {
  CLEAVE_EXPECT(frame.nodes_per_element > 0);
  const Spread elements = frame.own_elements(), nodes = frame.own_nodes();
  VtuFile file = file_for(frame, elements.whole_count(), frame.nodes_per_element, cell_type_of(frame));
  file.points =
      frame.solid ? field_array("Points", nodes, frame.solid->points) : field_array("Points", nodes, frame.points);
  file.connectivity = vtu_table("connectivity", 1, elements, frame.whole_connectivity(), frame.nodes_per_element);
  for_each_node_field(frame, [&](const char* name, const auto& values) {
    CLEAVE_EXPECT(values.size() == frame.node_count());
    file.at_points.push_back(field_array(name, nodes, values));
  });
  if (!frame.principal_stress.empty()) file.scalars = "principal_stress";
  for (const auto& [name, member] : kElementFields) {
    CLEAVE_EXPECT((frame.*member).size() * frame.nodes_per_element == frame.element_to_nodes.size());
    file.at_cells.push_back(vtu_table(name, 1, elements, frame.*member, 1));
  }
  file.write(path, frame.peers());
}

void write_cracks_vtu(const std::filesystem::path& path, const Frame& frame) {
  const Spread cracks = frame.own_cracks();
  const int corners = frame.solid ? 3 : 2;
  VtuFile file = file_for(frame, cracks.whole_count(), corners, frame.solid ? VTK_TRIANGLE : VTK_LINE);
  file.connectivity = vtu_array<std::int32_t>("connectivity", 1, Spread(corners * cracks.whole_count()),
                                              [](std::int32_t point) { return point; });
  if (frame.solid) {
    const std::vector<Facet>& facets = frame.solid->cracks;
    file.points = at_crack_corners<3>(
        "Points", frame, [&](std::int32_t k, int corner) { return corners_of_facet(frame, facets[k])[corner]; });
    file.at_points = {at_crack_corners<3>("displacement", frame, [&](std::int32_t k, int corner) {
      return crack_displacement(frame, facets[k], corner);
    })};
  } else {
    file.points =
        at_crack_corners<2>("Points", frame, [&](std::int32_t k, int end) { return frame.cracks[k].ends[end]; });
    file.at_points = {at_crack_corners<2>(
        "displacement", frame, [&](std::int32_t k, int end) { return frame.displacement_of(frame.cracks[k], end); })};
  }
  for (const auto& field : kCrackFields) {
    file.at_cells.push_back(vtu_array<double>(
        field.first, 1, cracks, [&frame, field](std::int32_t k) { return frame.cracks[k].*field.second; }));
  }
  file.write(path, frame.peers());
}

}  // namespace cleave
