#pragma once

#include "meshes/child/child_task.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Has Gmsh read the task's private copy of a mesh in another program's format. Only for a child process.
Listing import_and_list(const ChildTask& task);

}  // namespace cleave::gmsh
