#include <gtest/gtest.h>

#include "kernels/elements/lumped_mass.hpp"
#include "kernels/elements/triangle.hpp"
#include "tests/support/draws.hpp"

// Forces here are of order 100, so 1e-11 is round-off.
namespace cleave {
namespace {

template <class F>
class Element : public testing::Test {
 protected:
  using Vectors = NodalVectors<F::kOrder>;
  static constexpr Lame<double> kLame{300, 200};
  static constexpr double kDepth = 0.5;

  Element() {
    mesh.points = {{0.1, -0.2}, {1.3, 0.1}, {0.4, 0.9}};
    mesh.triangles = {{0, 1, 2}};
  }

  template <class Field>
  Vectors sample(const Field& field) const {
    Vectors values;
    for (int k = 0; k < F::kNodes; ++k) values[k] = field(mesh.node_position(0, k));
    return values;
  }
  Vectors rough_displacement() {
    return sample([&](Vec2 /*place*/) { return draws.vector(0.1); });
  }
  auto response(const Vectors& u) const {
    return triangle_forces<F::kOrder, F::kFinite>(shape_of(mesh, 0), kLame, kDepth, u);
  }
  double energy(const Vectors& u) const {
    return strain_energy<F::kOrder, F::kFinite>(shape_of(mesh, 0), kLame, kDepth, u);
  }

  Mesh mesh;
  Draws draws{1};
};

using Formulations =
    testing::Types<Formulation<1, false>, Formulation<1, true>, Formulation<2, false>, Formulation<2, true>>;
TYPED_TEST_SUITE(Element, Formulations);

TYPED_TEST(Element, RigidMotionGivesNoForce) {
  const double cosine = TypeParam::kFinite ? -0.8 : 1;  // small kinematics knows only the first order of a turn
  const auto u = this->sample([&](Vec2 x) { return Vec2{3, -2} + (cosine - 1) * x + 0.6 * Vec2{-x.y, x.x}; });
  for (const Vec2 force : this->response(u).force) EXPECT_NEAR(norm(force), 0, 1e-11);
}

TYPED_TEST(Element, ForcesAreMinusTheGradientOfTheStrainEnergy) {
  const auto u = this->rough_displacement();
  const auto force = this->response(u).force;
  for (int k = 0; k < 2 * TypeParam::kNodes; ++k) {
    const auto energy_at = [&](double shift) {
      auto moved = u;
      moved[k / 2][k % 2] += shift;
      return this->energy(moved);
    };
    // The five-point rule is exact, since the energy is at most a quartic.
    const double slope = (8 * (energy_at(0.05) - energy_at(-0.05)) - (energy_at(0.1) - energy_at(-0.1))) / 0.6;
    EXPECT_NEAR(force[k / 2][k % 2], -slope, 1e-11) << k;
  }
}

TYPED_TEST(Element, ForcesHaveNoSumAndNoMoment) {
  const auto u = this->rough_displacement();
  const auto force = this->response(u).force;
  Vec2 sum{};
  double moment = 0;
  for (int k = 0; k < TypeParam::kNodes; ++k) {
    sum += force[k];
    moment += cross(this->mesh.node_position(0, k) + (TypeParam::kFinite ? u[k] : Vec2{}), force[k]);
  }
  EXPECT_NEAR(norm(sum), 0, 1e-11);
  EXPECT_NEAR(moment, 0, 1e-11);
}

TYPED_TEST(Element, NoTractionOnASideExceedsTheBoundThatScreensForCracks) {
  const Shape<double> shape = shape_of(this->mesh, 0);
  for (int trial = 0; trial < 50; ++trial) {
    const auto u = this->rough_displacement();
    const auto h = side_gradients<TypeParam::kOrder>(shape, u);
    for (int side = 0; side < 3; ++side) {
      const double length = norm(this->mesh.corner(0, next_corner(side)) - this->mesh.corner(0, side));
      const double traction =
          norm(side_force(shape, nominal_stress<TypeParam::kFinite>(this->kLame, h[side]), side)) / length;
      EXPECT_LE(traction * traction, this->response(u).stress_bound);
    }
  }
}

TYPED_TEST(Element, LumpedMassesArePositiveAndKeepTheMassAndItsCenter) {
  double sum = 0;
  Vec2 center{};
  for (int k = 0; k < TypeParam::kNodes; ++k) {
    const double share = mass_share(TypeParam::kOrder, k);
    EXPECT_GT(share, 0);
    sum += share;
    center += share * this->mesh.node_position(0, k);
  }
  EXPECT_NEAR(sum, 1, 1e-15);
  EXPECT_NEAR(norm(center - this->mesh.centroid(0)), 0, 1e-15);
}

}  // namespace
}  // namespace cleave
