#pragma once

#include <filesystem>

#include "meshes/reading/listing.hpp"

namespace cleave::abaqus {

/// The mesh and sets of an Abaqus input file, with its instances placed. Materials, steps and loads are skipped.
Listing list_inp_file(const std::filesystem::path& path, MeshKind kind);

}  // namespace cleave::abaqus
