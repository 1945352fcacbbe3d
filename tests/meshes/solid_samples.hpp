#pragma once

#include "tests/meshes/samples.hpp"

namespace cleave {

inline double whole_volume(const SolidMesh& mesh) {
  double volume = 0;
  for (const SolidCell& cell : mesh.cells) volume += volume_of(mesh.points, cell);
  return volume;
}

inline const Group& spatial_group(const SpatialMesh& mesh, const std::string& name) {
  return mesh.groups.at(std::ranges::find(mesh.groups, name, &Group::name) - mesh.groups.begin());
}

/// The sum of the area vectors of a group's faces.
inline Vec3 outward_area(const SolidMesh& mesh, const std::string& name) {
  Vec3 sum{};
  for (const ElementId face : spatial_group(mesh, name).elements)
    sum += area_vector(mesh.points, mesh.faces[face].corners());
  return sum;
}

/// The area vectors of every cell's faces, so that each inner face comes twice.
inline std::vector<Vec3> faces_of_cells(const SolidMesh& mesh) {
  std::vector<Vec3> areas;
  for (const SolidCell& cell : mesh.cells) {
    for (const auto& face : faces_of_cell(false)) {
      areas.push_back(
          area_vector(mesh.points, std::array{cell.corner[face[0]], cell.corner[face[1]], cell.corner[face[2]]}));
    }
  }
  return areas;
}

}  // namespace cleave
