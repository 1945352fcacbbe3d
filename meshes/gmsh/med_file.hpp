#pragma once

#include <filesystem>

#include "meshes/child/child_task.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Has Gmsh read a private copy of the file, in a child process.
Listing list_med_file(const std::filesystem::path& path, MeshKind kind);

/// What that child does.
Listing read_and_list_med(const ChildTask& task);

}  // namespace cleave::gmsh
