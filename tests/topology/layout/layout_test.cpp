#include "topology/layout/layout.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/support/sample_meshes.hpp"
#include "topology/layout/coloring.hpp"

namespace cleave {
namespace {

bool is_permutation_of_ids(std::vector<std::int32_t> ids, std::size_t count) {
  std::vector<std::int32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(ids);
  return ids == all;
}

/// Random meshes, then one of many tiles, one of hubs with the most elements that a tile allows, and a single triangle.
Mesh layout_sample(int index) {
  constexpr int kRandom = 3;
  if (index < kRandom) return random_mesh(index);
  if (index == kRandom) return unstructured_ring_mesh(0.5, 1, 0.03);
  if (index == kRandom + 2) return {.points = {{0, 0}, {1, 0}, {0, 1}}, .triangles = {{0, 1, 2}}};
  Mesh mesh;
  for (int k = 0; k < 60; ++k) add_piece(mesh, wheel_mesh({3.0 * k, 0}, 1, kTileValence, 1));
  return mesh;
}

/// Its parameters are the sample, 1 for T3 or 2 for T6, and whether tiles are large.
class LaidOutMesh : public testing::TestWithParam<std::tuple<int, int, bool>> {
 protected:
  [[nodiscard]] std::span<const std::int32_t> incidences(SiteId site) const {
    return std::span(layout.incidences).subspan(layout.sites[site].first_incidence, layout.valence(site));
  }
  [[nodiscard]] SiteId site_at(ElementId element, int node) const {
    return layout.element_to_sites[per_element * element + node];
  }
  [[nodiscard]] ElementId listed_element(const Tile& tile, int record) const {
    return record < tile.elements ? tile.first_element + record
                                  : layout.tiles.rim[tile.first_rim + record - tile.elements];
  }
  [[nodiscard]] SiteId listed_site(const Tile& tile, int place) const {
    return place < tile.sites ? tile.first_site + place : layout.tiles.halo[tile.first_halo + place - tile.sites];
  }

  Mesh mesh = layout_sample(std::get<0>(GetParam()));
  int order = std::get<1>(GetParam());
  int per_element = nodes_per_element(order);
  Facets facets = find_facets(mesh);
  Labels colors = color_elements(mesh, elements_at_corners(mesh));
  TileSize size = std::get<2>(GetParam()) ? kLargeTile : kBlockTile;
  Layout layout = lay_out(mesh, facets, order, ElementOrder::kByTile, size);
  const Numbering& numbering = layout.numbering;
};

TEST_P(LaidOutMesh, IsTheInputRenumbered) {
  const auto corners = static_cast<SiteId>(mesh.points.size());
  ASSERT_TRUE(is_permutation_of_ids(numbering.element_to_input, mesh.triangles.size()));
  ASSERT_TRUE(is_permutation_of_ids(numbering.facet_to_input, facets.list.size()));
  ASSERT_TRUE(is_permutation_of_ids(numbering.site_to_input, corners + (order == 2 ? facets.count() : 0)));
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    const ElementId input = numbering.element_to_input[element];
    ASSERT_EQ(numbering.input_to_element[input], element);
    for (int k = 0; k < 3; ++k) {
      const FacetId facet = facets.element_to_facets[input][k];
      ASSERT_EQ(numbering.facet_to_input[layout.element_to_facets[3 * element + k]], facet);
      ASSERT_EQ(numbering.site_to_input[site_at(element, k)], mesh.triangles[input][k]);
      ASSERT_TRUE(order == 1 || numbering.site_to_input[site_at(element, 3 + k)] == corners + facet);
    }
  }
}

TEST_P(LaidOutMesh, KeepsTheFacesOfEachFacet) {
  for (FacetId id = 0; id < facets.count(); ++id) {
    const Facet& input = facets.list[numbering.facet_to_input[id]];
    ASSERT_EQ(layout.facets[id].interior(), input.interior());
    for (int face = 0; face < (input.interior() ? 2 : 1); ++face) {
      ASSERT_EQ(numbering.element_to_input[layout.facets[id].element[face]], input.element[face]);
      ASSERT_EQ(layout.facets[id].side[face], input.side[face]);
    }
  }
}

TEST_P(LaidOutMesh, ListsEachSitesElementsInColorOrder) {
  ASSERT_EQ(layout.sites.back().first_incidence, per_element * mesh.element_count());
  for (SiteId site = 0; site < layout.site_count(); ++site) {
    int previous = kNone;
    for (const std::int32_t incidence : incidences(site)) {
      ASSERT_EQ(site_at(incidence_element(incidence), incidence_node(incidence)), site);
      const int color = colors.of[numbering.element_to_input[incidence_element(incidence)]];
      ASSERT_GT(color, std::exchange(previous, color));
    }
  }
}

TEST_P(LaidOutMesh, ListsEachSitesSpokesInOrderAroundIt) {
  const auto interior = std::ranges::count_if(facets.list, &Facet::interior);
  ASSERT_EQ(layout.sites.back().first_spoke, 3 * mesh.element_count() + (order == 2 ? interior : 0));
  for (SiteId site = 0; site < layout.site_count(); ++site) {
    const std::span<const Spoke> spokes(layout.spokes.begin() + layout.sites[site].first_spoke,
                                        layout.spokes.begin() + layout.sites[site + 1].first_spoke);
    std::vector<bool> is_left(layout.valence(site));
    for (std::size_t k = 0; k < spokes.size(); ++k) {
      const Spoke spoke = spokes[k];
      const Facet& facet = layout.facets[spoke.facet()];
      for (int face = 0; face < (facet.interior() ? 2 : 1); ++face) {
        ASSERT_EQ(incidences(site)[spoke.slot[face]],
                  make_incidence(facet.element[face], facet_node(facet.side[face], face, spoke.point())));
      }
      ASSERT_FALSE(is_left[spoke.from()]);
      is_left[spoke.from()] = true;
      if (spoke.point() < 2) {
        ASSERT_EQ(spoke.to(), facet.interior() ? spokes[(k + 1) % spokes.size()].from() : spoke.from());
      }
    }
  }
}

TEST(Layout, RefusesANodeWithMoreThanAFullTurnOfTriangles) {
  const Mesh mesh{.points = {{0, 0}, {1, 0}, {-1, 1}, {-1, -1}, {3, 1}, {1, 3}},
                  .triangles = {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {0, 4, 5}}};
  EXPECT_THAT([&] { lay_out(mesh, find_facets(mesh), 2, ElementOrder::kByTile); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("the node at (0, 0) has a full turn")));
}

TEST_P(LaidOutMesh, ByColorHasOneRangeOfElementsForEachColor) {
  const Layout colored = lay_out(mesh, facets, order, ElementOrder::kByColor);
  const auto& first = colored.color_to_first_element;
  ASSERT_EQ(colored.colors, colors.count);
  ASSERT_EQ(std::ssize(first), colors.count + 1);
  for (ElementId input = 0; input < mesh.element_count(); ++input) {
    ASSERT_GE(colored.numbering.input_to_element[input], first[colors.of[input]]);
    ASSERT_LT(colored.numbering.input_to_element[input], first[colors.of[input] + 1]);
  }
}

TEST_P(LaidOutMesh, HasTilesThatFitTheirSizeAndOwnEverySiteThatIsNotLoose) {
  SiteId next_site = 0;
  ElementId next_element = 0;
  for (const Tile& tile : layout.tiles.list) {
    ASSERT_EQ(tile.first_site, std::exchange(next_site, tile.first_site + tile.sites));
    ASSERT_EQ(tile.first_element, std::exchange(next_element, tile.first_element + tile.elements));
    ASSERT_LE(tile.elements + tile.rim, size.elements);
    ASSERT_LE(tile.sites, size.sites());
    int most = kTileValence;
    for (SiteId site = tile.first_site; site < next_site; ++site) {
      ASSERT_GE(std::exchange(most, layout.valence(site)), layout.valence(site));
    }
  }
  ASSERT_EQ(next_site, layout.first_loose_site);
  ASSERT_EQ(next_element, layout.first_loose_element);
  for (SiteId site = next_site; site < layout.site_count(); ++site) {
    const bool is_corner = numbering.site_to_input[site] < std::ssize(mesh.points);
    ASSERT_TRUE(!is_corner || layout.valence(site) > kTileValence);
  }
}

TEST_P(LaidOutMesh, GivesEachForceOnATilesSiteASlotOfItsOwn) {
  for (const Tile& tile : layout.tiles.list) {
    std::set<int> slot_forces;
    for (int item = 0; item < (tile.elements + tile.rim) * per_element; ++item) {
      const ElementId element = listed_element(tile, item / per_element);
      const int node = item % per_element;
      const TileRecord& record = layout.tiles.records[tile.first_record() + item / per_element];
      const int place = record.place(node);
      ASSERT_LT(place, tile.sites + tile.halo);
      ASSERT_EQ(listed_site(tile, place), site_at(element, node));
      if (place >= tile.sites) continue;
      ASSERT_EQ(incidences(tile.first_site + place)[record.slot(node)], make_incidence(element, node));
      const int entry = tile.diagonal[record.slot(node)] + place;
      ASSERT_LT(entry, tile.diagonal[record.slot(node) + 1]);
      ASSERT_TRUE(slot_forces.insert(entry).second);
    }
    // So no element of an owned site is missing, and no slot is read that nothing wrote.
    ASSERT_EQ(std::ssize(slot_forces), tile.diagonal.back());
    ASSERT_EQ(std::ssize(slot_forces), layout.sites[tile.first_site + tile.sites].first_incidence -
                                           layout.sites[tile.first_site].first_incidence);
  }
}

INSTANTIATE_TEST_SUITE_P(Samples, LaidOutMesh,
                         testing::Combine(testing::Range(0, 6), testing::Values(1, 2), testing::Bool()));

TEST(Layout, MakesCompactTilesWhateverTheInputsNumbering) {
  std::mt19937 random(1);
  const Mesh mesh = punched_and_shuffled(disc_mesh(1, 0.03), 0, random);
  const Layout layout = lay_out(mesh, find_facets(mesh), 2, ElementOrder::kByTile);
  // A patch of 10 x 10 corners is home to 200 elements and touches 240. Scattered corners would touch 600.
  EXPECT_LT(layout.tiles.rim.size(), 0.3 * mesh.element_count());
}

TEST(Layout, KeepsWaitingTilesApartFromTheirNeighbors) {
  const Mesh mesh = rectangle_mesh({1, 1}, 200, 200);
  const auto share_of_near_homes = [&](TileSize size) {
    const Tiles tiles = lay_out(mesh, find_facets(mesh), 2, ElementOrder::kByTile, size).tiles;
    double near = 0;
    for (int index = 0; index < std::ssize(tiles.list); ++index) {
      const Tile& tile = tiles.list[index];
      for (const ElementId element : std::span(tiles.rim).subspan(tile.first_rim, tile.rim)) {
        EXPECT_LT(element, tile.first_element);
        near += element >= tiles.list[std::max(index - kWaitingTile.gap / 3, 0)].first_element ? 1 : 0;
      }
    }
    return near / static_cast<double>(tiles.rim.size());
  };
  EXPECT_GT(share_of_near_homes(kBlockTile), 0.5);
  EXPECT_LT(share_of_near_homes(kWaitingTile), 0.05);
}

TEST_P(LaidOutMesh, PutsFirstTheElementsThatAWaitingTileHandsOver) {
  layout = lay_out(mesh, facets, order, ElementOrder::kByTile, kWaitingTile);
  for (const Tile& tile : layout.tiles.list) {
    bool is_past_them = false;
    for (ElementId element = tile.first_element; element < tile.first_element + tile.elements; ++element) {
      const auto sites =
          std::span(layout.element_to_sites).subspan(std::size_t{1} * per_element * element, per_element);
      const auto [lowest, highest] = std::ranges::minmax(sites);
      const bool is_handed_over = highest >= tile.first_site + tile.sites;
      EXPECT_GE(lowest, tile.first_site);
      EXPECT_FALSE(is_handed_over && is_past_them);
      is_past_them |= !is_handed_over;
    }
  }
}

TEST(Layout, FillsItsTiles) {
  Mesh graded = rectangle_mesh({1, 1}, 110, 110);
  for (Vec2& point : graded.points) point = (0.1 + dot(point, point)) * point;
  for (const Mesh& mesh : {graded, disc_mesh(1, 0.02), ring_mesh(1, 1.2, 600, 20)}) {
    const Tiles tiles = lay_out(mesh, find_facets(mesh), 2, ElementOrder::kByTile).tiles;
    EXPECT_GT(tiles.records.size(), 0.95 * kTileElements * tiles.list.size());
    EXPECT_LT(tiles.rim.size(), 0.3 * mesh.element_count());
    EXPECT_LT(lay_out(mesh, find_facets(mesh), 2, ElementOrder::kByTile, kLargeTile).tiles.rim.size(),
              0.7 * tiles.rim.size());
  }
}

TEST(Layout, RefusesANodeWithMoreElementsThanARankCanCount) {
  const Mesh mesh = wheel_mesh({2, 3}, 1, 65'536, 1);
  EXPECT_THAT([&] { lay_out(mesh, find_facets(mesh), 1, ElementOrder::kByTile); },
              testing::ThrowsMessage<InputError>(
                  "mesh: 65536 triangles meet at (2, 3), and the limit is 65535. Mesh that region again."));
}

}  // namespace
}  // namespace cleave
