#include <gtest/gtest.h>

#include "kernels/materials/cohesive_laws.hpp"
#include "tests/support/draws.hpp"

namespace cleave {
namespace {

template <int kLength>
struct LawThatRemembers : LinearLaw {
  static constexpr int kHistory = kLength;
};

template <class Law>
concept CanBeListed = requires {
  typename CohesiveLawList<LinearLaw, Law>;
};

TEST(CohesiveLaws, OneWhoseHistoryDoesNotFitCannotBeListed) {
  EXPECT_TRUE(CanBeListed<LawThatRemembers<3>>);
  EXPECT_FALSE(CanBeListed<LawThatRemembers<4>>);
}

/// One cohesive point, of strength 2 and fracture energy 3.
template <class Law>
struct LawPoint {
  double shear_strength;
  CohesiveLaw shared{};
  History history{};
  FacetVector jump{}, traction{};

  [[nodiscard]] FacetLaw law() const { return {{2, shear_strength, 3}, &shared}; }
  [[nodiscard]] PointEnergy energy() const { return Law::energy(law(), history, jump); }

  /// The implicit step. As `compliance` goes to zero it prescribes the jump.
  void step(FacetVector free, double compliance = 1e-13) {
    const Secants secants = Law::secants(Law::prepare_step(law(), history, compliance), free);
    traction = {secants.normal * free.normal, secants.shear * free.shear};
    jump = {free.normal - compliance * traction.normal, free.shear - compliance * traction.shear};
    if (secants.softening != 0) Law::update_history(law(), history, secants.softening, jump, 1);
  }

  /// Returns the work done on a straight path.
  double move_to(FacetVector end) {
    constexpr int kPieces = 4000;
    const FacetVector piece{(end.normal - jump.normal) / kPieces, (end.shear - jump.shear) / kPieces};
    double work = 0;
    for (int left = kPieces - 1; left >= 0; --left) {
      step({end.normal - left * piece.normal, end.shear - left * piece.shear});
      work += traction.normal * piece.normal + traction.shear * piece.shear;
    }
    return work;
  }
};

template <class Law>
void expect_the_spring_to_hold_only_within_the_peak(Law /*law*/, const CohesiveLaw& shared) {
  Draws draws(7);
  for (int trial = 0; trial < 2000; ++trial) {
    const FacetLaw law{{2, draws.one_of({2.0, 0.5, 5.0}), 3}, &shared};
    History history{};
    const FacetVector peak{draws.one_of({0.0, 1.0}) * draws.between(0, 3),
                           draws.one_of({0.0, 1.0}) * draws.between(0, 8)};
    Law::update_history(law, history, 3, peak, 1);
    if (Law::damage(law, history) >= 1) continue;
    const Spring<double> spring = Law::prepare_step(law, history, draws.one_of({0.01, 1.0}));
    const Vec2 drawn = draws.vector(draws.one_of({0.1, 3.0, 30.0}));
    const FacetVector free{drawn.x, drawn.y};
    ASSERT_TRUE(!spring.is_within_reach(free) || Law::secants(spring, free).softening == 0) << trial;
  }
}

// In PPR one direction can run out while the other still holds.
TEST(CohesiveLaws, AreAskedWheneverAPointPassesItsPeak) {
  expect_the_spring_to_hold_only_within_the_peak(LinearLaw{}, {});
  for (const double shear_energy : {1.0, 3.0, 9.0}) {
    expect_the_spring_to_hold_only_within_the_peak(PprLaw{}, {.parameters = {shear_energy, 2, 2, 0}});
    expect_the_spring_to_hold_only_within_the_peak(ExponentialLaw{}, {.parameters = {shear_energy, 0, 0, 0}});
  }
}

LawPoint<PprLaw> ppr_point(double shear_energy, double alpha, double beta) {
  return {1.5, {.parameters = {shear_energy, alpha, beta, 0}}};
}

/// The work on a path that loads, unloads and turns is always the energy spent plus the energy held.
template <class Law>
void expect_energies_to_follow_the_work(LawPoint<Law> point) {
  double work = 0;
  for (const FacetVector corner :
       {FacetVector{0.5, 0.2}, {0.1, 0.1}, {0.2, -0.7}, {1.2, 0}, {0, 0}, {0.3, 1.1}, {16, 16}}) {
    const double spent = point.energy().spent;
    work += point.move_to(corner);
    // Sums over pieces of up to 0.004 are off by that times the traction.
    EXPECT_NEAR(work, point.energy().spent + point.energy().recoverable, 0.01);
    EXPECT_GE(point.energy().spent, spent);
  }
  EXPECT_EQ(Law::damage(point.law(), point.history), 1);
  EXPECT_EQ(point.energy().recoverable, 0);
}

TEST(CohesiveLaws, TheirEnergiesFollowTheWorkOnAnyPath) {
  for (const double shear_strength : {2.0, 0.7, 5.0}) {
    expect_energies_to_follow_the_work(LawPoint<LinearLaw>{shear_strength});
  }
  for (const double shear_energy : {3.0, 1.5, 7.0}) {
    expect_energies_to_follow_the_work(ppr_point(shear_energy, 2, 2));
    expect_energies_to_follow_the_work(ppr_point(shear_energy, 4, 1.5));
  }
}

TEST(LinearLaw, TheImplicitStepGivesTheTractionOfTheJumpThatItLeaves) {
  Draws draws(1);
  for (int trial = 0; trial < 1000; ++trial) {
    LawPoint<LinearLaw> point{draws.one_of({2.0, 0.1, 0.7, 5.0, 40.0})};
    const double peak = point.history[0] = draws.between(0.01, 2.9);
    const double compliance = draws.one_of({0.01, 1.0, 30.0});
    const Vec2 free = draws.vector(2 + 2 * compliance);
    point.step({std::abs(free.x), free.y}, compliance);

    // Within the old peak it is on the unloading line, and beyond it at the traction of that peak.
    const double ratio = point.shear_strength / 2;
    const double opening = std::hypot(point.jump.normal, ratio * point.jump.shear);
    const double stiffness = 2 * (1 - peak / 3) / std::max(opening, peak);
    // Newton's steps end at 1e-9, and the jump is a difference of numbers up to a million times its size.
    EXPECT_NEAR(point.traction.normal, stiffness * point.jump.normal, 1e-3) << trial;
    EXPECT_NEAR(point.traction.shear / ratio, stiffness * ratio * point.jump.shear, 1e-3) << trial;
    EXPECT_NEAR(point.history[0], std::clamp(opening, peak, 3.0), 1e-12) << trial;
  }
}

TEST(CohesiveLaws, AFreshPointStaysShutUnderItsStrength) {
  const auto check = [](auto point) {
    point.step({0.3 * 1.2, 0.3 * -0.9}, 0.3);
    EXPECT_NEAR(std::hypot(point.jump.normal, point.jump.shear), 0, 1e-15);
    EXPECT_EQ(point.energy().spent, 0);
    point.step({0.3 * 2.5, 0}, 0.3);
    EXPECT_NEAR(point.traction.normal, 2, 1e-9);
    EXPECT_NEAR(point.jump.normal, 0.3 * 0.5, 1e-9);
  };
  check(LawPoint<LinearLaw>{2});
  check(LawPoint<LinearLaw>{1.5});
  check(ppr_point(3, 2, 2));
}

TEST(PprLaw, ItsTractionsAreTheGradientOfThePotentialAndUnloadToTheOrigin) {
  for (const double phi_t : {3.0, 1.5, 7.0}) {
    const double phi_n = 3;
    const double alpha = 3;
    const double beta = 1.6;
    const auto potential = [&](double opening, double slip) {
      const double gamma_n = phi_n >= phi_t ? -phi_n : 1;
      const double gamma_t = phi_n >= phi_t ? 1 : -phi_t;
      return (gamma_n * std::pow(1 - opening * 2 / (alpha * phi_n), alpha) + std::max(phi_n - phi_t, 0.0)) *
             (gamma_t * std::pow(1 - slip * 1.5 / (beta * phi_t), beta) + std::max(phi_t - phi_n, 0.0));
    };
    const double normal = (potential(0.4 + 1e-5, 0.3) - potential(0.4 - 1e-5, 0.3)) / 2e-5;
    const double shear = (potential(0.4, 0.3 + 1e-5) - potential(0.4, 0.3 - 1e-5)) / 2e-5;
    LawPoint<PprLaw> point = ppr_point(phi_t, alpha, beta);
    point.step({0.4, -0.3});
    point.step({0.2, -0.1});
    EXPECT_NEAR(point.traction.normal, normal / 2, 1e-8) << phi_t;  // for the finite differences
    EXPECT_NEAR(point.traction.shear, -shear / 3, 1e-8) << phi_t;
  }
}

}  // namespace
}  // namespace cleave
