#include <fmt/format.h>

#include "meshes/limits.hpp"
#include "meshes/reading/cohesive_cells.hpp"
#include "meshes/reading/spatial.hpp"
#include "meshes/reading/text.hpp"

namespace cleave {
namespace {

using Nodes = std::array<SiteId, 3>;

/// The lines or the triangles of a listing.
struct Members {
  std::vector<Nodes> nodes;
  std::vector<std::int32_t> cell;

  void add(Nodes its_nodes, std::int32_t its_cell) {
    nodes.push_back(its_nodes);
    cell.push_back(its_cell);
  }
};

/// Keeps each member once, since Gmsh 2 lists it for each group that it is in. Gives the members of each cell.
Buckets<ElementId> keep_distinct(const Listing& listing, const Members& members, std::size_t points,
                                 std::vector<Nodes>& kept, std::vector<std::int64_t>& tags) {
  const auto count = static_cast<std::int32_t>(members.nodes.size());
  auto renumbered = first_with_same_corners(count, points, [&](std::int32_t item) { return members.nodes[item]; });
  for (std::int32_t item = 0; item < count; ++item) {
    if (renumbered[item] != item) {
      renumbered[item] = renumbered[renumbered[item]];
      continue;
    }
    renumbered[item] = static_cast<ElementId>(kept.size());
    kept.push_back(members.nodes[item]);
    tags.push_back(listing.cells[members.cell[item]].origin.tag);
  }
  return sort_into_buckets<ElementId>(listing.cells.size(), [&](auto put) {
    for (std::int32_t item = 0; item < count; ++item) put(members.cell[item], renumbered[item]);
  });
}

void check_quads(const Listing& listing, ReadOptions options, std::vector<std::string>& notes) {
  const auto quads =
      std::ranges::count_if(listing.cells, [](const ListedCell& cell) { return cell.kind.shape == CellShape::kQuad; });
  if (quads == 0) return;
  if (!options.split_quads) {
    refuse_cohesive_cells(listing, CellShape::kQuad);
    throw InputError(
        {listing.files[0]}, "",
        fmt::format("the mesh has {}, and only lines and triangles can be used", count_of(quads, "quadrilateral")),
        "Set split_quads = true under [mesh] to cut each quadrilateral in two");
  }
  notes.push_back(fmt::format("Cut {} into triangles.", count_of(quads, "quadrilateral")));
}

/// Cuts along the shorter of the diagonals that leave both halves facing one way.
void add_halves(const std::vector<Vec3>& points, std::array<SiteId, 4> quad, std::int32_t cell, Members& triangles) {
  const auto half = [&](int k) { return Nodes{quad[k % 4], quad[(k + 1) % 4], quad[(k + 2) % 4]}; };
  for (int k = 0; k < 4; ++k) {
    if (quad[k] != quad[(k + 1) % 4]) continue;
    triangles.add(half(k + 1), cell);  // a triangle, written with a repeated corner
    return;
  }
  const auto rank = [&](int k) {
    const bool folds = dot(area_vector(points, half(k)), area_vector(points, half(k + 2))) <= 0;
    return std::tuple(folds, norm(points[quad[k]] - points[quad[k + 2]]), std::min(quad[k], quad[k + 2]));
  };
  const int k = rank(0) < rank(1) ? 0 : 1;
  triangles.add(half(k), cell);
  triangles.add(half(k + 2), cell);
}

[[noreturn]] void refuse_empty_structure(const std::string& file) {
  std::string cure = "Mesh the curves or surfaces and save them too";
  if (lowercased(file).ends_with(".msh"))
    cure += ". Once a Gmsh model has any physical group, it needs a Physical Curve or Surface, or Mesh.SaveAll = 1";
  throw InputError({file}, "", "the file has no lines and no triangles", cure);
}

}  // namespace

StructureMesh assemble_structure(const Listing& listing, ReadOptions options) {
  // Next to triangles that lose their mid-side nodes, a line's middle would hang loose.
  const bool keeps_middles = std::ranges::none_of(
      listing.cells, [](const ListedCell& cell) { return cell.kind.is_face() && cell.kind.order > 1; });
  const auto kept = [&](const ListedCell& cell) {
    if (cell.kind.shape == CellShape::kPoint) return 0;
    return keeps_middles && cell.kind.order == 2 ? 3 : cell.kind.corners();
  };
  StructureMesh mesh;
  const std::vector<SiteId> node_to_site = start_spatial_mesh(listing, kept, mesh);
  if (mesh.points.empty()) refuse_empty_structure(listing.files[0]);
  check_quads(listing, options, mesh.notes);
  if (!keeps_middles || mesh.order > 2) {
    mesh.notes.push_back(fmt::format("Of the elements of order {}, only the corners are used.", mesh.order));
  }

  Members lines;
  Members triangles;
  for (std::int32_t id = 0; id < listing.cell_count(); ++id) {
    const ListedCell& cell = listing.cells[id];
    const auto site = [&](int k) { return k < kept(cell) ? node_to_site[listing.nodes_of(cell)[k]] : kNone; };
    if (cell.kind.shape == CellShape::kLine) lines.add({site(0), site(1), site(2)}, id);
    if (cell.kind.shape == CellShape::kTriangle) triangles.add({site(0), site(1), site(2)}, id);
    if (cell.kind.shape == CellShape::kQuad)
      add_halves(mesh.points, {site(0), site(1), site(2), site(3)}, id, triangles);
  }
  check_listed_count(std::ssize(lines.cell) + std::ssize(triangles.cell), kMaxElements, "elements", {listing.files[0]});
  const std::array cell_to_members{
      keep_distinct(listing, lines, mesh.points.size(), mesh.lines, mesh.line_tags),
      keep_distinct(listing, triangles, mesh.points.size(), mesh.triangles, mesh.triangle_tags)};
  if (const auto repeats = std::ssize(lines.cell) - std::ssize(mesh.lines); repeats > 0) {
    mesh.notes.push_back(
        fmt::format("Lines between the same nodes count once, which leaves out {}.", count_of(repeats, "repeat")));
  }

  for (const ListedGroup& listed : listing.groups) {
    add_spatial_group(group_of_nodes(listing, listed, node_to_site), listed, mesh);
    for (const int dimension : {1, 2}) {
      Group group{.dimension = dimension};
      for (const std::int32_t cell : listed.cells) {
        for (const ElementId member : cell_to_members[dimension - 1][cell]) group.elements.push_back(member);
      }
      add_spatial_group(std::move(group), listed, mesh);
    }
  }
  return mesh;
}

}  // namespace cleave
