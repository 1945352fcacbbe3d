#pragma once

#include <filesystem>

#include "meshes/reading/listing.hpp"

namespace cleave::exodus {

/// Has VTK's Exodus library read a private copy of the file, in a child process.
Listing list_exodus_file(const std::filesystem::path& path, MeshKind kind);

}  // namespace cleave::exodus
