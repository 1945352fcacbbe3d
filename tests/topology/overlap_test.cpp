#include "topology/overlap.hpp"

#include <gtest/gtest.h>

#include "meshes/generators.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/random.hpp"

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

/// Each element is moved whole, by up to a third of a cell.
PlacedMesh shaken(const Mesh& mesh, int order) {
  return {mesh, order, [&mesh](ElementId element, int node) {
            return mesh.node_position(element, node) + 0.3 * Vec2{uniform_draw(1, element), uniform_draw(2, element)};
          }};
}

TEST(Overlap, OfAShakenMeshIsThatOfItsWorstPairOnAnyThreads) {
  const Mesh mesh = rectangle_mesh({24, 12}, 24, 12);
  const std::vector all(mesh.triangles.size(), true);
  const DepthScale unscaled = [](ElementId /*a*/, ElementId /*b*/, double move) { return move; };
  const PlacedMesh placed = shaken(mesh, 2);
  double worst = 0;
  for (ElementId a = 0; a < mesh.element_count(); ++a) {
    for (ElementId b = 0; b < a; ++b) {
      if (norm(mesh.centroid(a) - mesh.centroid(b)) < 2) worst = larger(worst, parting_move(placed, a, b));
    }
  }
  const auto measure = [&](int count) {
    const ThreadLimit threads(count);
    return measure_overlap(placed, all, unscaled);
  };
  EXPECT_GT(worst, 0.1);
  EXPECT_EQ(measure(1).depth, worst);
  EXPECT_EQ(measure(3).area, measure(1).area);
  // The quarters of straight elements share what the elements do, to round-off.
  EXPECT_NEAR(measure(1).area, measure_overlap(shaken(mesh, 1), all).area, 1e-12);
}

TEST(Overlap, TheElementsNearSomeAreThoseNearAnyOfThem) {
  const Mesh mesh = rectangle_mesh({12, 2}, 12, 2);
  const PlacedMesh placed = shaken(mesh, 2);
  for (const double edge : {3.0, 9.0}) {  // a few elements, and then most
    std::vector<bool> chosen(mesh.triangles.size()), expected = chosen;
    for (ElementId element = 0; element < mesh.element_count(); ++element) {
      if (mesh.centroid(element).x > edge) continue;
      std::vector<bool> alone(chosen.size());
      chosen[element] = alone[element] = true;
      const std::vector<bool> near = with_those_near({placed.order, placed.place}, alone);
      for (std::size_t k = 0; k < near.size(); ++k) expected[k] = expected[k] || near[k];
    }
    EXPECT_NE(expected, chosen);
    EXPECT_FALSE(expected.back());
    EXPECT_EQ(with_those_near({placed.order, placed.place}, chosen), expected);
  }
}

}  // namespace
}  // namespace cleave
