#pragma once

#include <string>
#include <vector>

namespace cleave {

struct BuiltinCase {
  std::string name;
  std::string title;
};

/// Every `cases/*.toml` as it was when the program was built, by name.
std::vector<BuiltinCase> builtin_cases();

/// A built-in case as a file to start from, which runs from any folder: it names the files it needs as
/// "builtin:plate.geo". `name` may also be such a file ("plate.geo"), whose content is then returned.
/// Throws InputError, suggesting the nearest name, if there is no such case or file.
std::string builtin_case_text(const std::string& name);

}  // namespace cleave
