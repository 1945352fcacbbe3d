#include <gtest/gtest.h>

#include "kernels/elements/tet_stiffness.hpp"
#include "kernels/materials/solid_stiffness.hpp"
#include "tests/support/draws.hpp"

namespace cleave::solids {
namespace {

Vec3 drawn_vector(Draws& draws, double size) {
  return {draws.between(-size, size), draws.between(-size, size), draws.between(-size, size)};
}

std::array<Vec3, kCorners> drawn_corners(Draws& draws) {
  std::array<Vec3, kCorners> corners{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (Vec3& corner : corners) corner += drawn_vector(draws, 0.2);
  return corners;
}

Vec3 place_among(const std::array<Vec3, kCorners>& corners, int node) {
  return 0.5 * (corners[edge_end(node, 0)] + corners[edge_end(node, 1)]);
}

TEST(Spectrum, RecoversValuesHoweverCloseTheyAre) {
  Draws draws(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Mat3 axes = solid_stiffness(Orthotropy{{1, 1, 1}, {}, {1, 1, 1}}, drawn_vector(draws, 180)).axes;
    const double first = draws.between(-1, 1);
    const double second = first + draws.one_of({0.0, 1e-15, 1e-9, 1e-4, 0.7});
    const Vec3 values{first, second, second + draws.one_of({0.0, 1e-12, -1e-5, -0.7, 0.7})};
    const Spectrum spectrum(Symmetric3{values, {}}.pushed_by(axes));
    ASSERT_NEAR(spectrum.largest(), std::max({values.x, values.y, values.z}), 1e-14);
    const auto cubes = [](Vec3 v) { return Vec3{v.x * v.x * v.x, v.y * v.y * v.y, v.z * v.z * v.z}; };
    const Symmetric3 error = spectrum.compose(cubes(spectrum.values())) - Symmetric3{cubes(values), {}}.pushed_by(axes);
    ASSERT_LT(std::sqrt(error.contract(error)), 1e-13) << "in trial " << trial;
  }
}

template <int kOrder>
void expect_exact_for_uniform_strain() {
  Draws draws(kOrder);
  const auto corners = drawn_corners(draws);
  const TetShape shape = TetShape::of(corners);
  const Mat3 gradient{drawn_vector(draws, 1), drawn_vector(draws, 1), drawn_vector(draws, 1)};
  NodeVectors<kOrder> u;
  for (int node = 0; node < kNodesOf<kOrder>; ++node) u[node] = gradient * place_among(corners, node) + Vec3{3, 4, 5};
  for (const Mat3& h : point_gradients<kOrder>(shape, u)) EXPECT_LT(h.scaled_onto(-1, gradient).squared_norm(), 1e-26);

  // A uniform stress is borne by tractions with the weights of the cohesive points.
  PointTensors<kOrder> stress;
  stress.fill(gradient);
  NodeVectors<kOrder> left = node_forces<kOrder>(shape, stress);
  for (int side = 0; side < kSides; ++side) {
    const Vec3 area =
        area_vector({corners[side_node(side, 0)], corners[side_node(side, 1)], corners[side_node(side, 2)]});
    EXPECT_LT(norm(side_force<kOrder>(shape, stress, side) - gradient * area), 1e-14);
    for (int point = 0; point < facet_points(kOrder); ++point)
      left[side_node(side, point)] += point_weight(kOrder, point) * (gradient * area);
  }
  for (const Vec3 force : left) EXPECT_LT(norm(force), 1e-14);
}

TEST(Tetrahedron, IsExactForAUniformStrainAndStress) {
  expect_exact_for_uniform_strain<1>();
  expect_exact_for_uniform_strain<2>();
}

/// By power iteration.
template <int kOrder>
double highest_squared_frequency(const TetShape& shape, const SolidStiffness& stiffness, Draws& draws) {
  NodeVectors<kOrder> u;
  for (Vec3& value : u) value = drawn_vector(draws, 1);
  double growth = 0;
  for (int iteration = 0; iteration < 300; ++iteration) {
    PointTensors<kOrder> tensors = point_gradients<kOrder>(shape, u);
    for (Mat3& tensor : tensors) tensor = stiffness.times(Symmetric3::part_of(tensor)).matrix();
    u = node_forces<kOrder>(shape, tensors);
    growth = 0;
    for (int node = 0; node < kNodesOf<kOrder>; ++node) growth += dot(u[node], u[node]) / node_mass_share(kOrder, node);
    growth = std::sqrt(growth) / shape.volume;
    for (int node = 0; node < kNodesOf<kOrder>; ++node)
      u[node] = 1 / (growth * shape.volume * node_mass_share(kOrder, node)) * u[node];
  }
  return growth;
}

TEST(Tetrahedron, ItsFrequencyIsBoundedClosely) {
  Draws draws(3);
  for (int trial = 0; trial < 12; ++trial) {
    const TetShape shape = TetShape::of(drawn_corners(draws));
    const bool is_isotropic = trial % 3 != 0;
    const SolidStiffness stiffness =
        is_isotropic
            ? solid_stiffness(lame_constants(1, draws.between(0, 0.49), false))
            : solid_stiffness(Orthotropy{{5, 2, 1}, {0.3, 0.2, 0.25}, {0.9, 0.4, 0.6}}, drawn_vector(draws, 180));
    const double bound = stiffness_bound(shape, isotropic_bound(stiffness));
    for (const double share : {highest_squared_frequency<1>(shape, stiffness, draws) / (frequency_factor(1) * bound),
                               highest_squared_frequency<2>(shape, stiffness, draws) / (frequency_factor(2) * bound)}) {
      EXPECT_LE(share, 1 + 1e-12);
      EXPECT_GT(share, is_isotropic ? 0.8 : 0.2);
    }
  }
}

}  // namespace

}  // namespace cleave::solids
