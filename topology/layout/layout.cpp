#include "topology/layout/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "topology/core/large_vector.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/permutation.hpp"
#include "topology/layout/coloring.hpp"
#include "topology/layout/partition.hpp"
#include "topology/layout/stars.hpp"

namespace cleave {
namespace {

void require_countable_valence(const Mesh& mesh, const Buckets<ElementId>& corner_to_elements) {
  constexpr int kMost = std::numeric_limits<Slot>::max();
  for (SiteId corner = 0; corner < corner_to_elements.count(); ++corner) {
    if (corner_to_elements.size(corner) <= kMost) continue;
    throw InputError({}, "mesh",
                     fmt::format("{} triangles meet at ({}, {}), and the limit is {}", corner_to_elements.size(corner),
                                 mesh.points[corner].x, mesh.points[corner].y, kMost),
                     "Mesh that region again");
  }
}

class LayoutBuilder {
 public:
  LayoutBuilder(const Mesh& mesh, const Facets& facets, int order, const MeshPart* part)
      : mesh_(mesh), facets_(facets), part_(part), order_(order), nodes_(nodes_per_element(order)) {}

  Layout build(ElementOrder element_order, TileSize tile_size) {
    layout_.numbering.order = order_;
    const auto corner_to_elements = elements_at_corners(mesh_);
    require_countable_valence(mesh_, corner_to_elements);
    colors_ = part_ != nullptr ? part_->colors : color_elements(mesh_, corner_to_elements);
    layout_.colors = colors_.count;
    const auto tile_to_corners = partition_corners(mesh_, corner_to_elements, tile_size, part_);
    list_home_elements(tile_to_corners, corner_to_elements);
    if (tile_size.waits()) put_handed_over_first(tile_to_corners);
    number_sites(tile_to_corners, corner_to_elements);
    number_elements(element_order);
    number_facets();
    connect_elements();
    auto incidences = list_incidences(layout_, mesh_, facets_, corner_to_elements, colors_);
    add_spokes(incidences);
    if (element_order == ElementOrder::kByTile) {
      layout_.tiles = list_tiles(tile_to_first_site_, tile_to_first_element_, tile_size, order_,
                                 layout_.element_to_sites, incidences);
      count_inner_tiles();
    }
    layout_.incidences = std::move(incidences.items);
    return std::move(layout_);
  }

 private:
  [[nodiscard]] SiteId corner_count() const { return static_cast<SiteId>(mesh_.points.size()); }
  [[nodiscard]] bool is_ghost(SiteId site) const { return part_ != nullptr && part_->is_ghost(site); }

  /// Elements follow the corners, so an element's home is the first tile that it touches.
  void list_home_elements(const Buckets<SiteId>& tile_to_corners, const Buckets<ElementId>& corner_to_elements) {
    const auto corner_to_place = inverse_permutation(tile_to_corners.items);
    tile_to_first_element_.resize(tile_to_corners.count() + 1);
    const auto list_homes = [&](int first, int end, std::vector<ElementId>& elements) {
      for (int tile = first; tile < end; ++tile) {
        const std::size_t before = elements.size();
        for (const SiteId corner : tile_to_corners[tile]) {
          for (const ElementId element : corner_to_elements[corner]) {
            const auto [a, b, c] = mesh_.triangles[element];
            if (std::min({corner_to_place[a], corner_to_place[b], corner_to_place[c]}) == corner_to_place[corner])
              elements.push_back(element);
          }
        }
        tile_to_first_element_[tile + 1] = static_cast<ElementId>(elements.size() - before);
      }
    };
    layout_.numbering.element_to_input = list_in_pieces<ElementId>(tile_to_corners.count(), 16, list_homes);
    tile_to_first_element_.pop_back();
    std::partial_sum(tile_to_first_element_.begin(), tile_to_first_element_.end(), tile_to_first_element_.begin());
    layout_.first_loose_element = tile_to_first_element_.back();
  }

  /// A tile's home elements that lie on one later tile's rim go together, ahead of those that lie on none. So what is
  /// handed over of them fills whole lines of memory.
  void put_handed_over_first(const Buckets<SiteId>& tile_to_corners) {
    const std::vector<int> corner_to_tile = tile_of_each_corner(tile_to_corners);
    const auto last_tile = [&](ElementId element) {
      const auto [a, b, c] = mesh_.triangles[element];
      return std::max({corner_to_tile[a], corner_to_tile[b], corner_to_tile[c]});
    };
    parallel_for(tile_to_corners.count() - 1, 16, [&](int tile) {
      const auto elements = layout_.numbering.element_to_input.begin();
      std::ranges::stable_sort(elements + tile_to_first_element_[tile], elements + tile_to_first_element_[tile + 1],
                               std::greater{}, last_tile);
    });
  }

  /// A mid-side site goes with one of its facet's corners, so it adds no element to that tile. That is the one to the
  /// lower left, unless it is loose, so each tile gets half of those on its border and none is much the largest.
  /// But if just one corner is a ghost, it goes with the one that it is like.
  template <class Put>
  void list_sites_of(SiteId corner, const Buckets<ElementId>& corner_to_elements, const Put& put) const {
    const auto key = [&](SiteId id) {
      return std::tuple(corner_to_elements.size(id) > kTileValence, dot(mesh_.points[id], {1, 0.6}), id);
    };
    put(corner_to_elements.size(corner), corner);
    if (order_ == 1) return;
    const auto takes = [&, own_key = key(corner)](FacetId facet, SiteId other) {
      if (is_ghost(corner) == is_ghost(other)) return own_key < key(other);
      return is_ghost(corner) == is_ghost(corner_count() + facet);
    };
    for (const ElementId element : corner_to_elements[corner]) {
      const auto& triangle = mesh_.triangles[element];
      const int ahead = place_in_triangle(triangle, corner);
      const int behind = next_corner(next_corner(ahead));
      const FacetId leaving = facets_.element_to_facets[element][ahead];
      const FacetId arriving = facets_.element_to_facets[element][behind];
      if (takes(leaving, triangle[next_corner(ahead)]))
        put(facets_.list[leaving].interior() ? 2 : 1, corner_count() + leaving);
      if (!facets_.list[arriving].interior() && takes(arriving, triangle[behind])) put(1, corner_count() + arriving);
    }
  }

  void number_sites(const Buckets<SiteId>& tile_to_corners, const Buckets<ElementId>& corner_to_elements) {
    std::vector<std::vector<SiteId>> tile_to_sites(tile_to_corners.count());
    parallel_for(tile_to_corners.count(), 16, [&](int tile) {
      std::array<std::vector<SiteId>, kTileValence + 1> by_valence;
      std::size_t count = 0;
      for (const SiteId corner : tile_to_corners[tile]) {
        list_sites_of(corner, corner_to_elements, [&](int valence, SiteId site) {
          by_valence[std::max(kTileValence - valence, 0)].push_back(site);
          ++count;
        });
      }
      tile_to_sites[tile].reserve(count);
      for (const std::vector<SiteId>& alike : by_valence)
        tile_to_sites[tile].insert(tile_to_sites[tile].end(), alike.begin(), alike.end());
    });
    std::vector<SiteId>& sites = layout_.numbering.site_to_input;
    sites.reserve(mesh_.points.size() + (order_ == 2 ? facets_.list.size() : 0));
    for (const std::vector<SiteId>& own : tile_to_sites) {
      tile_to_first_site_.push_back(static_cast<SiteId>(sites.size()));
      sites.insert(sites.end(), own.begin(), own.end());
    }
    layout_.first_loose_site = tile_to_first_site_.back();
    const auto ghosts = std::stable_partition(sites.begin() + layout_.first_loose_site, sites.end(),
                                              [&](SiteId site) { return !is_ghost(site); });
    layout_.first_ghost = static_cast<SiteId>(ghosts - sites.begin());
  }

  void number_elements(ElementOrder element_order) {
    Numbering& numbering = layout_.numbering;
    if (element_order == ElementOrder::kByColor) {
      auto sorted = sort_into_buckets<ElementId>(colors_.count, [&](auto put) {
        for (const ElementId element : numbering.element_to_input) put(colors_.of[element], element);
      });
      layout_.color_to_first_element = std::move(sorted.first);
      numbering.element_to_input = std::move(sorted.items);
    }
    numbering.input_to_element = inverse_permutation(numbering.element_to_input);
  }

  void number_facets() {
    Numbering& numbering = layout_.numbering;
    const auto list_own_facets = [&](ElementId first, ElementId end, std::vector<FacetId>& own) {
      for (ElementId element = first; element < end; ++element) {
        const ElementId input = numbering.element_to_input[element];
        for (const FacetId facet : facets_.element_to_facets[input]) {
          if (facets_.list[facet].element[0] == input) own.push_back(facet);
        }
      }
    };
    numbering.facet_to_input = list_in_pieces<FacetId>(mesh_.element_count(), 4096, list_own_facets);
    layout_.facets = large_vector<Facet>(facets_.list.size());
    parallel_for(facets_.count(), [&](FacetId id) {
      Facet facet = facets_.list[numbering.facet_to_input[id]];
      for (ElementId& face : facet.element) face = face == kNone ? kNone : numbering.input_to_element[face];
      layout_.facets[id] = facet;
    });
    input_to_facet_ = inverse_permutation(numbering.facet_to_input);
  }

  void connect_elements() {
    const auto input_to_site = inverse_permutation(layout_.numbering.site_to_input);
    layout_.element_to_sites = large_vector<SiteId>(nodes_ * mesh_.triangles.size());
    layout_.element_to_facets = large_vector<FacetId>(3 * mesh_.triangles.size());
    parallel_for(mesh_.element_count(), [&](ElementId element) {
      const ElementId input = layout_.numbering.element_to_input[element];
      for (int k = 0; k < 3; ++k) {
        const FacetId facet = facets_.element_to_facets[input][k];
        layout_.element_to_facets[3 * element + k] = input_to_facet_[facet];
        layout_.element_to_sites[nodes_ * element + k] = input_to_site[mesh_.triangles[input][k]];
        if (order_ == 2) layout_.element_to_sites[nodes_ * element + 3 + k] = input_to_site[corner_count() + facet];
      }
    });
  }

  void count_inner_tiles() {
    const Tiles& tiles = layout_.tiles;
    const auto border = std::ranges::find_if(tiles.list, [&](const Tile& tile) {
      return tile.halo > 0 && tiles.halo[tile.first_halo + tile.halo - 1] >= layout_.first_ghost;
    });
    layout_.inner_tiles = static_cast<std::int32_t>(border - tiles.list.begin());
  }

  void add_spokes(const Buckets<std::int32_t>& incidences) {
    auto spokes = list_spokes(layout_, mesh_, incidences);
    layout_.sites.resize(incidences.first.size());
    for (std::size_t site = 0; site < layout_.sites.size(); ++site) {
      layout_.sites[site] = {incidences.first[site], spokes.first[site]};
    }
    layout_.spokes = std::move(spokes.items);
  }

  const Mesh& mesh_;
  const Facets& facets_;
  const MeshPart* part_;
  int order_;
  int nodes_;
  Labels colors_;
  std::vector<SiteId> tile_to_first_site_;
  std::vector<ElementId> tile_to_first_element_;
  std::vector<FacetId> input_to_facet_;
  Layout layout_;
};

}  // namespace

Layout lay_out(const Mesh& mesh, const Facets& facets, int order, ElementOrder element_order, TileSize tile_size,
               const MeshPart* part) {
  CLEAVE_EXPECT(std::ssize(mesh.triangles) <= kMaxElements);
  return LayoutBuilder(mesh, facets, order, part).build(element_order, tile_size);
}

}  // namespace cleave
