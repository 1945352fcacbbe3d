#include "meshes/gmsh/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "meshes/child/child_process.hpp"
#include "meshes/limits.hpp"
#include "meshes/reading/files.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave::gmsh {
namespace {

namespace fs = std::filesystem;

/// Gmsh opens a script itself, so it cannot be decoded first.
void check_encoding(std::string_view script, const Location& file) {
  if (has_utf16_mark(script)) throw InputError(file, "", "the file is encoded as UTF-16", "Save it as UTF-8");
  if (script.find('\n') != std::string_view::npos || trimmed(script).find('\r') == std::string_view::npos) return;
  throw InputError(file, "", "its lines end with carriage returns alone, which Gmsh does not take for line ends",
                   "Save it with Unix or Windows line ends");
}

/// Gmsh stops without a word after the first statement of a last line that has no line break.
void check_last_line(std::string_view script, const fs::path& path) {
  const std::string_view last = script.substr(script.rfind('\n') + 1);
  int depth = 0;  // within braces, a semicolon ends no statement
  int statements = 0;
  for (const char c : last.substr(0, last.find("//"))) {
    depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    if (c == ';' && depth <= 0) ++statements;
  }
  if (statements < 2) return;
  throw InputError({path.string(), line_at(script, script.size())}, "",
                   "the last line has several statements and no line break, so Gmsh would skip all but the first",
                   "End the file with a line break");
}

/// Adds the files that a script names in quotes after Include, Merge or ShapeFromFile, and those that they name.
void add_named_files(const fs::path& script, std::vector<std::string>& files) {
  const std::string text = load_file(script);
  for (const std::string_view command : {"Include", "Merge", "ShapeFromFile"}) {
    for (auto at = text.find(command); at != std::string::npos; at = text.find(command, at + 1)) {
      const std::size_t open = text.find_first_not_of(" \t(", at + command.size());
      if (open == std::string::npos || text[open] != '"') continue;
      const fs::path named =
          (script.parent_path() / text.substr(open + 1, text.find('"', open + 1) - open - 1)).lexically_normal();
      std::error_code error;
      if (!fs::is_regular_file(named, error) || std::ranges::count(files, named.string()) > 0) continue;
      files.push_back(named.string());
      if (command == "Include") add_named_files(named, files);
    }
  }
}

}  // namespace

Listing list_meshed_geometry(const fs::path& path, std::optional<double> element_size, MeshKind kind,
                             MeshPattern pattern) {
  const Location file{path.string()};
  if (element_size && !(*element_size > 0.0 && *element_size <= kMaxCoordinate)) {
    throw InputError({}, "mesh.element_size", fmt::format("{} is out of range", *element_size),
                     "Use a positive length");
  }
  const std::string extension = lowercased(path.extension().string());
  const std::string bytes = load_bytes(path);
  if (trimmed(bytes).empty()) throw InputError(file, "", "the file is empty", "Save the geometry again");
  check_encoding(bytes, file);
  const bool step = extension == ".step" || extension == ".stp";
  if (step && (bytes.find("ISO-10303-21") == std::string::npos || bytes.rfind("END-ISO-10303") == std::string::npos)) {
    throw InputError(file, "", "this is not a whole STEP file: it is truncated, or of another format",
                     "Export the file again");
  }
  if (extension == ".brep" && bytes.find("CASCADE Topology") == std::string::npos) {
    throw InputError(file, "", "this is not an OpenCASCADE BREP file", "Export the file again");
  }
  if (extension == ".geo") check_last_line(bytes, path);
  std::optional<PrivateCopy> copy;  // of a CAD file; a script runs in place, beside the files that it includes
  if (extension != ".geo") copy.emplace(bytes, "geometry" + extension);

  Listing listing = list_in_child({.format = ChildTask::Format::kGeometry,
                                   .kind = kind,
                                   .file = file.file,
                                   .copy = copy ? copy->path().string() : "",
                                   .element_size = element_size,
                                   .pattern = pattern});
  if (step) listing.notes.emplace_back("STEP lengths are read in millimeters; mesh.scale = 0.001 gives meters.");
  if (extension == ".geo") add_named_files(path, listing.files);
  return listing;
}

}  // namespace cleave::gmsh
