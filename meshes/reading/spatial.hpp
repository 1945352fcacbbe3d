#pragma once

#include <algorithm>
#include <functional>

#include "meshes/mesh_file.hpp"
#include "meshes/reading/listing.hpp"
#include "topology/core/buckets.hpp"

namespace cleave {

/// Each checks a listing and makes a mesh of it, by the same rules for every format.
SolidMesh assemble_solid(const Listing& listing);
StructureMesh assemble_structure(const Listing& listing, ReadOptions options);

/// A node that some element has, but not among those that the mesh keeps.
inline constexpr SiteId kDroppedNode = -2;

/// Starts a mesh with the first `kept(cell)` nodes of each cell. Gives each listed node's point, kDroppedNode or kNone.
std::vector<SiteId> start_spatial_mesh(const Listing& listing, const std::function<int(const ListedCell&)>& kept,
                                       SpatialMesh& mesh);

Group group_of_nodes(const Listing& listing, const ListedGroup& listed, const std::vector<SiteId>& node_to_site);

/// Names the group after the listed one, and adds it unless it is empty.
void add_spatial_group(Group group, const ListedGroup& listed, SpatialMesh& mesh);

/// For each of `count` items, the first with the same corners. `corners(item)` gives an array, padded with kNone.
template <class Corners>
std::vector<std::int32_t> first_with_same_corners(std::int32_t count, std::size_t points, Corners corners) {
  auto buckets = sort_into_buckets<std::int32_t>(points, [&](auto put) {
    for (std::int32_t item = 0; item < count; ++item) put(std::ranges::max(corners(item)), item);
  });
  std::vector<std::int32_t> first(count);
  std::vector<std::pair<decltype(corners(0)), std::int32_t>> alike;
  for (std::int32_t point = 0; point < buckets.count(); ++point) {
    alike.clear();
    for (const std::int32_t item : buckets[point]) std::ranges::sort(alike.emplace_back(corners(item), item).first);
    std::ranges::sort(alike);
    for (std::size_t k = 0; k < alike.size(); ++k) {
      first[alike[k].second] =
          k > 0 && alike[k].first == alike[k - 1].first ? first[alike[k - 1].second] : alike[k].second;
    }
  }
  return first;
}

}  // namespace cleave
