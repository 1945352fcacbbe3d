#include "meshes/solid/peel.hpp"

#include <map>
#include <set>

#include "meshes/reading/spatial.hpp"

namespace cleave {
namespace {

/// The place in `face` of its one corner that `other` lacks.
int lone_corner(const SolidFace& face, const SolidFace& other) {
  const auto is_lone = [&](SiteId corner) { return std::ranges::count(other.corner, corner) == 0; };
  return static_cast<int>(std::ranges::find_if(face.corner, is_lone) - face.corner.begin());
}

/// Swaps the diagonal of each sliver's two faces, which puts its hidden faces in their place. Gives the slivers.
std::set<ElementId> swap_faces_of_slivers(SolidMesh& mesh) {
  std::map<ElementId, std::vector<std::pair<const Group*, SolidFace*>>> cell_to_faces;
  for (const Group& group : mesh.groups) {
    for (const ElementId face : group.elements)
      cell_to_faces[mesh.faces[face].cell].emplace_back(&group, &mesh.faces[face]);
  }
  std::set<ElementId> slivers;
  std::set<Edge> diagonals;
  for (const auto& [cell, faces] : cell_to_faces) {
    if (faces.size() != 2 || faces[0].first != faces[1].first) continue;
    auto& one = faces[0].second->corner;
    auto& other = faces[1].second->corner;
    const int i = lone_corner(*faces[0].second, *faces[1].second);
    const int j = lone_corner(*faces[1].second, *faces[0].second);
    // Two slivers that hide the same edge may share a face, which would then have no cell.
    if (!diagonals.insert({std::min(one[i], other[j]), std::max(one[i], other[j])}).second) continue;
    one[(i + 1) % 3] = other[j];
    other[(j + 1) % 3] = one[i];
    slivers.insert(cell);
  }
  return slivers;
}

}  // namespace

SolidMesh peel_surface_slivers(SolidMesh mesh) {
  const std::set<ElementId> slivers = swap_faces_of_slivers(mesh);
  if (slivers.empty()) return mesh;
  Listing listing{.files = {"the generated mesh"}, .node_tags = std::move(mesh.node_tags)};
  for (const Vec3 point : mesh.points) listing.nodes.push_back({point.x, point.y, point.z});
  for (ElementId cell = 0; cell < std::ssize(mesh.cells); ++cell) {
    if (!slivers.contains(cell)) listing.add_cell({CellShape::kTetrahedron, 1, 4}, {cell}, mesh.cells[cell].corners());
  }
  for (const Group& group : mesh.groups) {
    ListedGroup& listed = listing.groups.emplace_back(ListedGroup{.name = group.name});
    for (const ElementId face : group.elements) {
      listed.cells.push_back(listing.cell_count());
      listing.add_cell({CellShape::kTriangle, 1, 3}, {}, mesh.faces[face].corners());
    }
  }
  return assemble_solid(listing);
}

}  // namespace cleave
