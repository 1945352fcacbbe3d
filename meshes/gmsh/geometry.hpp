#pragma once

#include <filesystem>
#include <optional>

#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Has Gmsh mesh a .geo, .step or .brep file, in a child process. Asked for a solid, it meshes
/// the surfaces of a model that has no volume.
Listing list_meshed_geometry(const std::filesystem::path& path, std::optional<double> element_size, MeshKind kind,
                             MeshPattern pattern);

}  // namespace cleave::gmsh
