#pragma once

#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// What Gmsh's element type number stands for. Throws InputError for a type that this kind of mesh cannot have.
CellKind cell_kind(std::int64_t type, MeshKind kind, const Location& where);

}  // namespace cleave::gmsh
