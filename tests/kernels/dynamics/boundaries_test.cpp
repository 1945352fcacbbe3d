#include <gmock/gmock.h>

#include <numbers>

#include "tests/kernels/dynamics/block.hpp"

// Tolerances of 1e-9 and under are for round-off, and for what `until_at_rest` leaves.
namespace cleave {
namespace {

std::string tip_probe() { return entry("probe", {"name = 'tip'", "at = [2, 0.5]"}); }

/// The momentum that a force of 0.2 leaves after a time of 1.
double impulse_with(const std::string& timing) {
  return run_block(entry("boundary", {"at = [2, 1]", "force = [0.2, 0]", timing})).momentum().x;
}

/// The halves fly apart and break the joint within the first steps.
std::string parting_halves() {
  return joint({"strength = 0.1", "fracture_energy = 1e-6"}) + entry("initial", {"velocity = ['0.1 * (x - 1)', 0]"});
}

TEST(Support, ADisplacementStretchesABarAgainstEqualReactions) {
  const BlockRun run = run_block(
      left_end_fixed() + entry("boundary", {"on = 'right'", "displacement_x = 0.01"}) + tip_probe(), until_at_rest());
  const double force = kYoung * kSection * 0.01 / kLength;
  EXPECT_NEAR(run.last("tip.ux"), 0.01, 1e-15);
  EXPECT_NEAR(run.last("right.fx"), force, 1e-9);
  EXPECT_NEAR(run.last("left.fx"), -force, 1e-9);
  EXPECT_EQ(run.last("right.fy"), 0);
}

TEST(Support, AVelocityMeetsTheImpedanceOfTheBar) {
  const BlockRun run = run_block(entry("boundary", {"on = 'left'", "velocity_x = 0.02"}), slender_bar());
  const double force = kImpedance * 0.02 * kSlenderSection;
  EXPECT_NEAR(run.mean("left.fx", 0.2, 1), force, 0.005 * force);  // what is left of the ringing of the sudden start
  EXPECT_NEAR(run.displacements_at({0, 0}).at(0).x, 0.02, 1e-14);
}

TEST(Support, FollowsItsAmplitudeAndItsReactionIsAllTheMomentumGained) {
  const BlockRun run =
      run_block(entry("boundary", {"on = 'right'", "displacement_y = 0.01", "amplitude = 't^3'"}) + tip_probe() +
                    entry("boundary", {"on = 'left'", "velocity_x = 0.03", "amplitude = 't'"}),
                {});
  EXPECT_NEAR(run.at("tip.uy", 0.5), 0.01 / 8, 1e-15);
  EXPECT_NEAR(run.displacements_at({0, 0}).at(0).x, 0.03 / 2, 1e-14);
  EXPECT_NEAR(run.integral("left.fx", 0, 1), run.momentum().x, 1e-12);
  // The driven nodes start with the velocity of their first step, 0.01 dt^2.
  EXPECT_NEAR(run.integral("right.fy", 0, 1), run.momentum().y, kMass * 0.01 * kStep * kStep);
}

TEST(Support, LetsGoWhenItsTimeIsUp) {
  const BlockRun run = run_block(entry("boundary", {"on = 'left'", "fixed = true", "during = [0, 3]"}),
                                 {"model.damping=16", "model.gravity=[3,0]", "time.end=6"});
  EXPECT_NEAR(run.at("left.fx", 2.99), -3 * kMass, 1e-6);  // still settling, by e^-19
  EXPECT_EQ(run.at("left.fx", 3), 0);
  EXPECT_NEAR(run.fragments.at(0).velocity.x, 3.0 / 16, 1e-9);  // the terminal speed
}

TEST(Load, ATractionPullsAndAPressurePushesABarByHookesLaw) {
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    for (const auto& [load, stress] : {std::pair{"traction = [3, 0]", 3.0}, std::pair{"pressure = 3", -3.0}}) {
      const BlockRun run = run_block(left_end_fixed() + entry("boundary", {"on = 'right'", load}) + tip_probe(),
                                     until_at_rest() + Settings{order, "time.end=5"});
      EXPECT_NEAR(run.last("tip.ux"), stress * kLength / kYoung, 1e-9) << order << load;
      EXPECT_NEAR(run.last("right.fx"), stress * kSection, 1e-12) << order << load;
    }
  }
}

TEST(Load, OnlyAPressureInFiniteKinematicsFollowsTheSurface) {
  const auto force = [](const std::string& load, const std::string& kinematics) {
    // The right end leans, stretches and bulges: it runs along (0.1, 1.05) from end to end.
    const BlockRun run = run_block(entry("initial", {"displacement = ['0.1 * y^2', '0.05 * y']"}) +
                                       entry("boundary", {"on = 'right'", load}) + steady_flow("0", "0"),
                                   {"model.kinematics=" + kinematics, "time.end=0.01"});
    return Vec2{run.last("right.fx"), run.last("right.fy")};
  };
  EXPECT_NEAR(norm(force("pressure = 3", "finite") - 3 * kThickness * Vec2{-1.05, 0.1}), 0, 1e-12);
  EXPECT_NEAR(norm(force("pressure = 3", "small") - 3 * kThickness * Vec2{-1, 0}), 0, 1e-12);
  EXPECT_NEAR(norm(force("traction = [-3, 0]", "finite") - 3 * kThickness * Vec2{-1, 0}), 0, 1e-12);
}

TEST(Load, AForceActsOnEachSelectedNode) {
  const std::string load = entry("boundary", {"on = 'right'", "force = [0.2, 0]"});
  EXPECT_NEAR(run_block(load).momentum().x, 3 * 0.2, 1e-12);
  EXPECT_NEAR(run_block(load, {"mesh.order=1"}).momentum().x, 2 * 0.2, 1e-12);
}

TEST(Load, GivesTheImpulseOfItsAmplitudeWhileItActs) {
  EXPECT_NEAR(impulse_with("amplitude = [[0.1, 0], [0.3, 2], [0.5, 1]]"), 0.2 * (0.2 + 0.3 + 0.5), 1e-12);
  EXPECT_NEAR(impulse_with("during = [0.2, 0.45]"), 0.2 * 0.25, 1e-12);
  // The trapezoid rule is off by dt^2 / 12 times the change of slope.
  EXPECT_NEAR(impulse_with("amplitude = 'sin(pi * t)'"), 0.2 * 2 / std::numbers::pi, 0.2 * kStep * kStep);
}

TEST(Split, NoLoadIsDoubledOrLost) {
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    for (const char* load :
         {"on = 'top'\ntraction = [0, -0.02]", "on = 'top'\npressure = 0.02", "at = [1, 1]\nforce = [0, -0.02]"}) {
      SCOPED_TRACE(std::string(order) + load);
      const BlockRun run = run_block(parting_halves() + entry("boundary", {load}), {order});
      ASSERT_EQ(run.fragments.size(), 2);
      for (const Fragment& half : run.fragments) EXPECT_NEAR(half.mass * half.velocity.y, -0.01, 1e-9);
    }
  }
}

TEST(Split, APressureStaysOutOfTheCrack) {
  const BlockRun run = run_block(parting_halves() + entry("boundary", {"pressure = 0.02"}));
  const BlockRun longer = run_block(parting_halves() + entry("boundary", {"pressure = 0.02"}), {"time.end=1.5"});
  EXPECT_NEAR(longer.fragments.at(0).velocity.x - run.fragments.at(0).velocity.x, 0.5 * 0.02 * kSection / (kMass / 2),
              1e-12);
}

TEST(Split, ASupportStaysWithTheCopiesOnItsFacets) {
  const auto drops = [](const std::string& where) {
    const BlockRun run = run_block(parting_halves() + entry("boundary", {"on = 'bottom'", where, "velocity_y = 0"}),
                                   {"model.gravity=[0,-0.1]"});
    std::vector<double> result;
    for (const Vec2 displacement : run.displacements_at({1, 0})) result.push_back(-displacement.y);
    return result;
  };
  EXPECT_THAT(drops(""), testing::ElementsAre(0, 0));
  // The right half falls g t^2 / 2, less the little that the joint held it back at first.
  EXPECT_THAT(drops("where = 'x < 1'"), testing::ElementsAre(0, testing::DoubleNear(0.05, 0.005)));
}

}  // namespace
}  // namespace cleave
