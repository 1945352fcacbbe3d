#pragma once

#include <array>
#include <vector>

#include "topology/core/buckets.hpp"
#include "topology/mesh.hpp"

namespace cleave {

/// The most that a tile may have.
struct TileSize {
  int elements;
  int corners;  // a tile on the outline could take more, but the largest sets the shared memory of every GPU block
  int gap = 0;  // how many places apart neighboring tiles are to be in their order, roughly

  [[nodiscard]] constexpr int sites() const { return 2 * elements; }
  /// For its rim's stresses, from earlier tiles.
  [[nodiscard]] constexpr bool waits() const { return gap > 0; }
};

/// A GPU block has a thread for each element, and for every two sites.
inline constexpr int kTileElements = 256;
inline constexpr TileSize kBlockTile{kTileElements, 110};
/// For tiles that wait for the stresses of earlier neighbors, which have then had a start. With a wider gap, what
/// they share leaves the cache.
inline constexpr TileSize kWaitingTile{kBlockTile.elements, kBlockTile.corners, 40};
/// Larger tiles recompute fewer rim elements. 680 is the largest multiple of 8 whose nodes fit TileRecord's 12 bits.
inline constexpr TileSize kLargeTile{680, 315};

/// The most elements around a site that a tile owns. A site with more is *loose*: no tile owns it.
inline constexpr int kTileValence = 16;

/// A tile owns a range of sites, sorted by falling valence, and lists every element that touches one: first its
/// own range of *home* elements, then the *rim*, whose homes are other tiles. The *halo* is the sites of those
/// elements that it does not own.
struct alignas(16) Tile {
  SiteId first_site;
  ElementId first_element;
  std::int32_t first_rim;
  std::int32_t first_halo;
  std::uint16_t sites, elements, rim, halo;
  /// A tile keeps a force for each slot of each of its sites, in jagged diagonals: that of slot s of site i is entry
  /// diagonal[s] + i, and there is one if that is below diagonal[s + 1].
  std::array<std::uint16_t, kTileValence + 2> diagonal;

  [[nodiscard]] CLEAVE_HD std::int32_t first_record() const { return first_element + first_rim; }
};

/// An element as one tile sees it: for each node, its place among the tile's sites and halo, and the element's slot
/// at that site.
struct alignas(4) TileRecord {
  std::array<std::uint16_t, 6> nodes;

  static CLEAVE_HD std::uint16_t pack(int place, int slot) { return static_cast<std::uint16_t>(place << 4 | slot); }
  [[nodiscard]] CLEAVE_HD int place(int node) const { return nodes[node] >> 4; }
  [[nodiscard]] CLEAVE_HD int slot(int node) const { return nodes[node] & 15; }
};

static_assert(kLargeTile.elements % 8 == 0 && 6 * kLargeTile.elements <= 1 << 12);

struct Tiles {
  std::vector<Tile> list;
  std::vector<TileRecord> records;
  std::vector<ElementId> rim;
  std::vector<SiteId> halo;
};

/// Lists what each tile needs. Tile t owns sites from first_site[t] and is the home of elements from
/// first_element[t]; `incidences` has each site's elements in color order.
Tiles list_tiles(std::span<const SiteId> first_site, std::span<const ElementId> first_element, TileSize size, int order,
                 const std::vector<SiteId>& element_to_sites, const Buckets<std::int32_t>& incidences);

}  // namespace cleave
