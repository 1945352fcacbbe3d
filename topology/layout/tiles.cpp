#include "topology/layout/tiles.hpp"

#include <algorithm>

#include "topology/core/distinct.hpp"
#include "topology/core/errors.hpp"
#include "topology/core/large_vector.hpp"
#include "topology/core/parallel.hpp"
#include "topology/incidence.hpp"

namespace cleave {
namespace {

/// What lies around one tile, each in rising order.
struct Surroundings {
  std::vector<ElementId> rim;
  std::vector<SiteId> halo;
};

void sort_and_drop_repeats(std::vector<std::int32_t>& ids) {
  make_distinct(ids);
  ids.shrink_to_fit();
}

/// The place of `id` in a range that begins at `first`, followed by a sorted list.
int place_among(std::int32_t id, std::int32_t first, int count, const std::vector<std::int32_t>& others) {
  if (id >= first && id < first + count) return id - first;
  return count + static_cast<int>(std::ranges::lower_bound(others, id) - others.begin());
}

class TileLister {
 public:
  TileLister(int order, const std::vector<SiteId>& element_to_sites, const Buckets<std::int32_t>& incidences)
      : nodes_(nodes_per_element(order)), element_to_sites_(element_to_sites), incidences_(incidences) {}

  [[nodiscard]] Surroundings surround(const Tile& tile) const {
    Surroundings around;
    for (SiteId site = tile.first_site; site < tile.first_site + tile.sites; ++site) {
      for (const std::int32_t incidence : incidences_[site]) {
        const ElementId element = incidence_element(incidence);
        if (element < tile.first_element || element >= tile.first_element + tile.elements) {
          around.rim.push_back(element);
        }
      }
    }
    sort_and_drop_repeats(around.rim);
    for (int record = 0; record < tile.elements + std::ssize(around.rim); ++record) {
      for (const SiteId site : sites_of(tile, around, record)) {
        if (site < tile.first_site || site >= tile.first_site + tile.sites) around.halo.push_back(site);
      }
    }
    sort_and_drop_repeats(around.halo);
    return around;
  }

  void fill(Tile& tile, const Surroundings& around, TileRecord* records) const {
    for (int record = 0; record < tile.elements + tile.rim; ++record) {
      const auto sites = sites_of(tile, around, record);
      for (int node = 0; node < nodes_; ++node) {
        records[record].nodes[node] =
            TileRecord::pack(place_among(sites[node], tile.first_site, tile.sites, around.halo), 0);
      }
    }
    for (int place = 0; place < tile.sites; ++place) {
      int slot = 0;
      for (const std::int32_t incidence : incidences_[tile.first_site + place]) {
        const int record = place_among(incidence_element(incidence), tile.first_element, tile.elements, around.rim);
        records[record].nodes[incidence_node(incidence)] = TileRecord::pack(place, slot);
        ++tile.diagonal[++slot];
      }
    }
    std::partial_sum(tile.diagonal.begin(), tile.diagonal.end(), tile.diagonal.begin());
  }

 private:
  [[nodiscard]] std::span<const SiteId> sites_of(const Tile& tile, const Surroundings& around, int record) const {
    const std::size_t element =
        record < tile.elements ? tile.first_element + record : around.rim[record - tile.elements];
    return std::span(element_to_sites_).subspan(element * nodes_, nodes_);
  }

  int nodes_;
  const std::vector<SiteId>& element_to_sites_;
  const Buckets<std::int32_t>& incidences_;
};

}  // namespace

Tiles list_tiles(std::span<const SiteId> first_site, std::span<const ElementId> first_element, TileSize size, int order,
                 const std::vector<SiteId>& element_to_sites, const Buckets<std::int32_t>& incidences) {
  const TileLister lister(order, element_to_sites, incidences);
  const int count = static_cast<int>(first_site.size()) - 1;
  Tiles tiles{.list = std::vector<Tile>(count)};
  std::vector<Surroundings> around(count);
  parallel_for(count, 16, [&](int t) {
    tiles.list[t] = {.first_site = first_site[t],
                     .first_element = first_element[t],
                     .sites = static_cast<std::uint16_t>(first_site[t + 1] - first_site[t]),
                     .elements = static_cast<std::uint16_t>(first_element[t + 1] - first_element[t])};
    around[t] = lister.surround(tiles.list[t]);
  });
  for (int t = 0; t < count; ++t) {
    Tile& tile = tiles.list[t];
    tile.first_rim = static_cast<std::int32_t>(tiles.rim.size());
    tile.first_halo = static_cast<std::int32_t>(tiles.halo.size());
    tile.rim = static_cast<std::uint16_t>(around[t].rim.size());
    tile.halo = static_cast<std::uint16_t>(around[t].halo.size());
    CLEAVE_EXPECT(tile.elements + tile.rim <= size.elements && tile.sites <= size.sites());
    tiles.rim.insert(tiles.rim.end(), around[t].rim.begin(), around[t].rim.end());
    tiles.halo.insert(tiles.halo.end(), around[t].halo.begin(), around[t].halo.end());
  }
  tiles.records = large_vector<TileRecord>(first_element.back() + tiles.rim.size());
  parallel_for(count, 16, [&](int t) {
    lister.fill(tiles.list[t], around[t], tiles.records.data() + tiles.list[t].first_record());
  });
  return tiles;
}

}  // namespace cleave
