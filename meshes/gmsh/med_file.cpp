#include "meshes/gmsh/med_file.hpp"

#include <fmt/format.h>

#include "meshes/child/child_process.hpp"
#include "meshes/formats.hpp"
#include "meshes/gmsh/model.hpp"
#include "meshes/reading/files.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::gmsh {

Listing list_med_file(const std::filesystem::path& path, MeshKind kind) {
  const std::string bytes = load_bytes(path);
  const PrivateCopy copy(bytes, "mesh.med");  // by this name, Gmsh never takes it for a script
  return list_in_child({.format = ChildTask::Format::kMed,
                        .kind = kind,
                        .file = path.string(),
                        .copy = copy.path(),
                        .cpu_seconds = seconds_to_read(bytes.size())});
}

Listing read_and_list_med(const ChildTask& task) {
  const Sdk sdk;
  if (sdk.text_option("General.BuildOptions").find(" Med") == std::string::npos) {
    throw InputError({task.file}, "",
                     fmt::format("the Gmsh {} that cleave uses was built without MED support", sdk.version()),
                     conversion_advice(task.file));
  }
  sdk.set_option("Mesh.MedImportGroupsOfNodes", 1);
  if (const Log log = sdk.open(task.copy); !log.errors.empty()) {
    throw InputError({task.file}, "", "Gmsh cannot read it: " + task.naming_users_file(log.errors[0]),
                     "The file is truncated or damaged: copy or export it again");
  }
  Listing listing = list_model(sdk, sdk.entities(-1), task.kind, task.file);
  for (ListedGroup& group : listing.groups) group.name = std::string(trimmed(group.name));  // MED pads them
  return listing;
}

}  // namespace cleave::gmsh
