#include "meshes/gmsh/msh_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "meshes/gmsh/model.hpp"
#include "meshes/gmsh/msh_check.hpp"
#include "meshes/reading/child_process.hpp"
#include "meshes/reading/files.hpp"

namespace cleave::gmsh {

Listing list_msh_file(const std::filesystem::path& path, MeshKind kind) {
  const Location file{path.string()};
  CheckedMsh checked = check_msh(load_file(path), file.file, kind);
  if (checked.elements.empty()) return {.files = {file.file}};
  const std::size_t seconds = seconds_to_read(checked.copy.size());
  const PrivateCopy copy(std::exchange(checked.copy, {}), "mesh.msh");

  const auto read = [&] {
    const GmshSdk gmsh;
    const GmshLog log = gmsh.open(copy.path());
    if (!log.errors.empty()) {
      throw InputError(file, "", "Gmsh cannot read it: " + copy.with_name(log.errors[0], file.file),
                       "The file is damaged: export it again");
    }
    return list_model(gmsh, gmsh.entities(-1), kind, file.file);
  };
  Listing listing = list_in_child({"Gmsh", file, seconds, read});

  if (listing.cells.size() != checked.elements.size()) {
    throw InputError(
        file, "", fmt::format("Gmsh read {} of the file's {} elements", listing.cells.size(), checked.elements.size()),
        "The file is damaged: export it again");
  }
  for (ListedCell& cell : listing.cells) cell.origin = checked.elements.at(cell.origin.tag - 1);
  for (std::int64_t& tag : listing.node_tags) tag = checked.node_tags.at(tag - 1);
  return listing;
}

}  // namespace cleave::gmsh
