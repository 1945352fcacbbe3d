#pragma once

#include <filesystem>

#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

// Each has Gmsh read a private copy of the file, in a child process. Gmsh runs no script for these formats.

Listing list_nastran_file(const std::filesystem::path& path, MeshKind kind);
Listing list_unv_file(const std::filesystem::path& path, MeshKind kind);
Listing list_med_file(const std::filesystem::path& path, MeshKind kind);

}  // namespace cleave::gmsh
