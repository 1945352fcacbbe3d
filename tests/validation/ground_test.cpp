#include <numbers>

#include "tests/validation/checked_run.hpp"

namespace cleave {
namespace {

const std::string kGroundCases = CLEAVE_SOURCE_DIR "/tools/validation/cases/";

double share_not_absorbed(const std::string& name, const std::vector<std::string>& overrides = {}) {
  const Energy energy = checked_run(kGroundCases + name + ".toml", overrides).summary.energy;
  return (energy.strain + energy.kinetic) / (energy.initial + energy.external);
}

TEST(AbsorbingEdge, ReturnsUnderAHundredthOfAPulseThatMeetsItHeadOn) {
  EXPECT_LT(share_not_absorbed("absorbed_pulse"), 0.01);
  EXPECT_LT(share_not_absorbed("absorbed_pulse", {"boundary.0.displacement_y=", "boundary.0.displacement_x=0",
                                                  "boundary.1.traction=[0, 1e-4]"}),
            0.01);
}

TEST(AbsorbingEdge, ReturnsUnderATwentiethFromAPointSource) { EXPECT_LT(share_not_absorbed("point_source"), 0.05); }

TEST(AbsorbingEdge, KeepsStressedGroundAtRest) {
  const RunResult ground = checked_run(kGroundCases + "ground_at_rest.toml");
  for (const HistoryRow& row : ground.history) ASSERT_LT(std::abs(row.energy.kinetic), 1e-15 * row.energy.strain);
  EXPECT_THAT(-named(ground, ground.history.back(), "middle.syy"), close_to(2500 * 10 * 10, 0.02));
}

TEST(PressedCrack, OpensAsSneddonSaysWhenPressureEntersItFromItsMiddle) {
  const RunResult plate =
      checked_run(kGroundCases + "pressed_crack.toml",
                  {"cohesive=[]", "boundary.0.pressure=1e-3", "boundary.0.where=abs(x) < 0.2", "time.end=100"});
  const HistoryRow& end = plate.history.back();
  EXPECT_THAT(named(plate, end, "upper.uy") - named(plate, end, "lower.uy"), close_to(4e-3 * (1 - 0.25 * 0.25), 0.03));
}

TEST(PressedCrack, StopsUnlessThePressureFollowsIt) {
  const std::string path = kGroundCases + "pressed_crack.toml";
  const double stopped = 1 + checked_run(path, {"boundary.0.enters_cracks="}).summary.cracks.length / 2;
  // Its stress intensity over the toughness, under twice Griffith's pressure. One facet more changes that by 4%.
  EXPECT_THAT(4 / std::numbers::pi * std::sqrt(stopped) * std::asin(1 / stopped), close_to(1, 0.05));
  EXPECT_GT(1 + checked_run(path).summary.cracks.length / 2, 3.8);
}

TEST(Blast, StartsFromKirschsStressAndCracksFarthestAlongTheMajorStress) {
  const RunResult rock = checked_run("blast", {"time.end=250e-6"});
  EXPECT_NEAR(named(rock, rock.history[0], "crown.sxx"), -(3 * 15e6 - 6e6), 0.03 * 39e6);
  EXPECT_NEAR(named(rock, rock.history[0], "side.syy"), -(3 * 6e6 - 15e6), 0.03 * 39e6);
  const auto extent = rock.summary.cracks.extent.value_or(std::array<double, 4>{});
  EXPECT_GT(extent[1] - extent[0], 1.2 * (extent[3] - extent[2]));
}

}  // namespace
}  // namespace cleave
