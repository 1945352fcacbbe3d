#pragma once

#include <string>
#include <string_view>

#include "meshes/reading/listing.hpp"

namespace cleave::nastran {

/// The elements of each property become a group. Gmsh's own reader skips or misreads valid cards without a word.
Listing parse_bulk_data(std::string_view text, const std::string& file, MeshKind kind);

}  // namespace cleave::nastran
