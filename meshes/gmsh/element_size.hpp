#pragma once

#include "meshes/child/child_task.hpp"
#include "meshes/gmsh/sdk.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::gmsh {

/// Keeps Gmsh's elements within the task's element size, and within any finer one that the script has set.
void limit_element_size(const Sdk& sdk, double size);

/// Catches an element size in the wrong unit before Gmsh spends hours on it. `dimension` is the body's.
void check_element_size(const Sdk& sdk, const ChildTask& task, double size, int dimension);

/// Adds a note if the script has forced edges far longer than `size`.
void note_long_edges(double size, Listing& listing);

}  // namespace cleave::gmsh
