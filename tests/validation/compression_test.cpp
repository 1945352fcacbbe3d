#include <numbers>

#include "tests/validation/checked_run.hpp"
#include "tests/validation/crack_pattern.hpp"

namespace cleave {
namespace {

// The bands span five seeds of an independent solver; 15% is allowed beyond them for the chaos of the pattern.
TEST(CrushedBlock, SpendsItsWorkAsInTheReferenceSolver) {
  const Energy energy = checked_run("crushed_block").summary.energy;
  EXPECT_THAT(energy.external, in_band(1.48, 1.59, 0.15));
  EXPECT_THAT(energy.friction / energy.external, in_band(0.45, 0.49, 0.15));
  EXPECT_THAT(energy.fracture, in_band(0.43, 0.50, 0.15));
}

void expect_split_along_diameter(const RunResult& result) {
  constexpr double kDiameter = 50e-3;
  const auto intact = std::ranges::count(result.history, 0, [](const auto& row) { return row.cracks.inserted; });
  ASSERT_GT(intact, 100);
  // The walls' sudden start sets the disc ringing. From half the cracking load on, that is within the 3%.
  for (auto i = intact / 2; i < intact; ++i) {
    const HistoryRow& row = result.history[i];
    const double theory = 2 * named(result, row, "lower.fy") / (std::numbers::pi * kDiameter);
    ASSERT_THAT(named(result, row, "center.sxx"), close_to(theory, 0.03)) << "at time " << row.time;
  }

  // The crack follows facets, so it may stray from the diameter by two or three of them.
  std::vector<Crack> cracks = broken_cracks(result);
  std::erase_if(cracks, [](const Crack& crack) { return std::abs(middle_of(crack).x) > 0.1 * kDiameter; });
  EXPECT_GE(share_cut(cracks, &Vec2::y, -kDiameter / 2, kDiameter / 2), 0.95);
  EXPECT_EQ(fragments_above(result, 0.5), 0);
}

// Whether a half then breaks again changes from one mesh to the next, with either kind of contact.
TEST(Brazilian, HasTheTensionOfTheoryAndSplitsAlongTheLoadedDiameter) {
  expect_split_along_diameter(checked_run("brazilian", {"mesh.element_size=2e-3", "time.end=2.7e-3"}));
}

TEST(Brazilian, LeavesTwoHalvesOnThisMeshWithoutGeneralContact) {
  const RunResult result =
      checked_run("brazilian", {"mesh.element_size=2e-3", "time.end=2.7e-3", "model.contact=crack_faces"});
  expect_split_along_diameter(result);
  EXPECT_EQ(fragments_above(result, 0.25), 2);  // less what is crushed under the walls
}

}  // namespace
}  // namespace cleave
