#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "meshes/mesh_pattern.hpp"
#include "topology/core/vec3.hpp"
#include "topology/mesh.hpp"

namespace cleave {

/// What meshes in three dimensions have in common.
struct SpatialMesh {
  std::vector<Vec3> points;             // in the file's order; each is a node of some element
  std::vector<std::int64_t> node_tags;  // the file's number for each
  /// A group of dimension 0 fills `points`. The others fill `elements`, with indices among the mesh's items of that
  /// dimension; but a solid's groups of lines have only their `points`, and their `edges` for counting.
  std::vector<Group> groups;
  int order = 1;  // the highest in the file
  std::vector<std::string> notes;
  std::vector<std::filesystem::path> files_read;
};

/// Lines and triangles, each listed once. Nothing is asked of their shapes, nor of how they join.
struct StructureMesh : SpatialMesh {
  std::vector<std::array<SiteId, 3>> lines;  // the two ends, then the middle node or kNone
  std::vector<std::array<SiteId, 3>> triangles;
  std::vector<std::int64_t> line_tags;
  std::vector<std::int64_t> triangle_tags;
};

/// A tetrahedron, or a prism whose corner 3 + k is over corner k. Corners 0, 1, 2 run counter-clockwise, seen from 3.
struct SolidCell {
  std::array<SiteId, 6> corner{kNone, kNone, kNone, kNone, kNone, kNone};

  [[nodiscard]] bool is_prism() const { return corner[4] != kNone; }
  [[nodiscard]] std::span<const SiteId> corners() const { return {corner.data(), is_prism() ? 6U : 4U}; }
};

/// A triangle or a quadrilateral, counter-clockwise seen from outside its cell.
struct SolidFace {
  std::array<SiteId, 4> corner{kNone, kNone, kNone, kNone};
  ElementId cell = kNone;

  [[nodiscard]] std::span<const SiteId> corners() const { return {corner.data(), corner[3] == kNone ? 3U : 4U}; }
};

/// A checked solid: no cell is flat, twisted, listed twice or folded over its neighbor, and no face has over two.
struct SolidMesh : SpatialMesh {
  std::vector<SolidCell> cells;
  std::vector<SolidFace> faces;  // those on the boundary, then those inside that some group names
  std::int32_t boundary_faces = 0;
  std::int64_t interior_faces = 0;  // named or not
  std::int64_t pieces = 0;          // sets of cells joined through faces
  std::vector<CellArray> cell_arrays;
  MeshPattern pattern = MeshPattern::kGmsh;  // that a geometry was given
};

/// The corners of a cell's faces, in Abaqus's order of faces.
std::span<const std::array<int, 4>> faces_of_cell(bool is_prism);

/// The mean of some points.
Vec3 middle_of(const std::vector<Vec3>& points, std::span<const SiteId> chosen);

/// Along the normal of a triangle or a quadrilateral, and as long as its area.
Vec3 area_vector(const std::vector<Vec3>& points, std::span<const SiteId> corners);

double volume_of(const std::vector<Vec3>& points, const SolidCell& cell);

/// The lowest and the highest corner of the box around the points.
std::array<Vec3, 2> box_around(const std::vector<Vec3>& points);

}  // namespace cleave
