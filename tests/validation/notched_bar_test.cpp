#include "tests/validation/checked_run.hpp"
#include "tests/validation/crack_pattern.hpp"

namespace cleave {
namespace {

constexpr double kBarLength = 16e-3;
constexpr double kBarHeight = 4e-3;

/// Half of stress x strain x volume for a stretch of 1.5% in plane strain, which every mesh holds exactly.
constexpr double kBarEnergy = 0.5 * 3.24e9 / (1 - 0.35 * 0.35) * 0.015 * 0.015 * kBarLength * kBarHeight * 1e-3;

/// The least that a crack through the ligament can cost.
constexpr double kStraightCut = 352 * 14e-3 * 1e-3;

/// A crack runs the length of the ligament, and no branch cuts off a third piece of any size.
void expect_one_main_crack(const RunResult& result) {
  // A few facets may still bridge it.
  EXPECT_GE(share_cut(broken_cracks(result), &Vec2::x, 2e-3, kBarLength), 0.95);
  EXPECT_LE(fragments_above(result, 0.05), 2);
}

// The bands span five seeds of an independent serial solver. The pattern is chaotic, so 10% is allowed beyond them.
TEST(NotchedBar, BreaksAsInTheReferenceSolver) {
  const RunResult result = checked_run("notched_bar", {"output.history=48"});
  const Summary& end = result.summary;
  EXPECT_EQ(end.elements, 36'864);
  EXPECT_EQ(end.nodes_initial, 74'257);
  EXPECT_NEAR(end.energy.initial, 0.026584, 1e-6);  // the reference's last digit
  EXPECT_THAT(crack_tip(row_nearest(result, 8e-6).cracks), in_band(6.0e-3, 6.6e-3, 0.1));
  EXPECT_THAT(crack_tip(row_nearest(result, 16e-6).cracks), in_band(11.2e-3, 12.0e-3, 0.1));
  EXPECT_GT(crack_tip(end.cracks), kBarLength * (1 - 1.0 / 192));  // in the last cell
  EXPECT_THAT(end.energy.fracture, in_band(0.0139, 0.0147, 0.1));
  EXPECT_THAT(end.cracks.inserted, in_band(1580, 1720, 0.1));
  EXPECT_THAT(end.cracks.broken, in_band(440, 485, 0.1));
  expect_one_main_crack(result);
}

// The first level of the study in docs/validation.md, and one below it. The finer ones take minutes to hours on a CPU.
TEST(NotchedBar, GetsFartherAndSpendsMoreOnTheFirstMeshOfItsConvergenceStudyThanOnACoarserOne) {
  const Summary first = checked_run("notched_bar", {"time.end=16e-6", "output.history=16"}).summary;
  EXPECT_THAT(crack_tip(first.cracks), in_band(11.5e-3, 12.1e-3, 0.01));  // three seeds, rounded
  EXPECT_THAT(first.energy.fracture, in_band(9.3e-3, 10.1e-3, 0.01));
  const Summary coarser =
      checked_run("notched_bar", {"time.end=16e-6", "output.history=16", "mesh.cells=[96,24]", "time.step=4e-9"})
          .summary;
  EXPECT_LT(crack_tip(coarser.cracks), crack_tip(first.cracks));
  EXPECT_LT(coarser.energy.fracture, first.energy.fracture);
}

TEST(NotchedBar, BreaksAcrossOnAnIrregularRectangle) {
  const RunResult result =
      checked_run("notched_bar", {"mesh.element_size=1e-4", "time.step=auto", "time.end=30e-6", "output.history=30"});
  EXPECT_THAT(result.history.front().energy.strain, close_to(kBarEnergy, 1e-9));  // round-off
  expect_one_main_crack(result);
  EXPECT_THAT(result.summary.energy.fracture, in_band(kStraightCut, kBarEnergy));
}

TEST(NotchedBar, HasThePublishedSizeOnTheFineMesh) {
  const Summary summary = checked_run("notched_bar", {"mesh.cells=[384,96]", "time.end=4e-9"}).summary;
  EXPECT_EQ(summary.elements, 147'456);
  // The cells' corners and centers, a node on each edge, and a copy of each node on the notch but its tip.
  const int corners = 385 * 97 + 384 * 96;
  const int edges = 384 * 97 + 385 * 96 + 4 * 384 * 96;
  EXPECT_EQ(summary.nodes_initial, corners + edges + 2 * 48);
}

// Each version of Gmsh makes another mesh, so this asks only for what any mesh must give.
TEST(NotchedBar, BreaksAcrossOnAnUnstructuredMesh) {
  const RunResult result =
      checked_run("notched_bar_unstructured", {"mesh.element_size=0.1", "time.end=30e-6", "output.history=30"});
  EXPECT_THAT(result.history.front().energy.strain, close_to(kBarEnergy, 1e-9));  // round-off
  expect_one_main_crack(result);
  EXPECT_THAT(result.summary.energy.fracture, in_band(kStraightCut, kBarEnergy));
}

// No solver has given figures for this variant, so a coarse mesh serves to check the pattern and the ledger.
TEST(NotchedBar, BreaksAcrossWithPprAndFiniteKinematics) {
  const RunResult result = checked_run("notched_bar", {"cohesive.law=ppr", "model.kinematics=finite", "time.end=32e-6",
                                                       "mesh.cells=[96,24]", "time.step=4e-9", "output.history=32"});
  expect_one_main_crack(result);
  EXPECT_THAT(result.summary.energy.fracture, in_band(kStraightCut, kBarEnergy));
}

}  // namespace
}  // namespace cleave
