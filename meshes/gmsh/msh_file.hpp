#pragma once

#include <filesystem>

#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Checks a .msh file, has Gmsh read a private copy in a child process, and checks that it read every element.
Listing list_msh_file(const std::filesystem::path& path, MeshKind kind);

}  // namespace cleave::gmsh
