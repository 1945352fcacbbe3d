#pragma once

#include <array>
#include <vector>

#include "meshes/mesh_file.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave {

/// The distinct triangles of a listing, and where its nodes and cells went.
struct Triangulation {
  Mesh mesh;  // points, triangles and cell arrays
  int order = 1;
  std::vector<SiteId> node_to_site;                        // kNone unless the node is a corner
  std::vector<std::array<ElementId, 2>> cell_to_elements;  // kNone for each that the cell does not have
  std::vector<std::int32_t> element_to_cell;               // the first that lists it
  std::vector<std::string> notes;
};

/// Refuses a cell with a node that is not at a finite position.
void check_positions(const Listing& listing, const ListedCell& cell);

/// Lays the triangles in their plane, counter-clockwise and in the file's order. Throws InputError if they make no
/// body.
Triangulation triangulate(const Listing& listing, ReadOptions options);

}  // namespace cleave
