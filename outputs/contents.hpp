#pragma once

#include <map>
#include <optional>

#include "outputs/grid.hpp"

namespace cleave {

/// Small files by their names.
using FileTexts = std::map<std::string, std::string>;

/// How much of its results a run hands to its caller.
enum class Kept { kNothing, kTables, kTablesAndBody };

/// What a result folder would hold, in memory.
struct Contents {
  FileTexts texts;  // summary.json and the CSV files
  std::optional<Grid> body, cracks;
};

}  // namespace cleave
