#include "topology/overlap.hpp"

#include <gtest/gtest.h>

#include "meshes/generators.hpp"

namespace cleave {
namespace {

TEST(Overlap, IsNoneInAMeshThatIsOnlyStrained) {
  const Mesh mesh = disc_mesh(1, 0.2);
  for (const int order : {1, 2}) {
    const auto place = [&](ElementId element, int node) {
      const Vec2 at = mesh.node_position(element, node);
      return Vec2{at.x + 0.3 * at.y * at.y, 0.7 * at.y};
    };
    const Overlap overlap = measure_overlap({mesh, order, place}, std::vector<bool>(mesh.triangles.size(), true));
    EXPECT_EQ(overlap.depth, 0);
    EXPECT_EQ(overlap.area, 0);
  }
}

TEST(Overlap, OfATipInAFaceHasItsDepthAndArea) {
  // Two triangles of base 2 and height 1. The second's right-angled tip stands 0.1 deep in the first's base.
  const Mesh mesh{{{-1, 0}, {1, 0}, {0, 1}, {-0.8, -0.9}, {1.2, -0.9}, {0.2, 0.1}}, {{0, 1, 2}, {3, 4, 5}}};
  for (const int order : {1, 2}) {
    const Overlap overlap = measure_overlap(
        {mesh, order, [&](ElementId element, int node) { return mesh.node_position(element, node); }}, {true, true});
    EXPECT_NEAR(overlap.depth, 0.1 / ((2 + 2 * std::sqrt(2)) / 3), 1e-12);
    EXPECT_NEAR(overlap.area, 0.01 / 2, 1e-12);
  }
}

}  // namespace
}  // namespace cleave
