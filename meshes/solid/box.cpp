#include <numeric>

#include "meshes/solid/generators.hpp"
#include "meshes/solid/sizes.hpp"

namespace cleave {
namespace {

/// Each tetrahedron is a path across its cell, with one step along each axis. The first three paths are right-handed.
constexpr std::array<std::array<int, 3>, 6> kPathsAcrossCell{
    {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {1, 0, 2}, {2, 1, 0}, {0, 2, 1}}};

void add_box_points(Vec3 size, std::array<int, 3> cells, SolidMesh& mesh) {
  // Divided first, so that the far sides lie at exactly `size`.
  const auto along = [&](int axis, double index) { return size[axis] * (index / cells[axis]); };
  mesh.points.reserve(std::size_t{1} * (cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1));
  for (int k = 0; k <= cells[2]; ++k) {
    for (int j = 0; j <= cells[1]; ++j) {
      for (int i = 0; i <= cells[0]; ++i) mesh.points.push_back({along(0, i), along(1, j), along(2, k)});
    }
  }
  mesh.node_tags.resize(mesh.points.size());
  std::iota(mesh.node_tags.begin(), mesh.node_tags.end(), 1);
}

/// Puts a face of the newest tetrahedron on a side of the box.
void add_box_face(int side, std::array<SiteId, 4> corners, SolidMesh& mesh) {
  mesh.groups[side].elements.push_back(mesh.boundary_faces++);
  mesh.faces.push_back({corners, static_cast<ElementId>(mesh.cells.size() - 1)});
}

void add_box_cell(std::array<int, 3> place, std::array<int, 3> cells, SolidMesh& mesh) {
  const std::array<SiteId, 3> stride{1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
  const SiteId a = place[0] + place[1] * stride[1] + place[2] * stride[2];
  for (std::size_t path = 0; path < kPathsAcrossCell.size(); ++path) {
    const auto [first, second, last] = kPathsAcrossCell[path];
    SiteId b = a + stride[first];
    SiteId c = b + stride[second];
    const SiteId d = c + stride[last];
    if (path >= 3) std::swap(b, c);
    mesh.cells.push_back({{a, b, c, d, kNone, kNone}});
    // Before its last step a path is on the cell's low side of that axis, and after its first on the high side.
    if (place[last] == 0) add_box_face(2 * last, {a, c, b, kNone}, mesh);
    if (place[first] == cells[first] - 1) add_box_face(2 * first + 1, {b, c, d, kNone}, mesh);
  }
}

}  // namespace

SolidMesh box_mesh(Vec3 size, std::array<int, 3> cells) {
  check_box_size(size);
  if (cells[0] < 1 || cells[1] < 1 || cells[2] < 1) {
    throw InputError({}, "mesh.cells", fmt::format("[{}, {}, {}] makes no box", cells[0], cells[1], cells[2]),
                     "Use at least one cell each way");
  }
  const double tetrahedra = 6.0 * cells[0] * cells[1] * cells[2];
  check_generated_count(tetrahedra, "Use fewer mesh.cells");

  SolidMesh mesh;
  add_box_points(size, cells, mesh);
  for (const char* side : kSidesOfBox) mesh.groups.push_back({.name = side, .dimension = 2});
  mesh.cells.reserve(static_cast<std::size_t>(tetrahedra));
  for (int k = 0; k < cells[2]; ++k) {
    for (int j = 0; j < cells[1]; ++j) {
      for (int i = 0; i < cells[0]; ++i) add_box_cell({i, j, k}, cells, mesh);
    }
  }
  mesh.interior_faces = (4 * std::ssize(mesh.cells) - mesh.boundary_faces) / 2;
  mesh.pieces = 1;
  return mesh;
}

}  // namespace cleave
