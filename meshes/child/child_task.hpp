#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "meshes/mesh_kind.hpp"
#include "meshes/mesh_pattern.hpp"

namespace cleave {

/// All that the child process needs to make a listing with Gmsh or VTK. It shares no memory with its parent.
struct ChildTask {
  enum class Format : char { kGeometry, kMed, kVtkXml, kVtkLegacy, kExodus };

  Format format = Format::kGeometry;
  MeshKind kind = MeshKind::kPlane;
  std::string file;                        // as the user named it
  std::string copy;                        // a private copy to open instead, if there is one
  std::optional<double> element_size;      // of a geometry
  std::int64_t announced_cells = 0;        // by a VTK XML file
  std::optional<std::size_t> cpu_seconds;  // after which the library is taken to hang
  MeshPattern pattern = MeshPattern::kGmsh;

  [[nodiscard]] std::string library() const {
    return format == Format::kGeometry || format == Format::kMed ? "Gmsh" : "VTK";
  }

  /// A library's message, with the user's file named in place of the copy.
  [[nodiscard]] std::string naming_users_file(std::string message) const {
    if (copy.empty()) return message;
    for (auto at = message.find(copy); at != std::string::npos; at = message.find(copy, at + file.size())) {
      message.replace(at, copy.size(), file);
    }
    return message;
  }
};

}  // namespace cleave
