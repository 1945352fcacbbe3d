#pragma once

#include <string_view>
#include <vector>

namespace cleave {

/// A path that starts so names an embedded file.
inline constexpr std::string_view kBuiltinPrefix = "builtin:";

struct EmbeddedFile {
  std::string_view name;  // its path under cases/
  std::string_view content;

  [[nodiscard]] bool is_case() const { return name.ends_with(".toml"); }
};

/// Everything in cases/, sorted by name. The build writes the definition.
const std::vector<EmbeddedFile>& embedded_files();

}  // namespace cleave
