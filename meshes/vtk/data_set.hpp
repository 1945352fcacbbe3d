#pragma once

#include "meshes/child/child_task.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::vtk {

/// Has VTK read the task's private copy. Only for a child process.
Listing read_and_list(const ChildTask& task);

}  // namespace cleave::vtk
