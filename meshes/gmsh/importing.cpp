#include "meshes/gmsh/importing.hpp"

#include <fmt/format.h>

#include "meshes/formats.hpp"
#include "meshes/gmsh/model.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::gmsh {

Listing import_and_list(const ChildTask& task) {
  const Sdk sdk;
  if (task.copy.ends_with(".med") && sdk.text_option("General.BuildOptions").find(" Med") == std::string::npos) {
    throw InputError({task.file}, "",
                     fmt::format("the Gmsh {} that cleave uses was built without MED support", sdk.version()),
                     conversion_advice(task.file));
  }
  if (const Log log = sdk.open(task.copy); !log.errors.empty()) {
    throw InputError({task.file}, "", "Gmsh cannot read it: " + task.naming_users_file(log.errors[0]),
                     "The file is truncated or damaged: copy or export it again");
  }
  // Gmsh makes an entity of each Nastran property.
  Listing listing = list_model(sdk, sdk.entities(-1), task.kind, task.file,
                               task.copy.ends_with(".bdf") ? GroupsFrom::kEntities : GroupsFrom::kPhysicalGroups);
  for (ListedGroup& group : listing.groups) group.name = std::string(trimmed(group.name));  // MED pads them
  return listing;
}

}  // namespace cleave::gmsh
