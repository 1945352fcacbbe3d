#include <fmt/format.h>

#include "tests/validation/checked_run.hpp"

namespace cleave {
namespace {

/// The number of fragments of the ceramic bar by the law of Zhou, Molinari and Ramesh.
double fragments_by_law(double length, double rate) {
  const double young = 275e9, density = 2750, strength = 300e6, toughness = 100;
  const double unit_size = young * toughness / (strength * strength);
  const double unit_rate = std::sqrt(young / density) * std::pow(strength, 3) / (young * young * toughness);
  return length * (1 + 4.5 * std::pow(rate / unit_rate, 2.0 / 3)) / (4.5 * unit_size);
}

/// `fewest` and `most` span five seeds of an independent solver; 15% is allowed beyond them. The law is a fit to
/// other simulations, good to 20%.
void expect_bar_fragments(double length, double rate, std::vector<std::string> overrides, int fewest, int most) {
  const std::string velocity = fmt::format("\"{} * (x - {})\"", rate, length / 2);
  overrides.insert(overrides.end(),
                   {"initial.velocity=[" + velocity + ",0]", "boundary.velocity_x=" + velocity, "output.history=50"});
  const auto fragments = checked_run("expanding_bar", overrides).summary.cracks.fragments;
  EXPECT_THAT(fragments, in_band(fewest, most, 0.15));
  EXPECT_THAT(fragments, close_to(fragments_by_law(length, rate), 0.2));
}

TEST(ExpandingBar, FragmentsAtTenThousandPerSecond) { expect_bar_fragments(10e-3, 1e4, {"time.end=6e-7"}, 22, 24); }

TEST(ExpandingBar, FragmentsAtAHundredThousandPerSecond) { expect_bar_fragments(10e-3, 1e5, {}, 66, 75); }

TEST(ExpandingBar, FragmentsAtAMillionPerSecond) {
  expect_bar_fragments(2e-3, 1e6, {"mesh.size=[2e-3,2e-6]", "time.step=3e-11", "time.end=6e-8"}, 53, 63);
}

// Three seeds of the independent solver, and 12% for the chaos of the pattern.
TEST(ExpandingPlate, ShattersAsInTheReferenceSolver) {
  const Summary end = checked_run("expanding_plate", {"output.history=25"}).summary;
  EXPECT_THAT(end.cracks.inserted, close_to(22'600, 0.12));
  EXPECT_THAT(end.cracks.broken, in_band(3080, 3150, 0.12));
  EXPECT_THAT(end.cracks.fragments, in_band(261, 277, 0.12));
  EXPECT_THAT(end.energy.fracture, close_to(34.5, 0.12));
}

// Akantu's figures on the same mesh. Another penalty moves its own energy by 2%, and its count of broken facets by 4%.
TEST(ExpandingPlate, ShattersAsInAkantu) {
  const Summary end =
      checked_run("expanding_plate", {"cohesive.scatter=0", "mesh.jitter=0.2", "time.step=6e-10", "output.history=25"})
          .summary;
  EXPECT_THAT(end.energy.fracture, close_to(39.84, 0.02));
  EXPECT_THAT(end.cracks.inserted, close_to(22'643, 0.02));
  EXPECT_THAT(end.cracks.broken, close_to(4136, 0.05));
}

}  // namespace
}  // namespace cleave
