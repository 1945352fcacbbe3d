#pragma once

#include <functional>
#include <map>

#include "src/input/entry.hpp"

namespace cleave {

/// Gives each boundary, obstacle and probe of a case a name of its own.
class Names {
 public:
  using Fallback = std::function<std::optional<std::string>(const Entry&)>;

  /// The name of each table of this kind: its own, else `fallback(table)` if that is free, else "boundary_2" or the
  /// like.
  std::vector<std::string> claim(const Entry& root, std::string_view kind, const Fallback& fallback = {});

 private:
  std::map<std::string, std::string> owners_;  // the key that took each name
};

}  // namespace cleave
