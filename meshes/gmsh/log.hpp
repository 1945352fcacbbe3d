#pragma once

#include <string>
#include <vector>

#include "meshes/child/child_task.hpp"
#include "meshes/gmsh/sdk.hpp"

namespace cleave::gmsh {

/// Throws InputError for the first error in the log of a geometry, with `cure` and the version of Gmsh, since a newer
/// one may take the file. Adds its first warnings to `notes`.
void check_log(const Sdk& sdk, const ChildTask& task, const Log& log, const char* cure,
               std::vector<std::string>& notes);

}  // namespace cleave::gmsh
