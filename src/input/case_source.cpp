#include "src/input/case_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/input/builtin_cases.hpp"
#include "src/input/input_files.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

/// Errors call the text `file`.
CaseSource source_of_text(const std::string& text, const std::string& file, const std::string& name,
                          const fs::path& folder, const std::vector<std::string>& overrides) {
  CaseSource source{parse_toml(text, file), name, folder};
  for (const std::string& assignment : overrides) apply_override(source.root, assignment);
  return source;
}

void refuse_mesh_as_case(const fs::path& path) {
  const std::string extension = lowercased(path.extension().string());
  for (const char* other :
       {".msh", ".inp", ".vtu", ".vtk", ".exo", ".bdf", ".nas", ".unv", ".med", ".geo", ".step", ".stp", ".brep"}) {
    if (extension != other) continue;
    throw InputError({path.string()}, "", "this is a mesh or a geometry, not a case",
                     "Name it under [mesh] in a case file; `cleave example notched_bar` prints one to start from");
  }
}

}  // namespace

CaseSource load_case_source(const std::string& file_or_name, const std::vector<std::string>& overrides) {
  const fs::path path = file_or_name;
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_directory(path, ignored)) {
    refuse_mesh_as_case(path);
    return source_of_text(read_text_file(path, kMaxCaseBytes), file_or_name, path.stem().string(), path.parent_path(),
                          overrides);
  }
  std::vector<std::string> names;
  for (const BuiltinCase& builtin : builtin_cases()) names.push_back(builtin.name);
  if (std::ranges::count(names, file_or_name) > 0)
    return parse_case_source(builtin_case_text(file_or_name), file_or_name, overrides);
  throw InputError(
      {file_or_name}, "",
      fs::is_directory(path, ignored) ? "this is a folder, not a case file" : "there is no such file or built-in case",
      fmt::format("{}Give the path of a TOML file, or one of {}", suggestion(file_or_name, names), listed(names)));
}

CaseSource parse_case_source(const std::string& text, const std::string& name,
                             const std::vector<std::string>& overrides) {
  return source_of_text(decode_text(text), name, name, {}, overrides);
}

}  // namespace cleave
