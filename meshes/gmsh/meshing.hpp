#pragma once

#include "meshes/child/child_task.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Has Gmsh mesh a geometry. Only for a child process.
Listing mesh_and_list(const ChildTask& task);

}  // namespace cleave::gmsh
