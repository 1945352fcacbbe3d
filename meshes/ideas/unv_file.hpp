#pragma once

#include <string>
#include <string_view>

#include "meshes/reading/listing.hpp"

namespace cleave::ideas {

/// An I-DEAS universal file, as Salome, NX and Gmsh write it. Gmsh 4.8 crashes on the groups of some.
Listing parse_unv(std::string_view text, const std::string& file, MeshKind kind);

}  // namespace cleave::ideas
