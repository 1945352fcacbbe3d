#pragma once

#include <filesystem>

#include "meshes/reading/listing.hpp"

namespace cleave::vtk {

/// Checks a .vtu or legacy .vtk file, and has VTK read a private copy in a child process.
Listing list_vtk_file(const std::filesystem::path& path, MeshKind kind);

}  // namespace cleave::vtk
