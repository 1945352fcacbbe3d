#include <gtest/gtest.h>

#include "kernels/materials/cohesive_laws.hpp"
#include "tests/support/draws.hpp"

namespace cleave {
namespace {

/// One point, of strength 2 and fracture energy 3, whose jump is prescribed.
template <class Law>
struct CurvedPoint {
  double shear_strength = 2;
  CohesiveLaw shared{.parameters = {0, 0, 2.0 / 9, 1.0 / 3}};
  History history{};
  FacetVector jump{};
  double spent_by_slip = 0;

  [[nodiscard]] FacetLaw law() const { return {{2, shear_strength, 3}, &shared}; }
  [[nodiscard]] PointEnergy energy() const { return Law::energy(law(), history, jump); }
  [[nodiscard]] bool has_failed() const { return Law::damage(law(), history) == 1; }

  [[nodiscard]] FacetVector traction_at(FacetVector at) const {
    constexpr double kCompliance = 1e-13;
    const Secants secants = Law::secants(Law::prepare_step(law(), history, kCompliance), at);
    return {secants.normal * at.normal, secants.shear * at.shear};
  }

  /// Returns the work on a straight path, by the midpoint rule.
  double move_to(FacetVector end, double duration = 1) {
    constexpr int kPieces = 5000;
    const FacetVector piece{(end.normal - jump.normal) / kPieces, (end.shear - jump.shear) / kPieces};
    double work = 0;
    for (int half = 0; half < 2 * kPieces; ++half) {
      jump = {jump.normal + piece.normal / 2, jump.shear + piece.shear / 2};
      const Spending spending = Law::update_history(law(), history, 1, jump, duration / (2 * kPieces));
      spent_by_slip += spending.slip_share * (spending.after - spending.before);
      const FacetVector traction = traction_at(jump);
      if (half % 2 == 0) work += traction.normal * piece.normal + traction.shear * piece.shear;
    }
    return work;
  }
};

template <class Law>
class CurvedLaws : public testing::Test {};
using LawsWithCurves = testing::Types<BilinearLaw, ExponentialLaw>;
TYPED_TEST_SUITE(CurvedLaws, LawsWithCurves);

TYPED_TEST(CurvedLaws, TakeEachFractureEnergyInItsOwnDirection) {
  CurvedPoint<TypeParam> pulled{.shear_strength = 5};
  pulled.shared.parameters[0] = 20;
  CurvedPoint<TypeParam> slipped = pulled;
  EXPECT_NEAR(pulled.traction_at({1e-3, 0}).normal, 2, 1e-6);
  EXPECT_NEAR(slipped.traction_at({0, -1e-3}).shear, -5, 1e-6);
  EXPECT_NEAR(pulled.move_to({12, 0}), 3, 1e-5);  // the midpoint rule's error
  EXPECT_NEAR(slipped.move_to({0, -30}), 20, 1e-4);
  EXPECT_TRUE(pulled.has_failed() && slipped.has_failed());
  EXPECT_NEAR(pulled.energy().spent, 3, 1e-10);
  EXPECT_NEAR(slipped.energy().spent, 20, 1e-10);
  EXPECT_EQ(pulled.spent_by_slip, 0);
  EXPECT_NEAR(slipped.spent_by_slip, 20, 1e-10);
}

TYPED_TEST(CurvedLaws, TakeMoreEnergyInProportionToTheRateOfOpening) {
  for (const double rate : {0.04, 4.0, 20.0}) {
    CurvedPoint<TypeParam> point;
    point.shared.parameters[1] = 4;
    const double energy = 3 * (1 + rate / 4);
    EXPECT_NEAR(point.move_to({4 * energy, 0}, 4 * energy / rate), energy, 1e-5 * energy);
    EXPECT_NEAR(point.energy().spent, energy, 1e-9);
    EXPECT_TRUE(point.has_failed());
  }
}

TYPED_TEST(CurvedLaws, AccountForTheWorkOnRandomPathsAndNeverGainEnergy) {
  Draws draws(3);
  for (int trial = 0; trial < 12; ++trial) {
    CurvedPoint<TypeParam> point{.shear_strength = draws.one_of({2.0, 0.7, 5.0})};
    point.shared.parameters = {draws.one_of({0.0, 1.5, 12.0}), draws.one_of({0.0, 0.5}), draws.between(0.05, 0.95),
                               draws.between(0.05, 0.95)};
    double work = 0;
    for (int leg = 0; leg < 6; ++leg) {
      const double spent = point.energy().spent;
      const Vec2 corner = draws.vector(leg == 5 ? 0 : 0.5 * (leg + 1));
      work += point.move_to({std::abs(corner.x), corner.y}, draws.one_of({0.1, 10.0}));
      // Each piece is spent at the mix of modes at its end, which is off by about the piece's length.
      EXPECT_NEAR(work, point.energy().spent + point.energy().recoverable, 3e-3) << trial;
      EXPECT_GE(point.energy().spent, spent) << trial;
    }
    EXPECT_GT(work, 0) << trial;  // it is back where it started
  }
}

TYPED_TEST(CurvedLaws, TheImplicitStepGivesTheTractionOfTheJumpThatItLeaves) {
  Draws draws(4);
  for (int trial = 0; trial < 1000; ++trial) {
    CurvedPoint<TypeParam> point{.shear_strength = draws.one_of({2.0, 0.3, 9.0})};
    point.shared.parameters[0] = draws.one_of({0.0, 1.0, 40.0});
    TypeParam::update_history(point.law(), point.history, 1, {draws.between(0.01, 4), 0}, 1);
    const double compliance = draws.one_of({0.01, 1.0, 30.0});
    const Vec2 drawn = draws.vector(2 + 2 * compliance);
    const FacetVector free{std::abs(drawn.x), drawn.y};
    const auto step = TypeParam::prepare_step(point.law(), point.history, compliance);
    const Secants secants = TypeParam::secants(step, free);
    const FacetVector traction{secants.normal * free.normal, secants.shear * free.shear};
    const FacetVector expected =
        point.traction_at({free.normal - compliance * traction.normal, free.shear - compliance * traction.shear});
    // Newton's steps end at 1e-9, and the jump is a difference of numbers up to a million times its size.
    EXPECT_NEAR(traction.normal, expected.normal, 1e-3) << trial;
    EXPECT_NEAR(traction.shear, expected.shear, 1e-3) << trial;
  }
}

TEST(BilinearLaw, FollowsPeterssonsCurveAndUnloadsToTheOrigin) {
  CurvedPoint<BilinearLaw> point;
  constexpr double kUnit = 3.0 / 2;  // the energy over the strength
  for (const auto [opening, share] : {Vec2{0.4, 2.0 / 3}, Vec2{0.8, 1.0 / 3}, Vec2{2.2, 1.0 / 6}}) {
    point.move_to({opening * kUnit, 0});
    EXPECT_NEAR(point.traction_at(point.jump).normal, 2 * share, 1e-9);
    EXPECT_NEAR(point.traction_at({opening * kUnit / 2, 0}).normal, share, 1e-9);
  }
  point.move_to({3.599 * kUnit, 0});
  EXPECT_FALSE(point.has_failed());
  point.move_to({3.601 * kUnit, 0});
  EXPECT_TRUE(point.has_failed());
}

TEST(ExponentialLaw, StaysWithinAThirdOfAPercentOfTheStrengthFromThePureDecay) {
  CurvedPoint<ExponentialLaw> point;
  for (const double opening : {0.1, 0.7, 1.5, 4.0, 9.0, 11.0}) {
    point.move_to({opening, 0});
    EXPECT_NEAR(point.traction_at(point.jump).normal, 2 * std::exp(-2 * opening / 3), 2.0 / 300);
  }
}

}  // namespace
}  // namespace cleave
