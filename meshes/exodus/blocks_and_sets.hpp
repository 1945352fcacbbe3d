#pragma once

#include "meshes/exodus/database.hpp"

namespace cleave::exodus {

/// Each block, node set and side set becomes a group.
Listing list_database(const Database& data, MeshKind kind, const std::string& file);

/// The same for the task's file. Only for a child process.
Listing read_and_list(const ChildTask& task);

}  // namespace cleave::exodus
