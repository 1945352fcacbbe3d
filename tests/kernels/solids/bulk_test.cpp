#include <numbers>

#include "tests/support/solid_block.hpp"

namespace cleave::solids {
namespace {

constexpr const char* kRollers =
    "{ on = 'left', displacement_x = 0 }, { on = 'bottom', displacement_y = 0 }, { on = 'back', displacement_z = 0 }";

Keys probe_inside() { return {"probe=[{ name = 'p', at = [0.4, 0.55, 0.3] }]"}; }
Keys in_equilibrium() { return Keys{"time=", "static={}"} + probe_inside(); }

/// Stretched slowly along x, and free to thin.
Keys pulled_by(double strain, double end = 40) {
  return Keys{fmt::format(
                  "boundary=[{}, {{ on = 'right', displacement_x = {}, amplitude = '(1 - cos(pi * t / {})) / 2' }}]",
                  kRollers, strain, end),
              fmt::format("time.end={}", end), "mesh.cells=[1, 1, 1]", "mesh.jitter=0"} +
         probe_inside();
}

TEST(SolidBulk, PassesThePatchTest) {
  for (const int order : {1, 2}) {
    const RunResult run = run_solid(of_order(order) + in_equilibrium() +
                                    Keys{"mesh.cells=[3, 3, 3]",
                                         "boundary=[{ displacement_x = '1e-3 * (x + 2 * y)', displacement_y = '1e-3 * "
                                         "(3 * z - y)', displacement_z = '1e-3 * (2 * z + 4 * x)' }]"});
    // Lame's constants are both 40.
    for (const auto [xx, yy, zz, xy, yz, xz] : run.last_frame.solid->stress) {
      EXPECT_LT(norm(Vec3{xx, yy, zz} - Vec3{0.16, 0, 0.24}) + norm(Vec3{xy, yz, xz} - Vec3{0.08, 0.12, 0.16}), 1e-8);
    }
    EXPECT_NEAR(last_in(run, "p.uy"), 1e-3 * (0.9 - 0.55), 1e-11);
    EXPECT_NEAR(last_in(run, "p.sxz"), 0.16, 1e-8);
  }
}

TEST(SolidBulk, AFreeBlockTurnsFullyRoundWithNoFalseStress) {
  for (const int order : {1, 2}) {
    // About a diagonal, at 0.05 radians in a unit of time.
    const RunResult run = run_solid(
        of_order(order) +
        Keys{"model.kinematics=finite", "mesh.jitter=0", fmt::format("time.end={}", 40 * std::numbers::pi),
             "initial.velocity=['0.05 / sqrt(3) * (z - y)', '0.05 / sqrt(3) * (x - z)', '0.05 / sqrt(3) * (y - x)']"});
    for (const Vec3 moved : run.last_frame.solid->displacement) EXPECT_LT(norm(moved), 1e-3);
    for (const HistoryRow& row : run.history) EXPECT_LT(row.energy.strain, 1e-4 * row.energy.initial);
    EXPECT_NEAR(run.fragments.at(0).spin.y, 0.05 / std::numbers::sqrt3, 1e-6);
    EXPECT_NEAR(run.fragments.at(0).volume, 1, 1e-12);
  }
}

TEST(SolidBulk, AnOrthotropicBlockHasItsOffAxisModulus) {
  const Keys shale{"material.young=", "material.poisson=",
                   "material.orthotropic={ young = [100, 50, 20], poisson = [0.2, 0.25, 0.3], shear = [30, 12, 9] }",
                   "boundary=[{ on = ['left', 'right'], traction = ['0.01 * nx', 0, 0] }]",
                   "gauge=[{ name = 'g', from = [0, 0.5, 0.5], to = [1, 0.5, 0.5] }]"};
  const auto off_axis = [](double other, double poisson, double shear) {
    return 0.5625 / 100 + 0.0625 / other + 0.1875 * (1 / shear - 2 * poisson / 100);  // at 30 degrees from the first
  };
  for (const auto& [angle, compliance] : {std::pair{"30", off_axis(50, 0.2, 30)},
                                          {"[30, 90, 0]", off_axis(20, 0.25, 12)},
                                          {"[0, 90, 30]", off_axis(50, 0.2, 30)},
                                          {"[90, 90, 0]", 1.0 / 20}}) {
    const RunResult run =
        run_solid(of_order(1) + in_equilibrium() + shale + Keys{fmt::format("material.angle={}", angle)});
    EXPECT_NEAR(last_in(run, "g.opening"), 0.01 * compliance, 1e-5 * compliance) << angle;
  }
}

TEST(SolidBulk, VonMisesFollowsItsCurveAtSmallAndLargeStrain) {
  const Keys metal{"material.law=von_mises", "material.yield_stress=0.5", "material.hardening=2"};
  const auto stress_at = [](double strain) { return (0.5 + 2 * strain) / 1.02; };
  const RunResult small = run_solid(pulled_by(0.05) + metal);
  EXPECT_NEAR(last_in(small, "p.sxx"), stress_at(0.05), 0.005 * stress_at(0.05));
  const double plastic = 0.05 - stress_at(0.05) / 100;
  EXPECT_NEAR(small.summary.energy.plastic, plastic * (0.5 + plastic), 1e-4);

  const RunResult large = run_solid(pulled_by(-0.5) + metal + Keys{"model.kinematics=finite"});
  const double kirchhoff = stress_at(std::numbers::ln2);
  EXPECT_NEAR(last_in(large, "right.fx"), -kirchhoff / 0.5, 0.01 * kirchhoff);
  EXPECT_GT(large.summary.substeps, 1);
}

TEST(SolidBulk, DruckerPragerHasMohrCoulombsStrengthInPlaneStrain) {
  Keys keys =
      pulled_by(-0.1) + Keys{"material.law=drucker_prager", "material.cohesion=0.2", "material.friction_angle=30"};
  keys[0].insert(keys[0].size() - 1, ", { on = 'front', displacement_z = 0 }");
  EXPECT_NEAR(last_in(run_solid(keys), "p.sxx"), -0.4 * std::numbers::sqrt3, 0.02 * 0.4 * std::numbers::sqrt3);
}

TEST(SolidBulk, ANeoHookeanBlockResistsBeingPressedToHalfItsLength) {
  for (const int order : {1, 2}) {
    Keys keys = pulled_by(-0.5) + of_order(order) + Keys{"material.law=neo_hookean", "model.kinematics=finite"};
    keys[0].insert(keys[0].size() - 1, ", { on = 'front', displacement_z = 0 }, { on = 'top', displacement_y = 0 }");
    const double stress = (40 * (0.25 - 1) - 40 * std::numbers::ln2) / 0.5;
    EXPECT_NEAR(last_in(run_solid(keys), "p.sxx"), stress, -0.005 * stress);
  }
}

TEST(SolidBulk, HeatStrainsAFreeBlockAndStressesAHeldOne) {
  const Keys heated{"heat={ initial = 0 }", "material.conductivity=1", "material.expansion=1e-4"};
  for (const int order : {1, 2}) {
    const Keys keys = of_order(order) + in_equilibrium() + heated;
    const RunResult held = run_solid(keys + Keys{"boundary=[{ fixed = true, temperature = 10 }]"});
    EXPECT_NEAR(last_in(held, "p.syy"), -200 * 1e-3, 1e-8);
    EXPECT_NEAR(last_in(held, "p.temperature"), 10, 1e-6);
    const RunResult free = run_solid(keys + Keys{fmt::format("boundary=[{}, {{ temperature = 10 }}]", kRollers)});
    EXPECT_NEAR(last_in(free, "p.uz"), 0.3e-3, 1e-9);
  }
  const RunResult warming = run_solid(heated + Keys{"heat.end=0.2", "heat.step=0.02", "material.heat_capacity=1",
                                                    "boundary=[{ on = 'left', fixed = true, temperature = 10 }]"});
  EXPECT_GT(warming.summary.energy.thermal, 1e-5);
}

TEST(SolidBulk, APreloadedColumnBearsItsWeightAndStaysAtRest) {
  for (const char* kinematics : {"small", "finite"}) {
    const RunResult run =
        run_solid(Keys{fmt::format("model.kinematics={}", kinematics), "static={}", "model.gravity=[0, 0, -0.5]",
                       "boundary=[{ on = 'back', fixed = true }, { on = 'front', pressure = 0.25 }]"});
    EXPECT_NEAR(last_in(run, "back.fz"), 0.5 - last_in(run, "front.fz"), 1e-8);
    EXPECT_NEAR(last_in(run, "front.fz"), -0.25, 1e-3);
    for (const HistoryRow& row : run.history) EXPECT_LT(std::abs(row.energy.kinetic), 1e-15 * row.energy.strain);
  }
}

TEST(SolidBulk, AFreeBlockSettlesUnderLoadsThatBalanceToSevenDigits) {
  const RunResult run = run_solid(
      Keys{"time=", "static={}", "probe=[{ name = 'p', at = [0.5, 0.5, 0.5] }]",
           "boundary=[{ on = 'left', traction = [-1, 0, 0] }, { on = 'right', traction = [1.0000002, 1e-7, 0] }]"});
  EXPECT_NEAR(run.summary.probes.at(0).stress.xx, 1, 1e-6);
  EXPECT_LT(norm(run.summary.probes.at(0).displacement), 1e-3);
}

TEST(SolidBulk, HeatCanHoldTheFacesOfANotch) {
  const RunResult run =
      run_solid(Keys{"time=", "static={}", "heat={}", "material.conductivity=1", "material.expansion=1e-5",
                     "notch=[{ name = 'cut', where = 'abs(y - 0.5) < 1e-9 and x < 0.5' }]",
                     "boundary=[{ on = 'cut', temperature = 10 }, { on = 'right', temperature = 0, fixed = true }]",
                     "probe=[{ name = 'p', at = [0.25, 0.5, 0.5] }]"});
  EXPECT_NEAR(last_in(run, "p.temperature"), 10, 1e-9);
}

TEST(SolidBulk, APulseLeavesThroughAnAbsorbingFace) {
  for (const auto& [traction, held] :
       {std::pair{"[1e-3, 0, 0]", "displacement_y"}, {"[0, 1e-3, 0]", "displacement_x"}}) {
    const RunResult run = run_solid(
        Keys{"mesh.size=[20, 1, 1]", "mesh.cells=[20, 1, 1]", "time.end=7",
             fmt::format("boundary=[{{ where = 'abs(nx) < 0.5', {} = 0, displacement_z = 0 }}, {{ on = 'right', "
                         "absorbing = true }}, "
                         "{{ on = 'left', traction = {}, amplitude = 'sin(pi * t / 2)^2', during = [0, 2] }}]",
                         held, traction)});
    const Energy& energy = run.summary.energy;
    EXPECT_LT(energy.strain + energy.kinetic, 0.01 * energy.external) << traction;
    EXPECT_GT(energy.absorbed, 0.99 * energy.external);
  }
}

TEST(SolidBulk, AbsorbingFacesHoldAPreload) {
  for (const char* preload :
       {"initial.stress=[-1, -2, -0.5, 0.3, 0.2, 0.1]", "initial.displacement=['-0.01 * x', '0.004 * z', 0]"}) {
    const RunResult run = run_solid(Keys{preload, "boundary=[{ absorbing = true }]"});
    EXPECT_GT(run.summary.energy.strain, 1e-3);
    for (const HistoryRow& row : run.history) EXPECT_LT(std::abs(row.energy.kinetic), 1e-20);
  }
}

TEST(SolidBulk, ABlockSlidesOnAWallAsCoulombSaysOrSticks) {
  const auto speed_at_friction = [](double friction) {
    const RunResult run = run_solid(
        Keys{"mesh.size=[1, 1, 0.25]", "mesh.cells=[2, 2, 1]", "time.end=10", "model.gravity=[0.003, 0.004, -0.01]",
             "model.bulk_viscosity=[0.2, 0]",
             fmt::format("obstacle=[{{ shape = 'wall', point = [0, 0, 0], normal = [0, 0, 1], friction = {} }}]",
                         friction)});
    return run.fragments.at(0).velocity;
  };
  EXPECT_LT(norm(speed_at_friction(0.2) - 10 * (0.005 - 0.002) * Vec3{0.6, 0.8, 0}), 3e-4);
  EXPECT_LT(norm(speed_at_friction(0.8)), 3e-4);
}

TEST(SolidBulk, ARoundObstacleWithAMassHandsOnItsMomentum) {
  for (const char* shape : {"shape = 'sphere'", "shape = 'cylinder', axis = [0, 1, 0]"}) {
    const RunResult run =
        run_solid(Keys{"time.end=3", fmt::format("obstacle=[{{ name = 'ball', {}, center = [0.5, 0.5, 3], radius = 2, "
                                                 "mass = 4, velocity = [0, 0, -0.01] }}]",
                                                 shape)});
    const double speed = run.fragments.at(0).velocity.z;
    EXPECT_NEAR(speed + 4 * last_in(run, "ball.vz"), -0.04, 1e-12);
    EXPECT_LT(speed, -0.012);  // it would be -0.016 if nothing were left ringing
  }
}

TEST(SolidBulk, AddedMassWeighsNothingAndLocalDampingBringsItToRest) {
  const RunResult run = run_solid(Keys{"time.least_step=0.05", "time.end=100", "model.local_damping=0.7",
                                       "model.gravity=[0, -0.1, 0]", "boundary=[{ on = 'bottom', fixed = true }]"});
  EXPECT_NEAR(run.summary.time_step, 0.05, 1e-9);
  EXPECT_GT(run.summary.added_mass, 1);
  EXPECT_NEAR(last_in(run, "bottom.fy"), 0.1, 1e-3);
  EXPECT_GT(run.summary.energy.local_damping, 0);
}

}  // namespace

}  // namespace cleave::solids
