#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "topology/core/errors.hpp"

namespace cleave::gmsh {

struct PhysicalName {
  std::optional<int> dimension;  // version 2.0 has none, and names the tag in every dimension
  int tag = 0;
  std::string name;
};

/// A line of $PhysicalNames. The name may lack its quotes, as Neper writes it.
PhysicalName parse_physical_name(std::string_view line, const Location& where);

}  // namespace cleave::gmsh
