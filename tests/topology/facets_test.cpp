#include "topology/facets.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "tests/support/sample_meshes.hpp"
#include "topology/connectivity.hpp"

namespace cleave {
namespace {

Edge side_corners(const Mesh& mesh, ElementId element, int side) {
  return {mesh.triangles[element][side], mesh.triangles[element][(side + 1) % 3]};
}

/// The facets that looking up each side's reverse in a map gives, as (element, side, element, side).
std::vector<std::array<int, 4>> facets_by_lookup(const Mesh& mesh) {
  std::map<Edge, std::array<int, 2>> sides;
  for (int k = 0; k < 3 * mesh.element_count(); ++k) sides[side_corners(mesh, k / 3, k % 3)] = {k / 3, k % 3};
  std::vector<std::array<int, 4>> facets;
  for (int k = 0; k < 3 * mesh.element_count(); ++k) {
    const auto [start, end] = side_corners(mesh, k / 3, k % 3);
    const auto other = sides.find({end, start});
    if (other == sides.end()) {
      facets.push_back({k / 3, k % 3, kNone, kNone});
    } else if (other->second[0] > k / 3) {
      facets.push_back({k / 3, k % 3, other->second[0], other->second[1]});
    }
  }
  return facets;
}

TEST(Facets, PairEachSideWithItsReverseInTheOrderOfTheLowerElement) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    const Mesh mesh = random_mesh(seed);
    const Facets facets = find_facets(mesh);
    std::vector<std::array<int, 4>> found;
    for (FacetId id = 0; id < facets.count(); ++id) {
      const Facet& facet = facets.list[id];
      found.push_back({facet.element[0], facet.side[0], facet.element[1], facet.interior() ? facet.side[1] : kNone});
      for (int face = 0; face < (facet.interior() ? 2 : 1); ++face) {
        ASSERT_EQ(facets.element_to_facets[facet.element[face]][facet.side[face]], id);
      }
    }
    EXPECT_TRUE(found == facets_by_lookup(mesh)) << "seed " << seed;
  }
}

TEST(Facets, HaveBothFacesNodesAtEachPoint) {
  const Mesh mesh = random_mesh(1);
  for (const Facet& facet : find_facets(mesh).list) {
    for (int point = 0; facet.interior() && point < 3; ++point) {
      const Vec2 a = mesh.node_position(facet.element[0], facet_node(facet.side[0], 0, point));
      const Vec2 b = mesh.node_position(facet.element[1], facet_node(facet.side[1], 1, point));
      ASSERT_EQ(norm(a - b), 0);
    }
  }
}

TEST(Facets, AreFoundByTheirCornersInEitherOrder) {
  const Mesh mesh = wheel_mesh({0, 0}, 1, 6, 1);
  const Facets facets = find_facets(mesh);
  const auto [start, end] = facet_corners(mesh, facets.list[4]);
  EXPECT_THAT(facets_on_edges(mesh, facets, {{start, end}, {1, 4}, {end, start}}), testing::ElementsAre(4, kNone, 4));
}

TEST(Facets, RefuseOverlappingAndNonManifoldTriangles) {
  const auto refused_with = [](const char* words) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
  };
  Mesh mesh{.points = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, -1}}, .triangles = {{0, 1, 2}, {0, 1, 3}}};
  const auto find = [&] { find_facets(mesh, {"plate.msh"}); };
  EXPECT_THAT(find, refused_with("plate.msh: the edge from (0, 0) to (1, 0) has both its triangles on one side"));
  mesh.triangles.push_back({1, 0, 4});
  EXPECT_THAT(find, refused_with("the edge from (0, 0) to (1, 0) belongs to more than two triangles"));
}

TEST(Connectivity, SplitsAHubOnlyOnceTwoOfItsSpokesAreCut) {
  const Mesh mesh = wheel_mesh({0, 0}, 1, 6, 1);
  const Facets facets = find_facets(mesh);
  const auto spokes = facets_on_edges(mesh, facets, {{0, 1}, {0, 4}});
  std::vector<bool> is_cut(facets.count());
  const auto counts = [&] {
    return std::array{label_nodes(facets, 1, is_cut).count, label_nodes(facets, 2, is_cut).count,
                      label_pieces(facets, is_cut).count};
  };
  EXPECT_THAT(counts(), testing::ElementsAre(7, 7 + 12, 1));
  is_cut[spokes[0]] = true;  // doubles the spoke's outer end, and its middle
  EXPECT_THAT(counts(), testing::ElementsAre(8, 8 + 13, 1));
  is_cut[spokes[1]] = true;  // and now the hub as well
  EXPECT_THAT(counts(), testing::ElementsAre(10, 10 + 14, 2));
}

TEST(Connectivity, DoesNotJoinTrianglesThatShareOnlyAPoint) {
  const Facets facets =
      find_facets({.points = {{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}}, .triangles = {{0, 1, 2}, {0, 3, 4}}});
  EXPECT_THAT(label_nodes(facets, 1).of, testing::ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(label_pieces(facets).of, testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace cleave
