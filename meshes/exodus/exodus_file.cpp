#include "meshes/exodus/exodus_file.hpp"

#include <utility>

#include "meshes/child/child_process.hpp"
#include "meshes/reading/files.hpp"

namespace cleave::exodus {

Listing list_exodus_file(const std::filesystem::path& path, MeshKind kind) {
  std::string bytes = load_bytes(path);
  if (!bytes.starts_with("CDF") && !bytes.starts_with("\x89HDF")) {
    throw InputError({path.string()}, "", "this is not an Exodus file: it is empty, or neither netCDF nor HDF5",
                     "Export the mesh again, or give the file the extension of its format");
  }
  const std::size_t seconds = seconds_to_read(bytes.size());
  const PrivateCopy copy(std::exchange(bytes, {}), "mesh.exo");
  return list_in_child({.format = ChildTask::Format::kExodus,
                        .kind = kind,
                        .file = path.string(),
                        .copy = copy.path(),
                        .cpu_seconds = seconds});
}

}  // namespace cleave::exodus
