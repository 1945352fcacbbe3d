#include "topology/layout/partition.hpp"

#include <algorithm>
#include <tuple>

#include "topology/core/parallel.hpp"
#include "topology/exec/atomics.hpp"

// Corners are bisected into groups. A group is cut into strips about a tile wide, and a walk to and fro along them
// fills one tile after another.
namespace cleave {
namespace {

/// A group's last tile is half empty on average, so groups are large.
constexpr std::size_t kMostInGroup = 20'000;

/// A square patch of c corners is touched by about 2 c + 4.5 sqrt(c) elements.
double corners_per_tile(TileSize size) {
  const double side = (std::sqrt(20.25 + 8 * size.elements) - 4.5) / 4;
  return std::round(side * side);
}

struct Corner {
  double along, across;  // x and y until a walk swaps them
  SiteId id;
};
using Corners = std::span<Corner>;

// Ties fall by id, so the order does not depend on the library's sorts.
constexpr auto kAlong = [](const Corner& c) { return std::tuple(c.along, c.across, c.id); };
constexpr auto kAcross = [](const Corner& c) { return std::tuple(c.across, c.along, c.id); };

/// Makes `along` the longer side, and returns the length of the other.
double turn_lengthwise(Corners corners) {
  Vec2 low{corners[0].along, corners[0].across};
  Vec2 high = low;
  for (const Corner& corner : corners) {
    low = {smaller(low.x, corner.along), smaller(low.y, corner.across)};
    high = {larger(high.x, corner.along), larger(high.y, corner.across)};
  }
  const Vec2 size = high - low;
  if (size.y > size.x) {
    for (Corner& corner : corners) std::swap(corner.along, corner.across);
  }
  return smaller(size.x, size.y);
}

std::array<Corners, 2> bisect(Corners corners) {
  turn_lengthwise(corners);
  const std::size_t half = corners.size() / 2;
  std::ranges::nth_element(corners, corners.begin() + half, {}, kAlong);
  return {corners.first(half), corners.subspan(half)};
}

std::vector<Corners> bisect_into_groups(Corners whole) {
  std::vector<Corners> groups{whole};
  while (groups.back().size() > kMostInGroup) {
    std::vector<Corners> halves(2 * groups.size());
    parallel_for(groups.size(), 1, [&](std::size_t k) { std::ranges::copy(bisect(groups[k]), &halves[2 * k]); });
    groups = std::move(halves);
  }
  return groups;
}

/// Strips take equal numbers of corners. Every other one runs backward, so a tile may turn from one into the next.
void sort_into_strips(Corners corners, std::size_t strips, bool backward) {
  if (strips > 1) {
    const std::size_t lower = strips / 2;
    const std::size_t count = corners.size() * lower / strips;
    std::ranges::nth_element(corners, corners.begin() + count, {}, kAcross);
    sort_into_strips(corners.first(count), lower, backward);
    sort_into_strips(corners.subspan(count), strips - lower, backward != (lower % 2 == 1));
    return;
  }
  std::ranges::sort(corners, {}, kAlong);
  if (backward) std::ranges::reverse(corners);
}

class TileFiller {
 public:
  TileFiller(const Mesh& mesh, const Buckets<ElementId>& corner_to_elements, TileSize size)
      : mesh_(mesh),
        corner_to_elements_(corner_to_elements),
        size_(size),
        corner_to_stamp_(mesh.points.size(), kNone) {}

  /// Reorders a group tile by tile, and returns the size of each. Several groups may be filled at once.
  std::vector<int> fill(Corners group) {
    const double width = turn_lengthwise(group);
    const double tiles = static_cast<double>(group.size()) / corners_per_tile(size_);
    const double strips = std::round(width / std::sqrt(area_of(group) / tiles));
    sort_into_strips(group, static_cast<std::size_t>(larger(smaller(strips, tiles), 1)), false);
    std::vector<int> sizes = walk(group);

    // Where the mesh is graded or its outline ragged, one width of strip does not suit the whole group.
    constexpr double kFewestTilesToHalve = 16;
    if (tiles < kFewestTilesToHalve || static_cast<double>(sizes.size()) < 1.04 * tiles + 1) return sizes;
    std::vector<Corner> halved(group.begin(), group.end());
    std::vector<int> other_sizes;
    for (const Corners half : bisect(halved)) std::ranges::copy(fill(half), std::back_inserter(other_sizes));
    if (other_sizes.size() >= sizes.size()) return sizes;
    std::ranges::copy(halved, group.begin());
    return other_sizes;
  }

 private:
  struct Load {
    int elements, sites;
  };

  /// From a sample, as the median: a few large elements should not set the width of every strip.
  [[nodiscard]] double area_of(Corners group) const {
    constexpr std::size_t kSamples = 255;
    std::array<double, kSamples> areas{};
    for (std::size_t k = 0; k < kSamples; ++k)
      areas[k] = mesh_.area(corner_to_elements_[group[k * group.size() / kSamples].id].front());
    std::ranges::nth_element(areas, areas.begin() + kSamples / 2);
    return 2 * areas[kSamples / 2] * static_cast<double>(group.size());
  }

  /// What a corner adds to the tile whose corners bear `stamp`. A tile may come to own, beside its corners, the middle
  /// of every edge that ends at one.
  Load load_of(SiteId corner, std::int32_t stamp) {
    std::array<SiteId, 2 * kTileValence> ends;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    int edges = 0;
    int elements = 0;
    for (const ElementId element : corner_to_elements_[corner]) {
      bool is_listed = false;
      for (const SiteId other : mesh_.triangles[element]) {
        if (other == corner) continue;
        if (atomic_peek(corner_to_stamp_[other]) == stamp) {
          is_listed = true;
        } else if (std::count(ends.begin(), ends.begin() + edges, other) == 0) {
          ends[edges++] = other;
        }
      }
      elements += is_listed ? 0 : 1;
    }
    return {elements, 1 + edges};
  }

  std::vector<int> walk(Corners corners) {
    std::vector<int> sizes;
    for (std::size_t next = 0; next < corners.size();) {
      const std::int32_t stamp = atomic_add(stamps_, 1);
      Load total{};
      sizes.push_back(0);
      for (; next < corners.size() && sizes.back() < size_.corners; ++next, ++sizes.back()) {
        const Load load = load_of(corners[next].id, stamp);
        total = {total.elements + load.elements, total.sites + load.sites};
        if (total.elements > size_.elements || total.sites > size_.sites()) break;
        std::atomic_ref(corner_to_stamp_[corners[next].id]).store(stamp, std::memory_order_relaxed);
      }
    }
    return sizes;
  }

  const Mesh& mesh_;
  const Buckets<ElementId>& corner_to_elements_;
  TileSize size_;
  std::vector<std::int32_t> corner_to_stamp_;  // each attempt at a tile has its own stamp
  std::int32_t stamps_ = 0;
};

Buckets<SiteId> in_order(const Buckets<SiteId>& tiles, const std::vector<int>& order) {
  Buckets<SiteId> sorted{.first = {0}};
  for (const int tile : order) {
    std::ranges::copy(tiles[tile], std::back_inserter(sorted.items));
    sorted.first.push_back(static_cast<std::int32_t>(sorted.items.size()));
  }
  return sorted;
}

Buckets<SiteId> with_border_last(const Buckets<SiteId>& tiles, const Mesh& mesh,
                                 const Buckets<ElementId>& corner_to_elements, const MeshPart& part) {
  const auto reads_ghost = [&](SiteId corner) {
    return std::ranges::any_of(corner_to_elements[corner], [&](ElementId element) {
      return std::ranges::any_of(mesh.triangles[element], [&](SiteId other) { return part.is_ghost(other); });
    });
  };
  std::vector<int> order(tiles.count());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end() - 1,
                        [&](int tile) { return std::ranges::none_of(tiles[tile], reads_ghost); });
  return in_order(tiles, order);
}

/// Each tile is put off until it is `gap` places from every neighbor before it.
Buckets<SiteId> with_neighbors_apart(const Buckets<SiteId>& tiles, const Mesh& mesh,
                                     const Buckets<ElementId>& corner_to_elements, int gap) {
  const int loose = tiles.count() - 1;
  const std::vector<int> corner_to_tile = tile_of_each_corner(tiles);
  std::vector<std::vector<int>> earlier(loose);
  parallel_for(loose, 16, [&](int tile) {
    for (const SiteId corner : tiles[tile]) {
      for (const ElementId element : corner_to_elements[corner]) {
        for (const SiteId other : mesh.triangles[element]) {
          if (corner_to_tile[other] < tile && std::ranges::count(earlier[tile], corner_to_tile[other]) == 0)
            earlier[tile].push_back(corner_to_tile[other]);
        }
      }
    }
  });
  std::vector<int> turns(loose);
  const auto turn_of = [&](int tile) { return turns[tile]; };
  for (int tile = 0; tile < loose; ++tile) {
    std::ranges::sort(earlier[tile], {}, turn_of);
    turns[tile] = tile;
    for (const int neighbor : earlier[tile]) {
      if (std::abs(turns[neighbor] - turns[tile]) < gap) turns[tile] = turns[neighbor] + gap;
    }
  }
  std::vector<int> order(tiles.count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order.begin(), order.end() - 1, {}, turn_of);
  return in_order(tiles, order);
}

}  // namespace

std::vector<int> tile_of_each_corner(const Buckets<SiteId>& tile_to_corners) {
  std::vector<int> tiles(tile_to_corners.items.size());
  parallel_for(tile_to_corners.count(), 16, [&](int tile) {
    for (const SiteId corner : tile_to_corners[tile]) tiles[corner] = tile;
  });
  return tiles;
}

Buckets<SiteId> partition_corners(const Mesh& mesh, const Buckets<ElementId>& corner_to_elements, TileSize size,
                                  const MeshPart* part) {
  std::vector<Corner> corners;
  std::vector<SiteId> loose;
  corners.reserve(mesh.points.size());
  for (SiteId id = 0; id < corner_to_elements.count(); ++id) {
    if (corner_to_elements.size(id) <= kTileValence && (part == nullptr || !part->is_ghost(id))) {
      corners.push_back({mesh.points[id].x, mesh.points[id].y, id});
    } else {
      loose.push_back(id);
    }
  }
  Buckets<SiteId> tiles{.first = {0}};
  if (!corners.empty()) {
    const std::vector<Corners> groups = bisect_into_groups(corners);
    std::vector<std::vector<int>> sizes(groups.size());
    TileFiller filler(mesh, corner_to_elements, size);
    parallel_for(groups.size(), 1, [&](std::size_t group) { sizes[group] = filler.fill(groups[group]); });
    for (const auto& group : sizes) {
      for (const int count : group) tiles.first.push_back(tiles.first.back() + count);
    }
  }
  tiles.items.reserve(mesh.points.size());
  for (const Corner& corner : corners) tiles.items.push_back(corner.id);
  tiles.items.insert(tiles.items.end(), loose.begin(), loose.end());
  tiles.first.push_back(corner_to_elements.count());
  if (size.gap > 0) tiles = with_neighbors_apart(tiles, mesh, corner_to_elements, size.gap);
  if (part != nullptr) return with_border_last(tiles, mesh, corner_to_elements, *part);
  return tiles;
}

}  // namespace cleave
