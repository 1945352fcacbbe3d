#include "src/results/heat_frames.hpp"

#include <algorithm>

#include "meshes/spatial_mesh.hpp"
#include "topology/core/buckets.hpp"

namespace cleave {
namespace {

using FaceCorners = std::array<SiteId, 4>;  // a triangle's last is kNone

/// The faces that only one cell has.
std::vector<FaceCorners> outer_faces(const heat::Problem& heat) {
  const auto sorted = [](FaceCorners face) {
    std::ranges::sort(face);
    return face;
  };
  const auto by_site = sort_into_buckets<FaceCorners>(heat.points.size(), [&](const auto& put) {
    for (const heat::Cells& cells : heat.cells) {
      for (ElementId cell = 0; cell < cells.count(); ++cell) {
        for (FaceCorners face : faces_of_cell(cells.type == heat::CellType::kPrism)) {
          for (SiteId& corner : face) corner = corner < 0 ? kNone : cells.nodes_of(cell)[corner];
          put(std::ranges::max(face), face);
        }
      }
    }
  });
  std::vector<FaceCorners> outer;
  std::vector<FaceCorners> keys;
  for (SiteId site = 0; site < by_site.count(); ++site) {
    keys.clear();
    std::ranges::transform(by_site[site], std::back_inserter(keys), sorted);
    for (std::size_t k = 0; k < keys.size(); ++k) {
      if (std::ranges::count(keys, keys[k]) == 1) outer.push_back(by_site[site][k]);
    }
  }
  return outer;
}

void view_solid(const heat::Problem& heat, Frame& view) {
  constexpr Vec3 kRight{0.8, 0.6, 0};
  constexpr Vec3 kUp{-0.288, 0.384, 0.877};
  for (const Vec3 point : heat.points) view.points.push_back({dot(point, kRight), dot(point, kUp)});
  std::vector<std::array<SiteId, 3>> triangles;
  for (const FaceCorners& face : outer_faces(heat)) {
    for (int k = 2; k < 4 && face[k] != kNone; ++k) {
      const Vec2 first = view.points[face[0]];
      if (cross(view.points[face[k - 1]] - first, view.points[face[k]] - first) > 0)
        triangles.push_back({face[0], face[k - 1], face[k]});
    }
  }
  std::ranges::stable_sort(
      triangles, {}, [&](const auto& triangle) { return dot(middle_of(heat.points, triangle), cross(kRight, kUp)); });
  for (const auto& triangle : triangles)
    view.element_to_nodes.insert(view.element_to_nodes.end(), triangle.begin(), triangle.end());
}

}  // namespace

Grid heat_grid(const heat::Problem& heat) {
  constexpr std::array<std::uint8_t, 4> kVtkTypes{5, 22, 10, 13};
  constexpr std::array kWedgeOrder{0, 2, 1, 3, 5, 4};
  Grid grid{.points = heat.points, .offsets = {0}, .point_arrays = {{"temperature"}}, .cell_arrays = {{"material"}}};
  for (const heat::Cells& cells : heat.cells) {
    for (ElementId cell = 0; cell < cells.count(); ++cell) {
      for (int k = 0; k < heat::nodes_per_cell(cells.type); ++k)
        grid.connectivity.push_back(cells.nodes_of(cell)[cells.type == heat::CellType::kPrism ? kWedgeOrder[k] : k]);
      grid.offsets.push_back(static_cast<std::int32_t>(grid.connectivity.size()));
      grid.cell_types.push_back(kVtkTypes[static_cast<int>(cells.type)]);
      grid.cell_arrays[0].values.push_back(cells.material[cell]);
    }
  }
  return grid;
}

Frame heat_view(const heat::Problem& heat) {
  Frame view{.nodes_per_element = heat.cells[0].type == heat::CellType::kT6 ? 6 : 3};
  if (heat.is_solid()) {
    view_solid(heat, view);
  } else {
    view.element_to_nodes = heat.cells[0].nodes;
    for (const Vec3 point : heat.points) view.points.push_back({point.x, point.y});
  }
  view.fragment.resize(view.element_to_nodes.size() / view.nodes_per_element);
  return view;
}

}  // namespace cleave
