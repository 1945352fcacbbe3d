#include "kernels/elements/stiffness_measure.hpp"

#include <gtest/gtest.h>

#include "tests/support/draws.hpp"

namespace cleave {
namespace {

/// The larger first.
Vec2 principal_spread(const Mesh& triangle) {
  Mat2 spread{};
  for (int corner = 0; corner < 3; ++corner) {
    const Vec2 g = shape_of(triangle, 0).gradient(corner);
    spread = add_outer(spread, g, g);
  }
  return PrincipalAxes(spread).values();
}

TEST(StiffnessMeasure, IsTheBoundOfTheTriangleAsItNowIsAndInfiniteOnceItIsInsideOut) {
  constexpr Lame<double> kLame{3, 2};
  const Mesh before{.points = {{0, 0}, {1, 0.2}, {0.3, 0.8}}, .triangles = {{0, 1, 2}}};
  Draws draws(1);
  int inverted = 0;
  for (int draw = 0; draw < 200; ++draw) {
    Mesh after = before;
    NodalVectors<1> u;
    for (int k = 0; k < 3; ++k) after.points[k] += u[k] = draws.vector(0.8);
    const double found = stiffness_measure<1>(shape_of(before, 0), kLame, 1, u), area = after.area(0) / before.area(0);
    if (area < 0) {
      EXPECT_EQ(found, HUGE_VAL);
      ++inverted;
      continue;
    }
    const Vec2 now = principal_spread(after);
    const double expected = kLame.lambda / std::min(area, 1.0) * (now.x + now.y) +
                            kLame.mu * (now.x + std::max(now.x, principal_spread(before).x));
    EXPECT_NEAR(found / expected, 1, 2e-5);
  }
  EXPECT_GT(inverted, 0);
}

TEST(StiffnessMeasure, GrowsWithTheStretchOfSixNodesThatShareSomeOfTheirPressure) {
  const Mesh mesh{.points = {{0, 0}, {1, 0}, {0, 1}}, .triangles = {{0, 1, 2}}};
  NodalVectors<2> u;
  for (int k = 0; k < 6; ++k) u[k] = mesh.node_position(0, k);
  // At twice the size, a spread of 3 and 1 falls to a quarter, and the squared stretches add up to 8.
  const double expected = (3 + 0.5 * 0.5 * 2 * (8 - 2)) * 1 + 2 * (0.75 + 3);
  EXPECT_NEAR(stiffness_measure<2>(shape_of(mesh, 0), {3, 2}, 0.5, u) / expected, 1, 2e-5);
}

}  // namespace
}  // namespace cleave
