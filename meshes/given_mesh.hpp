#pragma once

#include "meshes/mesh_file.hpp"

namespace cleave {

/// Checks a mesh that a program has made, by the rules of a file: triangles may run either way round, and points that
/// none uses are dropped. Errors call it `name`. Throws InputError.
MeshFile check_given_mesh(const Mesh& mesh, const std::string& name);

}  // namespace cleave
