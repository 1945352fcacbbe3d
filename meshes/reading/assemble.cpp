#include "meshes/reading/assemble.hpp"

#include <fmt/format.h>

#include "meshes/irregular/even_out.hpp"
#include "meshes/reading/groups.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

/// Corners that lie on top of an earlier one. Only those on the boundary can.
std::int64_t count_coincident_corners(const Mesh& mesh, const Facets& facets) {
  std::vector<SiteId> boundary;
  for (const Facet& facet : facets.list) {
    if (!facet.interior()) boundary.push_back(facet_corners(mesh, facet)[0]);
  }
  make_distinct(boundary);
  std::vector<std::pair<double, double>> places;
  places.reserve(boundary.size());
  for (const SiteId site : boundary) places.emplace_back(mesh.points[site].x, mesh.points[site].y);
  make_distinct(places);
  return std::ssize(boundary) - std::ssize(places);
}

std::string note_on_strays(const Group& group) {
  constexpr std::array kMembers{"node", "line", "element"};
  return fmt::format("Group {} lists {} that the triangles do not have, so it cannot be used.{}",
                     group.name.empty() ? std::to_string(group.number) : excerpt(group.name),
                     count_of(group.stray_members, kMembers[group.dimension]),
                     group.number == kNone ? "" : " In Gmsh, embed it in the surface.");
}

void note_strays(const std::vector<Group>& groups, std::vector<std::string>& notes) {
  constexpr int kShown = 5;
  int count = 0;
  for (const Group& group : groups) {
    if (group.stray_members > 0 && ++count <= kShown) notes.push_back(note_on_strays(group));
  }
  if (count > kShown) notes.push_back(fmt::format("The same holds for {}.", count_of(count - kShown, "other group")));
}

void even_out_free_nodes(const Listing& listing, Triangulation& triangulation) {
  std::vector<bool> is_free(triangulation.mesh.points.size());
  for (std::size_t node = 0; node < listing.nodes.size(); ++node) {
    if (const SiteId site = triangulation.node_to_site[node]; site != kNone)
      is_free[site] = listing.node_is_free[node] != 0;
  }
  even_out(triangulation.mesh, is_free);
}

}  // namespace

MeshFile assemble_mesh(const Listing& listing, ReadOptions options) {
  Triangulation triangulation = triangulate(listing, options);
  Facets facets = find_facets(triangulation.mesh, {listing.files[0]});
  SideNodes side_nodes = find_side_nodes(listing, triangulation, facets);
  triangulation.mesh.groups = build_groups(listing, triangulation, facets, side_nodes);
  triangulation.mesh.seams = std::move(side_nodes.seams);
  if (!listing.node_is_free.empty()) even_out_free_nodes(listing, triangulation);

  MeshFile file{
      std::move(triangulation.mesh), triangulation.order, listing.notes, {listing.files.begin(), listing.files.end()}};
  file.pattern = listing.pattern;
  file.arrays_of_reals = listing.arrays_of_reals;
  auto& notes = file.notes;
  notes.insert(notes.end(), triangulation.notes.begin(), triangulation.notes.end());
  if (side_nodes.curved_facets > 0) {
    notes.push_back(fmt::format("Straightened {}.", count_of(side_nodes.curved_facets, "curved side")));
  }
  if (const auto coincident = count_coincident_corners(file.mesh, facets); coincident > 0) {
    notes.push_back(fmt::format("Coincident nodes are not merged: the mesh is open along a seam, at {}.",
                                count_of(coincident, "doubled node")));
  }
  if (!file.mesh.seams.empty()) {
    notes.push_back(fmt::format("The mesh is open along a seam of {} with two mid-side nodes.",
                                count_of(std::ssize(file.mesh.seams), "edge")));
  }
  note_strays(file.mesh.groups, notes);
  file.facets = std::move(facets);
  return file;
}

}  // namespace cleave
