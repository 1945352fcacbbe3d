#include "tests/kernels/dynamics/block.hpp"

// What a crack carries once it is there: cohesion, contact and friction.
namespace cleave {
namespace {

/// Moves the right end by 0.01 along `axis`, slowly enough that the joint never unloads, and lets the block settle.
/// The block cannot bend, so its stress is uniform.
BlockRun ease_apart(const std::vector<std::string>& law, char axis) {
  return run_block(joint(law) + left_end_fixed() +
                       entry("boundary", {"on = 'right'", fmt::format("displacement_{} = 0.01", axis),
                                          "amplitude = 't < 4 ? sin(pi * t / 8)^2 : 1'"}) +
                       entry("boundary", {axis == 'x' ? "velocity_y = 0" : "velocity_x = 0"}),
                   {"model.damping=40", "time.end=8"});
}

/// The iterations end within 0.001 of the strength.
constexpr double kSweepShare = 1e-3;

/// Opens the block's middle by 0.01, then closes it by as much.
double push_after_opening(const std::string& cut) {
  return run_block(
             cut + left_end_fixed() +
                 entry("boundary", {"on = 'right'", "displacement_x = 0.01", "amplitude = [[0, 0], [1, 1], [2, -1]]"}),
             until_at_rest() + Settings{"time.end=6"})
      .last("left.fx");
}

/// A weak seam along the block, with the lower half fixed to the ground.
std::string seam(double friction) {
  return entry("cohesive", {"where = 'abs(y - 0.5) < 1e-9'", "strength = 0.01", "fracture_energy = 1e-7",
                            fmt::format("friction = {}", friction)}) +
         entry("boundary", {"on = 'bottom'", "fixed = true"});
}

TEST(Softening, TheLinearLawAndTheCrackArraysAgreeWithTheBarInSeries) {
  const BlockRun run = ease_apart({"strength = 1.5", "fracture_energy = 0.015"}, 'x');
  // traction = 1.5 (1 - opening / 0.02) = E (0.01 - opening) / L
  const double opening = (5 - 1.5) / (500 - 75.0);
  const double traction = 500 * (0.01 - opening);
  const Crack& crack = run.last_frame.cracks.at(0);
  EXPECT_NEAR(run.last("right.fx"), traction * kSection, kSweepShare);
  EXPECT_NEAR(crack.traction, traction, kSweepShare);
  EXPECT_NEAR(crack.opening, opening, kSweepShare / 500);
  EXPECT_NEAR(crack.damage, opening / 0.02, kSweepShare);
  EXPECT_NEAR(crack.slip, 0, 1e-12);
  EXPECT_NEAR(run.last_frame.displacement_of(crack, 0).x, 0.005, kSweepShare / 500);
  EXPECT_EQ(crack.broken_at, -1);
  EXPECT_EQ(run.fragments.size(), 1);
  EXPECT_NEAR(run.summary.energy.fracture, 0.5 * 1.5 * opening * kSection, kSweepShare * opening);
  EXPECT_NEAR(run.summary.energy.cohesive, 0.5 * traction * opening * kSection, kSweepShare * opening);
}

TEST(Softening, TheLinearLawSlipsFromItsShearStrength) {
  const BlockRun run = ease_apart({"strength = 1.5", "shear_strength = 0.6", "fracture_energy = 0.015"}, 'y');
  // traction = 0.6 (1 - slip / 0.05) = G (0.01 - slip) / L
  const double slip = (2.5 - 0.6) / (250 - 12.0);
  EXPECT_NEAR(std::abs(run.last_frame.cracks.at(0).slip), slip, kSweepShare / 250);
  EXPECT_NEAR(run.last("right.fy"), 250 * (0.01 - slip) * kSection, kSweepShare);
}

TEST(Softening, PprShapesOpeningByAlphaAndSlipByBetaAndTheShearEnergy) {
  for (const auto& [alpha, beta, shear_energy] : {std::array{1.4, 3.0, 0.008}, std::array{5.0, 1.5, 0.04}}) {
    const Settings law{"law = 'ppr'", "strength = 1.5", "shear_strength = 0.9", "fracture_energy = 0.015",
                       fmt::format("alpha = {}\nbeta = {}\nshear_fracture_energy = {}", alpha, beta, shear_energy)};
    const BlockRun pulled = ease_apart(law, 'x');
    const double opening = pulled.last_frame.cracks.at(0).opening;
    EXPECT_NEAR(pulled.last("right.fx") / kSection, 1.5 * std::pow(1 - opening * 1.5 / (alpha * 0.015), alpha - 1),
                1.5 * kSweepShare);
    const BlockRun sheared = ease_apart(law, 'y');
    const double slip = std::abs(sheared.last_frame.cracks.at(0).slip);
    EXPECT_NEAR(sheared.last("right.fy") / kSection, 0.9 * std::pow(1 - slip * 0.9 / (beta * shear_energy), beta - 1),
                1.5 * kSweepShare);
  }
}

TEST(FractureEnergy, IsSpentOverTheAreaOfTheCrack) {
  const BlockRun run = run_block(joint({"strength = 1", "fracture_energy = '0.002 * (1 + y)'"}) +
                                     entry("boundary", {"on = ['left', 'right']", "velocity_x = '0.02 * x'"}),
                                 {"mesh.cells=[2,2]"});
  EXPECT_EQ(run.summary.cracks.broken, 2);
  EXPECT_NEAR(run.summary.energy.fracture, 0.002 * 1.5 * kSection, 1e-15);
  for (const Crack& crack : run.last_frame.cracks) {
    EXPECT_EQ(crack.damage, 1);
    EXPECT_EQ(crack.traction, 0);
    EXPECT_GT(crack.broken_at, crack.inserted_at);
  }
}

TEST(Contact, AClosedCrackIsAsStiffAsTheBarButANotchCarriesNothing) {
  // 1e-8 is for the motion that damping has left.
  EXPECT_NEAR(push_after_opening(joint({"strength = 1", "fracture_energy = 1e-4"})), kYoung * kSection * 0.01 / kLength,
              1e-8);
  EXPECT_NEAR(push_after_opening(entry("notch", {"from = [1, 0]", "to = [1, 1]"})), 0, 1e-8);
}

TEST(Contact, FacesLetGoOnceTheyHaveSlidHalfAFacetApart) {
  const BlockRun run =
      run_block(seam(0) + entry("boundary", {"on = 'top'", "velocity_x = 0.1", "displacement_y = -0.05"}),
                {"mesh.cells=[2,2]", "model.damping=30", "time.end=7"});
  const double force = kYoung * 0.05 * kLength * kThickness;
  EXPECT_NEAR(run.at("bottom.fy", 4.5), force, kSweepShare * force);
  EXPECT_NEAR(run.last("bottom.fy"), 0, kSweepShare * force);
}

TEST(Friction, FacesStickUnderCoulombsLimitAndSlideAboveIt) {
  constexpr double kArea = kLength * kThickness;
  for (const char* kinematics : {"model.kinematics=small", "model.kinematics=finite"}) {
    for (const double shear : {0.24, 0.36}) {
      SCOPED_TRACE(fmt::format("{}, shear {}", kinematics, shear));
      // The upper half is dragged until the seam has broken, and is then pulled.
      const BlockRun run = run_block(
          seam(0.3) + entry("boundary", {"on = 'top'", "pressure = 1"}) +
              entry("boundary", {"on = 'top'", "velocity_x = 0.002", "during = [0, 2]"}) +
              entry("boundary", {"on = 'top'", fmt::format("traction = [{}, 0]", shear), "during = [2, inf]"}),
          {kinematics, "mesh.cells=[2,2]", "model.damping=20", "time.end=5"});
      ASSERT_EQ(run.fragments.size(), 2);
      // The faces tilt by the shear strain, under 0.001, which in finite kinematics adds that share of the pressure.
      EXPECT_NEAR(run.at("bottom.fx", 1.99), -0.3 * kArea, 0.002);
      const double terminal_speed = std::max(shear - 0.3, 0.0) * kArea / (20 * kMass / 2);
      EXPECT_NEAR(run.momentum().x / (kMass / 2), terminal_speed, 0.002 / (20 * kMass / 2));
    }
  }
}

}  // namespace
}  // namespace cleave
