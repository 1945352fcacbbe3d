#include "meshes/given_mesh.hpp"

#include <fmt/format.h>

#include "meshes/reading/assemble.hpp"
#include "meshes/reading/spatial.hpp"

namespace cleave {
namespace {

void require_indices(std::span<const std::int32_t> indices, std::size_t count, const char* noun,
                     const std::string& user) {
  for (const std::int32_t index : indices) {
    if (index >= 0 && static_cast<std::size_t>(index) < count) continue;
    throw InputError({kGivenMesh}, "", fmt::format("{} uses {} {}, but there are only {}", user, noun, index, count),
                     "Count them from 0");
  }
}

}  // namespace

Listing list_given_mesh(const Mesh& mesh) {
  if (!mesh.seams.empty()) {
    throw InputError({kGivenMesh}, "", "a mesh in memory cannot have seams",
                     "Put those edges in a group, for a [[notch]]");
  }
  Listing listing{.files = {kGivenMesh}, .cell_arrays = mesh.cell_arrays};
  for (const Vec2 point : mesh.points) listing.nodes.push_back({point.x, point.y, 0});
  for (const auto& triangle : mesh.triangles) {
    require_indices(triangle, mesh.points.size(), "point", "a triangle");
    listing.add_cell({CellShape::kTriangle, 1, 3}, {.tag = listing.cell_count()}, triangle);
  }
  for (const Group& group : mesh.groups) {
    const std::string user = fmt::format("group \"{}\"", group.name);
    require_indices(group.points, mesh.points.size(), "point", user);
    require_indices(group.elements, mesh.triangles.size(), "triangle", user);
    ListedGroup listed{.name = group.name, .number = group.number, .nodes = group.points, .cells = group.elements};
    for (const Edge& edge : group.edges) {
      require_indices(edge, mesh.points.size(), "point", user);
      listed.cells.push_back(listing.cell_count());
      listing.add_cell({CellShape::kLine, 1, 2}, {.tag = listing.cell_count()}, edge);
    }
    listing.groups.push_back(std::move(listed));
  }
  for (CellArray& array : listing.cell_arrays) {
    if (array.values.size() != mesh.triangles.size()) {
      throw InputError({kGivenMesh}, "",
                       fmt::format("array \"{}\" has {} values for {} triangles", array.name, array.values.size(),
                                   mesh.triangles.size()),
                       "Give it one for each");
    }
    array.values.resize(listing.cells.size());
  }
  return listing;
}

PlaneOrSolid check_given_mesh(const Listing& listing, MeshKind kind, ReadOptions options) {
  if (!listing.has_volumes()) return assemble_mesh(listing, options);
  if (kind != MeshKind::kSolid) refuse_solids({kGivenMesh}, "solid cells", kind);
  return assemble_solid(listing);
}

StructureMesh check_given_structure(const Listing& listing, ReadOptions options) {
  if (listing.has_volumes()) refuse_solids({kGivenMesh}, "solid cells", MeshKind::kStructure);
  return assemble_structure(listing, options);
}

}  // namespace cleave
