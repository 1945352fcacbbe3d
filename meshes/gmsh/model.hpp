#pragma once

#include <vector>

#include "meshes/gmsh/sdk.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

enum class GroupsFrom { kPhysicalGroups, kEntities };

/// The mesh on some entities of Gmsh's model, with their groups. Nodes and cells go by their tags.
Listing list_model(const Sdk& sdk, const std::vector<Entity>& entities, MeshKind kind, const std::string& file,
                   GroupsFrom groups = GroupsFrom::kPhysicalGroups);

}  // namespace cleave::gmsh
