#include "meshes/reading/spatial.hpp"

#include <fmt/format.h>

#include "meshes/reading/text.hpp"
#include "meshes/reading/triangulation.hpp"
#include "topology/core/distinct.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {

std::vector<SiteId> start_spatial_mesh(const Listing& listing, const std::function<int(const ListedCell&)>& kept,
                                       SpatialMesh& mesh) {
  mesh.notes = listing.notes;
  mesh.files_read.assign(listing.files.begin(), listing.files.end());
  std::vector<SiteId> node_to_site(listing.nodes.size(), kNone);
  for (const ListedCell& cell : listing.cells) {
    const int count = kept(cell);
    if (count == 0) continue;
    check_positions(listing, cell);
    mesh.order = std::max<int>(mesh.order, cell.kind.order);
    for (int k = 0; const std::int32_t node : listing.nodes_of(cell)) {
      if (node_to_site[node] != 0) node_to_site[node] = k < count ? 0 : kDroppedNode;
      ++k;
    }
  }
  for (std::size_t node = 0; node < listing.nodes.size(); ++node) {
    if (node_to_site[node] < 0) continue;
    node_to_site[node] = static_cast<SiteId>(mesh.points.size());
    const auto [x, y, z] = listing.nodes[node];
    mesh.points.push_back({x, y, z});
    mesh.node_tags.push_back(listing.node_tags.empty() ? static_cast<std::int64_t>(node) : listing.node_tags[node]);
  }
  return node_to_site;
}

Group group_of_nodes(const Listing& listing, const ListedGroup& listed, const std::vector<SiteId>& node_to_site) {
  Group group{.dimension = 0};
  for (const std::int32_t node : listing.nodes_in(listed)) {
    if (node_to_site[node] >= 0) group.points.push_back(node_to_site[node]);
    if (node_to_site[node] == kNone) ++group.stray_members;
  }
  return group;
}

void add_spatial_group(Group group, const ListedGroup& listed, SpatialMesh& mesh) {
  make_distinct(group.points);
  make_distinct(group.edges);
  make_distinct(group.elements);
  group.stray_members += listed.undefined_members[group.dimension];
  if (group.points.empty() && group.edges.empty() && group.elements.empty() && group.stray_members == 0) return;
  group.name = decode_name(listed.name);
  group.number = listed.number;
  if (group.stray_members > 0) {
    constexpr std::array kMembers{"node", "line", "face", "element"};
    mesh.notes.push_back(fmt::format("Group {} lists {} that the mesh does not have, so it cannot be used.",
                                     group.name.empty() ? std::to_string(group.number) : excerpt(group.name),
                                     count_of(group.stray_members, kMembers[group.dimension])));
  }
  mesh.groups.push_back(std::move(group));
}

}  // namespace cleave
