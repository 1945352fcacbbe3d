#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "meshes/mesh_pattern.hpp"
#include "meshes/spatial_mesh.hpp"
#include "topology/facets.hpp"
#include "topology/mesh.hpp"

namespace cleave {

/// A checked mesh: no triangle is flat, listed twice or folded over its neighbor, and no edge has over two.
struct MeshFile {
  Mesh mesh;
  int order = 1;                                  // the highest in the file; `mesh` keeps only the corners
  std::vector<std::string> notes;                 // whole sentences, on what the user might not expect
  std::vector<std::filesystem::path> files_read;  // the file itself, then those it includes
  MeshPattern pattern = MeshPattern::kGmsh;       // that a geometry was given
  std::vector<std::string> arrays_of_reals;       // the cell arrays that the file stores so
  Facets facets;                                  // of `mesh`
};

struct ReadOptions {
  bool split_quads = false;                  // cut each quadrilateral into two triangles, instead of refusing the file
  MeshPattern pattern = MeshPattern::kGmsh;  // for a geometry
};

/// Reads a file of any format in formats.hpp. Never runs a script. Throws InputError.
MeshFile read_mesh(const std::filesystem::path& path, ReadOptions options = {});

/// Meshes a .geo, .step or .brep file with Gmsh, with no edge meant to be longer than `element_size`. A .geo file is a
/// program, and this runs it. Throws InputError.
MeshFile mesh_geometry(const std::filesystem::path& path, std::optional<double> element_size, ReadOptions options = {});

// The same two for lines and triangles in space.
StructureMesh read_structure_mesh(const std::filesystem::path& path, ReadOptions options = {});
StructureMesh mesh_structure_geometry(const std::filesystem::path& path, std::optional<double> element_size,
                                      ReadOptions options = {});

SolidMesh read_solid_mesh(const std::filesystem::path& path);

/// A solid if the file has any volume, else a plane mesh.
using PlaneOrSolid = std::variant<MeshFile, SolidMesh>;
PlaneOrSolid read_plane_or_solid(const std::filesystem::path& path, ReadOptions options = {});
PlaneOrSolid mesh_plane_or_solid(const std::filesystem::path& path, std::optional<double> element_size,
                                 ReadOptions options = {});

}  // namespace cleave
