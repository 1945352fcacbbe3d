#include <numbers>

#include "tests/kernels/dynamics/block.hpp"

// Tolerances of 1e-9 and under are for round-off.
namespace cleave {
namespace {

void expect_stress_everywhere(const Frame& frame, const Stress& expected) {
  ASSERT_FALSE(frame.stress.empty());
  for (const Stress& stress : frame.stress) {
    EXPECT_NEAR(stress.xx, expected.xx, 1e-9);
    EXPECT_NEAR(stress.yy, expected.yy, 1e-9);
    EXPECT_NEAR(stress.zz, expected.zz, 1e-9);
    EXPECT_NEAR(stress.xy, expected.xy, 1e-9);
  }
}

/// A distorted mesh with Poisson's ratio 1/4, so that both Lame constants are 400, held at its boundary.
BlockRun hold_patch(const std::string& displacement, const Settings& settings) {
  return run_block(
      steady_flow("0", "0") + entry("initial", {"displacement = " + displacement}),
      Settings{"mesh.cells=[3,2]", "mesh.jitter=0.3", "material.poisson=0.25", "time.step=0.001", "time.end=0.05"} +
          settings);
}

/// Stretches x by 1.2, then turns by the angle whose cosine is 0.8.
constexpr const char* kStretchAndTurn = "['1.2 * 0.8 * x - 0.6 * y - x', '1.2 * 0.6 * x + 0.8 * y - y']";

TEST(Patch, AUniformStrainStaysAndGivesHookesStressInEitherPlane) {
  const std::string strain = "['0.01 * x + 0.004 * y', '-0.002 * y']";
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    SCOPED_TRACE(order);
    const BlockRun thick = hold_patch(strain, {order});
    expect_stress_everywhere(thick.last_frame,
                             {1200 * 0.01 - 400 * 0.002, 400 * 0.01 - 1200 * 0.002, 400 * 0.008, 1.6});
    EXPECT_NEAR(thick.summary.energy.kinetic, 0, 1e-20);

    const double modulus = kYoung / (1 - 0.25 * 0.25);
    const Stress thin{modulus * (0.01 - 0.25 * 0.002), modulus * (0.25 * 0.01 - 0.002), 0, 1.6};
    const BlockRun sheet = hold_patch(strain, {order, "model.plane=stress"});
    expect_stress_everywhere(sheet.last_frame, thin);
    EXPECT_NEAR(sheet.summary.energy.strain, 0.5 * kVolume * (thin.xx * 0.01 - thin.yy * 0.002 + thin.xy * 0.004),
                1e-12);
  }
}

TEST(Kinematics, FiniteGivesTheCauchyStressOfTheStretchTurnedWithTheBody) {
  const double green = (1.2 * 1.2 - 1) / 2;
  const auto turned = [](double along, double across, double zz) {
    return Stress{0.64 * along + 0.36 * across, 0.36 * along + 0.64 * across, zz, 0.48 * (along - across)};
  };
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    SCOPED_TRACE(order);
    const Frame thick = hold_patch(kStretchAndTurn, {order, "model.kinematics=finite"}).last_frame;
    expect_stress_everywhere(thick, turned(1200 * green * 1.2, 400 * green / 1.2, 400 * green / 1.2));
    EXPECT_NEAR(thick.principal_stress.at(0), 1200 * green * 1.2, 1e-9);

    const double thinning = std::sqrt(1 - 2 * green * 0.25 / (1 - 0.25));
    const double along = kYoung / (1 - 0.25 * 0.25) * green / thinning;
    const BlockRun sheet = hold_patch(kStretchAndTurn, {order, "model.kinematics=finite", "model.plane=stress"});
    expect_stress_everywhere(sheet.last_frame, turned(along * 1.2, 0.25 * along / 1.2, 0));
  }
}

TEST(Kinematics, SmallTakesATurnForAStrain) {
  const double xx = 1.2 * 0.8 - 1;
  const double yy = 0.8 - 1;
  expect_stress_everywhere(hold_patch(kStretchAndTurn, {}).last_frame,
                           {1200 * xx + 400 * yy, 400 * xx + 1200 * yy, 400 * (xx + yy), 400 * 0.2 * 0.6});
}

TEST(Order, SixNodesBendExactlyAndThreeAreTooStiff) {
  const std::string bent = entry("initial", {"displacement = ['0.01 * x * (y - 0.5)', '-0.005 * x^2']"});
  const double exact = 0.5 * kYoung * (kThickness / 12) * 0.01 * 0.01 * kLength;  // E I curvature^2 L / 2
  EXPECT_NEAR(run_block(bent).history[0].energy.strain, exact, 1e-15);
  EXPECT_GT(run_block(bent, {"mesh.order=1"}).history[0].energy.strain, 1.1 * exact);
}

TEST(Thickness, ScalesMassAndTractionsButNotAForce) {
  const std::string loads = entry("boundary", {"on = 'right'", "traction = [0.3, 0]"}) +
                            entry("boundary", {"at = [1, 1]", "force = [0, 0.4]"});
  for (const double thickness : {0.5, 3.0}) {
    const Fragment body = run_block(loads, {fmt::format("model.thickness={}", thickness)}).fragments.at(0);
    const double mass = kMass * thickness / kThickness;
    EXPECT_NEAR(body.mass, mass, 1e-12);
    EXPECT_NEAR(body.velocity.x, 0.3 * thickness / mass, 1e-12);
    EXPECT_NEAR(body.velocity.y, 0.4 / mass, 1e-12);
  }
}

TEST(Gravity, AFreeBodyFallsOnAParabolaAndAHeldOneWeighsOnItsSupport) {
  const BlockRun fall = run_block(entry("probe", {"name = 'p'", "at = [0.3, 0.6]"}), {"model.gravity=[1,-3]"});
  EXPECT_NEAR(fall.last("p.ux"), 0.5, 1e-12);
  EXPECT_NEAR(fall.last("p.uy"), -1.5, 1e-12);
  EXPECT_NEAR(fall.last("p.vy"), -3, 1e-12);
  EXPECT_NEAR(fall.summary.energy.external, kMass * (0.5 + 3 * 1.5), 1e-10);

  const BlockRun hang = run_block(left_end_fixed(), until_at_rest() + Settings{"model.gravity=[3,0]"});
  EXPECT_NEAR(hang.last("left.fx"), -3 * kMass, 1e-8);
}

TEST(Damping, SlowsAFreeBodyExponentially) {
  const BlockRun run = run_block(entry("initial", {"velocity = [0.3, 0]"}), {"model.damping=2"});
  const double second_order = (2 * kStep) * (2 * kStep);
  EXPECT_NEAR(run.fragments.at(0).velocity.x / 0.3, std::exp(-2), second_order);
  EXPECT_NEAR(run.summary.energy.damping / (0.5 * kMass * 0.3 * 0.3), 1 - std::exp(-4), second_order);
}

TEST(Materials, AWaveCrossesAnInterfaceAsTheImpedancesSay) {
  const BlockRun run = run_block(
      entry("material", {"where = 'x > 4'", "young = 2000", "poisson = 0", "density = 45"}) +
          entry("boundary", {"on = 'left'", "pressure = 2", "amplitude = 't < 0.15 ? sin(pi * t / 0.3)^2 : 1'"}) +
          entry("probe", {"name = 'near'", "at = [3.5, 0.1]"}) + entry("probe", {"name = 'far'", "at = [4.5, 0.1]"}),
      slender_bar() + Settings{"time.end=0.75"});
  const double far_impedance = 300;
  const double speed = 2 * 2 / (kImpedance + far_impedance);
  for (const std::string side : {"near", "far"}) {  // 1% for the ripple that a ramp over five cells leaves
    EXPECT_NEAR(run.mean(side + ".vx", 0.65, 0.75), speed, 0.01 * speed);
    EXPECT_NEAR(run.mean(side + ".sxx", 0.65, 0.75), -far_impedance * speed, 0.01 * far_impedance * speed);
  }
  EXPECT_EQ(std::ranges::count(run.last_frame.material, 1), 80);
}

TEST(InitialFields, StartAStandingWaveThatAProbeFollows) {
  const BlockRun run = run_block(
      entry("initial", {"displacement = ['0.01 * cos(pi * x / 8)', 0]", "velocity = ['0.03 * cos(pi * x / 8)', 0]"}) +
          entry("probe", {"name = 'p'", "at = [2.53, 0.07]"}),
      slender_bar() + Settings{"mesh.cells=[160,4]", "time.step=0.0005", "output.history=10"});
  const double k = std::numbers::pi / 8;
  const double kh = 0.05 * k;
  const double omega = kWaveSpeed * k;
  const double amplitude = std::hypot(0.01, 0.03 / omega);
  ASSERT_EQ(run.history.size(), 11);
  for (const HistoryRow& row : run.history) {
    const double height = 0.01 * std::cos(omega * row.time) + 0.03 / omega * std::sin(omega * row.time);
    const double rate = 0.03 * std::cos(omega * row.time) - 0.01 * omega * std::sin(omega * row.time);
    const double second_order = amplitude * kh * kh / 4;
    EXPECT_NEAR(run.value("p.ux", row), height * std::cos(k * 2.53), second_order);
    // Corners have 3/19 of the mass but none of a consistent load. Once it moves, an element carries that share of its
    // inertia across half its length, and rings. That is a first-order error, here 0.08% of the wave.
    const double ringing = row.time > 0 ? 3.0 / 19 * kh / 2 * amplitude * std::cos(k * 2.53) : 0;
    EXPECT_NEAR(run.value("p.vx", row), rate * std::cos(k * 2.53), omega * (second_order + ringing));
    EXPECT_NEAR(run.value("p.sxx", row), -kYoung * k * height * std::sin(k * 2.53),
                kYoung * k * (second_order + ringing));
  }
}

TEST(Fragments, HaveTheMassVelocityAndSpinOfTheirOwnPiece) {
  const BlockRun run =
      run_block(entry("notch", {"from = [0.5, 0]", "to = [0.5, 1]"}) +
                    entry("material", {"where = 'x < 0.5'", "young = 1000", "poisson = 0", "density = 40"}) +
                    entry("initial", {"velocity = ['0.2 - 0.03 * (y - 0.5)', '0.03 * (x - 1.25)']"}) +
                    entry("initial", {"where = 'x < 0.5'", "velocity = [-0.1, 0.3]"}),
                {"mesh.cells=[4,2]", "model.kinematics=finite"});
  ASSERT_EQ(run.fragments.size(), 2);
  const Fragment& large = run.fragments[0];
  const Fragment& small = run.fragments[1];
  EXPECT_NEAR(large.mass, 0.75 * kMass, 1e-12);
  EXPECT_NEAR(small.mass, 4 * 0.25 * kMass, 1e-12);
  EXPECT_NEAR(norm(xy_of(large.velocity) - Vec2{0.2, 0}), 0, 1e-12);
  EXPECT_NEAR(norm(xy_of(small.velocity) - Vec2{-0.1, 0.3}), 0, 1e-12);
  EXPECT_NEAR(norm(large.centroid - Vec3{1.45, 0.5}), 0, 1e-12);
  EXPECT_NEAR(large.spin.z, 0.03, 0.03 * 1e-5);  // the spin strains it by (spin x size / wave speed)^2 / 2 at most
  EXPECT_NEAR(small.spin.z, 0, 1e-12);
}

}  // namespace
}  // namespace cleave
