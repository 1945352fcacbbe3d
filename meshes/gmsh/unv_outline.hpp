#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cleave::gmsh {

struct UnvGroup {
  int number = 0;
  std::string name;
  std::vector<std::int64_t> nodes;
  std::vector<std::int64_t> elements;
};

/// What Gmsh does not tell of an I-DEAS universal file: how many elements it should have read, and the groups, of which
/// it skips those of nodes and all that Salome writes.
struct UnvOutline {
  std::int64_t elements = 0;
  std::vector<UnvGroup> groups;
};

/// Refuses a file that is cut short.
UnvOutline outline_unv(std::string_view text, const std::string& file);

}  // namespace cleave::gmsh
