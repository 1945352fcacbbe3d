#pragma once

#include "meshes/gmsh/sdk.hpp"
#include "meshes/mesh_pattern.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Before the script runs, since it may mesh itself.
void offer_pattern(const Sdk& sdk, MeshPattern asked);

/// After it has run. Gives kGmsh or kIrregular, and sets Gmsh's algorithm to match.
MeshPattern settle_pattern(const Sdk& sdk, MeshPattern asked);

/// Marks the nodes that Gmsh was free to place: those on no point or curve, and in no grid that the script laid out.
void mark_free_nodes(const Sdk& sdk, Listing& listing);

}  // namespace cleave::gmsh
