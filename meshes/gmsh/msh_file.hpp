#pragma once

#include <string>
#include <string_view>

#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Parses a .msh file of version 2, 4.0 or 4.1, text or binary, without Gmsh. Nodes and cells keep the order of the
/// file, whatever their tags, and groups go by dimension and then by tag. The bits of a result depend on that order.
Listing parse_msh(std::string_view bytes, const std::string& file, MeshKind kind);

}  // namespace cleave::gmsh
