#pragma once

#include <vector>

#include "meshes/gmsh/sdk.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// The mesh on some entities of Gmsh's model, with their physical groups. Nodes and cells go by their tags.
Listing list_model(const Sdk& sdk, const std::vector<Entity>& entities, MeshKind kind, const std::string& file);

}  // namespace cleave::gmsh
