#pragma once

#include "meshes/mesh_file.hpp"
#include "meshes/reading/listing.hpp"

// A mesh that a program has made is checked by the rules of a file: cells may run either way round, and points that
// none uses are dropped. All of these throw InputError.
namespace cleave {

/// What errors call it.
inline constexpr const char* kGivenMesh = "the given mesh";

Listing list_given_mesh(const Mesh& mesh);

/// A solid only if `kind` allows one.
PlaneOrSolid check_given_mesh(const Listing& listing, MeshKind kind, ReadOptions options);
StructureMesh check_given_structure(const Listing& listing, ReadOptions options);

}  // namespace cleave
