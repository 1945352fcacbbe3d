#include <limits>

#include "tests/validation/checked_run.hpp"

namespace cleave {
namespace {

/// The built-in facet, taken far enough for the longest tail.
RunResult break_single_facet(std::vector<std::string> overrides, bool is_sheared) {
  overrides.insert(overrides.begin(),
                   {"time.end=9e-3", "boundary.1.amplitude=[[0, 0], [1e-3, 1.5], [2e-3, 0.1], [9e-3, 25]]"});
  if (is_sheared) {
    overrides.insert(overrides.end(), {"boundary.1.displacement_x=1e-6", "boundary.1.displacement_y=0",
                                       "boundary.2.displacement_x=", "boundary.2.displacement_y=0"});
  }
  return checked_run("single_facet", overrides);
}

TEST(SingleFacet, EveryLawTakesEachEnergyAndTellsItsMode) {
  for (const std::string law : {"linear", "bilinear", "exponential", "ppr"}) {
    for (const bool is_sheared : {false, true}) {
      SCOPED_TRACE(law + (is_sheared ? ", sheared" : ", pulled"));
      const RunResult result =
          break_single_facet({"cohesive.law=" + law, "cohesive.shear_fracture_energy=20"}, is_sheared);
      const double whole = (is_sheared ? 20 : 10) * 1e-3;  // times the facet's area
      EXPECT_EQ(result.summary.cracks.broken, 1);
      // The grip's work is summed from reactions, so it does not rest on the law's own account.
      EXPECT_THAT(result.summary.energy.external, close_to(whole, 0.005));
      EXPECT_THAT(result.last_frame.cracks.at(0).energy, close_to(whole, 0.005));
      EXPECT_NEAR(result.last_frame.cracks.at(0).mode, is_sheared ? 1 : 0, 1e-4);
    }
  }
}

TEST(SingleFacet, OpenedAtAnAngleItsModeIsTheShareOfTheSlipsWork) {
  // With one strength, and a block that is stiff enough to make the jump follow the grip, that is 4^2 / (3^2 + 4^2).
  const RunResult result = checked_run(
      "single_facet", {"cohesive.shear_strength=", "material.young=3e13", "material.density=2.7e6",
                       "boundary.2=", "boundary.1.displacement_x=0.8e-6", "boundary.1.displacement_y=0.6e-6"});
  EXPECT_NEAR(result.last_frame.cracks.at(0).mode, 0.64, 0.01);  // the block bends a little
}

TEST(SingleFacet, OpenedAtItsOpeningRateItTakesTwiceItsEnergy) {
  // The block unloads by 1/24 of the final opening, so the grip moves that much more slowly than the facet opens.
  // Damping makes the rate steady: the block's ringing would add 3% to the energy.
  const RunResult result = break_single_facet(
      {"cohesive.opening_rate=1e-3", "boundary.1.amplitude=23 / 24 * 1000 * t", "model.damping=1e5"}, false);
  EXPECT_EQ(result.summary.cracks.broken, 1);
  EXPECT_THAT(result.summary.energy.external, close_to(2 * 10e-3, 0.005));
}

TEST(ConcreteBeam, ItsLoadStaysInTheMeasuredBand) {
  const RunResult result = checked_run("concrete_beam");
  EXPECT_THAT(result.summary.warnings, testing::IsEmpty());
  // Mouth opening, and the lowest and highest load, of Grégoire, Rojas-Solano and Pijaudier-Cabot (2013).
  const std::vector<std::array<double, 3>> band{{10e-6, 680, 747},  {20e-6, 891, 1104}, {30e-6, 789, 1019},
                                                {50e-6, 637, 897},  {75e-6, 454, 709},  {100e-6, 381, 644},
                                                {150e-6, 257, 528}, {200e-6, 169, 412}};
  const auto opening = [&](const HistoryRow& row) { return named(result, row, "mouth.opening"); };
  for (const auto& point : band) {
    const auto after =
        std::ranges::find_if(result.history, [&](const HistoryRow& row) { return opening(row) >= point[0]; });
    ASSERT_NE(after, result.history.end());
    const double share = (point[0] - opening(after[-1])) / (opening(*after) - opening(after[-1]));
    const double load = -std::lerp(named(result, after[-1], "ram.fy"), named(result, *after, "ram.fy"), share);
    EXPECT_THAT(load, in_band(point[1], point[2], 0.05)) << "at " << point[0];
  }
}

TEST(HalfDisc, ItsCrackPassesWithinThreeMillimetersOfTheMeasuredOne) {
  const RunResult result =
      checked_run(CLEAVE_SOURCE_DIR "/tools/validation/cases/half_disc.toml", {"mesh.element_size=7e-3"});
  // In millimeters, from Ayatollahi, Aliha and Hassani (2006).
  for (const Vec2 measured :
       {Vec2{6.25, 14.9}, {4.59, 17.3}, {3.44, 19.4}, {1.91, 22.4}, {1.02, 26.1}, {0.51, 29.8}, {0, 36.6}}) {
    double nearest = std::numeric_limits<double>::infinity();
    for (const Crack& crack : result.last_frame.cracks) {
      if (crack.broken_at >= 0) nearest = std::min(nearest, norm(500.0 * (crack.ends[0] + crack.ends[1]) - measured));
    }
    EXPECT_LT(nearest, 3) << "at y = " << measured.y;
  }
}

}  // namespace
}  // namespace cleave
