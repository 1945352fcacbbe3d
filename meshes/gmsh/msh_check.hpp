#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

struct CheckedMsh {
  /// For Gmsh to open: the values that were checked, and nothing else. They are binary, in version 2.2 or 4.1, with
  /// nodes and elements counted from 1. Gmsh cannot read binary 4.0, crashes on tags past 32 bits, and replaces a 0.
  std::string copy;
  std::vector<CellOrigin> elements;     // element i is the copy's i + 1
  std::vector<std::int64_t> node_tags;  // likewise
};

/// Walks a .msh file of version 2, 4.0 or 4.1, and refuses what Gmsh would run as a script, crash on, or read only in
/// part: a wrong header, false counts, a missing end marker, an undefined node.
CheckedMsh check_msh(std::string_view bytes, const std::string& file, MeshKind kind = MeshKind::kPlane);

}  // namespace cleave::gmsh
