#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cleave::gmsh {

struct NastranCards {
  std::int64_t elements = 0;  // lines, faces and solids
  bool has_end = false;
};

/// Refuses what Gmsh would misread without a word, such as nodes in a local coordinate system.
NastranCards check_nastran(std::string_view text, const std::string& file);

}  // namespace cleave::gmsh
