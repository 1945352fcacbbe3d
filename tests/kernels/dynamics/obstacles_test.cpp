#include "tests/kernels/dynamics/block.hpp"

namespace cleave {
namespace {

std::string obstacle(const std::vector<std::string>& lines) {
  return entry("obstacle", Settings{"name = 'o'"} + lines);
}

Settings wall_at_right_end() { return {"shape = 'wall'", "point = [2, 0]", "normal = [-1, 0]"}; }
Settings floor_below() { return {"shape = 'wall'", "point = [0, 0]", "normal = [0, 1]"}; }

TEST(Obstacle, ABarPressesOnAWallWhileItsWaveRunsThereAndBackThenLeaves) {
  const BlockRun run = run_block(obstacle({"shape = 'wall'", "point = [-0.002, 0]", "normal = [3, 0]"}) +
                                     entry("initial", {"velocity = [-0.02, 0]"}),
                                 slender_bar() + Settings{"time.end=2"});
  // It arrives at t = 0.1 and stays for 2 L / c = 1.6. The mesh smears the front over about 2% of that.
  const double force = kImpedance * 0.02 * kSlenderSection;
  EXPECT_EQ(run.integral("o.fx", 0, 0.09), 0);
  EXPECT_NEAR(run.mean("o.fx", 0.2, 1.6), force, 0.02 * force);
  EXPECT_EQ(run.integral("o.fx", 1.8, 2), 0);
  EXPECT_NEAR(run.fragments.at(0).velocity.x, 0.02, 0.02 * 0.02);
}

TEST(Obstacle, ADrivenWallSqueezesByItsTravelWithNoOverlap) {
  const BlockRun run =
      run_block(left_end_fixed() +
                    obstacle(wall_at_right_end() + Settings{"velocity = [-0.02, 0]", "amplitude = [[0, 1], [1, 0]]"}),
                until_at_rest() + Settings{"time.end=5"});
  EXPECT_NEAR(run.at("o.vx", 0.5), -0.01, 1e-15);
  EXPECT_NEAR(run.last("o.ux"), -0.01, 1e-14);
  EXPECT_NEAR(run.displacements_at({2, 0.5}).at(0).x, -0.01, 1e-14);
  EXPECT_NEAR(run.last("o.fx"), -kYoung * kSection * 0.01 / kLength, 1e-9);
}

TEST(Obstacle, ACirclePushesAlongItsRadius) {
  // Only the corner (2, 1) meets it.
  const BlockRun run = run_block(left_end_fixed() + obstacle({"shape = 'circle'", "center = [2.3, 1.4]", "radius = 0.5",
                                                              "velocity = [-0.02, 0]", "amplitude = [[0, 1], [1, 0]]"}),
                                 until_at_rest() + Settings{"time.end=20"});
  const Vec2 arm = Vec2{2, 1} + run.displacements_at({2, 1}).at(0) - Vec2{2.29, 1.4};
  const Vec2 force{run.last("o.fx"), run.last("o.fy")};
  EXPECT_NEAR(norm(arm), 0.5, 1e-12);
  EXPECT_NEAR(dot(force, arm) / (norm(force) * 0.5), 1, 1e-12);
}

TEST(Obstacle, WithAMassItSharesItsMomentumAndPaysForItsWork) {
  const Settings circle{"shape = 'circle'", "center = [2.5, 0.6]", "radius = 0.5", "friction = 0.3"};
  for (const Settings& shape : {wall_at_right_end(), circle}) {
    SCOPED_TRACE(shape[0]);
    const BlockRun run = run_block(obstacle(shape + Settings{"mass = 30", "velocity = [-0.02, 0]"}), {"time.end=3"});
    ASSERT_EQ(run.last("o.fx"), 0);
    const Vec2 velocity{run.last("o.vx"), run.last("o.vy")};
    EXPECT_NEAR(norm(30 * velocity + run.momentum() - Vec2{30 * -0.02, 0}), 0, 1e-12);
    EXPECT_LT(run.fragments.at(0).velocity.x, velocity.x);
    // The ledger's bound on created energy holds for the obstacle and the body together.
    const double given = 0.5 * 30 * (0.02 * 0.02 - dot(velocity, velocity));
    EXPECT_LE(run.summary.energy.strain + run.summary.energy.kinetic, 1.001 * given);
    EXPECT_GE(run.summary.energy.contact + run.summary.energy.friction, -0.001 * given);
  }
}

TEST(Obstacle, WithAMassItRestsItsWeightOnTheBody) {
  const BlockRun run = run_block(left_end_fixed() + obstacle(wall_at_right_end() + Settings{"mass = 30"}),
                                 {"model.gravity=[-0.1,0]", "model.damping=40", "time.end=15"});
  EXPECT_NEAR(run.last("o.fx"), -0.1 * 30, 1e-6);  // for the motion that damping has left
  EXPECT_NEAR(run.last("left.fx"), 0.1 * (30 + kMass), 1e-6);
}

TEST(Obstacle, WithAMassItSwingsOnTheBodyWithoutGainingHeight) {
  const BlockRun run = run_block(left_end_fixed() + obstacle(wall_at_right_end() + Settings{"mass = 30"}),
                                 {"model.gravity=[-0.1,0]", "time.end=15"});
  // Let go from rest, it can never rise above its start, nor sink to more than about twice its static depth. The
  // faster modes, which share the weight, are within the 2%.
  const double depth = 0.1 * (30 + kMass / 2) * kLength / (kYoung * kSection);
  for (const HistoryRow& row : run.history) ASSERT_NEAR(run.value("o.ux", row), -depth, 1.02 * depth) << row.time;
}

TEST(Obstacle, WithAMassItFallsAsTheBodyDoes) {
  const BlockRun run = run_block(obstacle(floor_below() + Settings{"mass = 30"}), {"model.gravity=[0,-3]"});
  EXPECT_NEAR(run.last("o.uy"), -1.5, 1e-9);
  EXPECT_NEAR(run.integral("o.fy", 0, 1), 0, 1e-9);
}

TEST(Obstacle, FrictionBrakesASlidingBlockAndThenHoldsIt) {
  const std::string tables =
      obstacle(floor_below() + Settings{"friction = 0.2"}) + entry("initial", {"velocity = [0.3, 0]"});
  const BlockRun sliding = run_block(tables, {"model.gravity=[0,-0.5]", "time.end=2"});
  EXPECT_NEAR(sliding.integral("o.fx", 0, 2), -0.2 * sliding.integral("o.fy", 0, 2), 1e-12);
  // It sinks by g h^2 / 2 c^2 and rings at c pi / 2 h, so by under 0.04 in speed, of which friction takes its share.
  EXPECT_NEAR(sliding.fragments.at(0).velocity.x, 0.3 - 0.2 * 0.5 * 2, 0.2 * 0.04);

  // On a slope under the angle of friction it stops, and friction then bears just its weight along the slope.
  const BlockRun held = run_block(tables, {"model.gravity=[0.05,-0.5]", "model.damping=16", "time.end=5"});
  EXPECT_NEAR(held.fragments.at(0).velocity.x, 0, 1e-9);
  EXPECT_NEAR(held.last("o.fx"), -0.05 * kMass, 1e-8);
}

TEST(Obstacle, TouchesTheFaceOfANewCrack) {
  // The right half is torn off, and a circle comes down through the gap to meet the middle of the face at t = 2.
  const BlockRun run =
      run_block(joint({"strength = 1", "fracture_energy = 1e-4"}) + left_end_fixed() +
                    entry("boundary", {"on = 'right'", "velocity_x = 3"}) +
                    obstacle({"shape = 'circle'", "center = [2.2, 1.5]", "radius = 0.2", "velocity = [-0.5, -0.5]"}),
                {"model.damping=30", "time.end=2.05"});
  EXPECT_EQ(run.integral("o.fx", 0, 1.99), 0);
  EXPECT_LT(run.last("o.fx"), 0);
  const Vec2 node = Vec2{1, 0.5} + run.displacements_at({1, 0.5}).at(0);
  // A node slides on the tangent for a step, which leaves it (v dt)^2 / 2 r outside.
  EXPECT_NEAR(norm(node - Vec2{1.175, 0.475}), 0.2, (0.71 * kStep) * (0.71 * kStep) / 0.4);
}

}  // namespace
}  // namespace cleave
