#pragma once

#include <filesystem>
#include <string>

namespace cleave {

enum class MeshFormat { kGmsh, kAbaqus, kVtk, kExodus, kNastran, kUnv, kMed, kGeometry, kOther };

/// By the file's extension, in any letter case.
MeshFormat format_of(const std::filesystem::path& path);

/// Whether the format's users mark an edge by listing its nodes. In the others, a group of points means those alone.
bool has_node_sets(MeshFormat format);

/// How to turn a file into one that cleave reads, as the cure of an error.
std::string conversion_advice(const std::filesystem::path& path);

}  // namespace cleave
