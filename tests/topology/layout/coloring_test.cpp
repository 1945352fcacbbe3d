#include "topology/layout/coloring.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/support/sample_meshes.hpp"

namespace cleave {
namespace {

TEST(Coloring, NeverGivesTwoElementsOfANodeOneColor) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    const Mesh mesh = random_mesh(seed);
    const Labels colors = color_elements(mesh, elements_at_corners(mesh));
    std::set<std::pair<SiteId, int>> taken;
    for (ElementId element = 0; element < mesh.element_count(); ++element) {
      for (const SiteId corner : mesh.triangles[element]) taken.emplace(corner, colors.of[element]);
    }
    EXPECT_EQ(taken.size(), 3 * mesh.triangles.size()) << "seed " << seed;
    EXPECT_EQ(std::ranges::max(colors.of), colors.count - 1);
  }
}

// Sums run in color order, so another coloring, however valid, would change every run's bits.
TEST(Coloring, GivesEachElementTheLowestColorThatNoEarlierNeighborHas) {
  const Mesh mesh = random_mesh(3);
  const Labels colors = color_elements(mesh, elements_at_corners(mesh));
  std::set<std::pair<SiteId, int>> taken;
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    const auto& corners = mesh.triangles[element];
    int lowest = 0;
    while (std::ranges::any_of(corners, [&](SiteId corner) { return taken.contains({corner, lowest}); })) ++lowest;
    ASSERT_EQ(colors.of[element], lowest) << "element " << element;
    for (const SiteId corner : corners) taken.emplace(corner, lowest);
  }
}

TEST(Coloring, CountsOnPastItsMasksAroundAWideCorner) {
  constexpr int kValence = 70;
  Mesh wheel{.points = std::vector<Vec2>(kValence + 1)};
  for (int k = 0; k < kValence; ++k) wheel.triangles.push_back({0, 1 + k, 1 + (k + 1) % kValence});
  const Labels colors = color_elements(wheel, elements_at_corners(wheel));
  EXPECT_EQ(colors.count, kValence);
  for (int k = 0; k < kValence; ++k) EXPECT_EQ(colors.of[k], k);
}

}  // namespace
}  // namespace cleave
