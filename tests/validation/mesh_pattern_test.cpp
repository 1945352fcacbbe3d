#include <numbers>

#include "tests/validation/checked_run.hpp"
#include "tests/validation/crack_pattern.hpp"

namespace cleave {
namespace {

const std::string kPatternCases = CLEAVE_SOURCE_DIR "/tools/validation/cases/";
constexpr double kDegree = std::numbers::pi / 180;
constexpr double kSlipAngle = 45 + 35.0 / 2;

/// With a cohesion of 15 MPa, under 10 MPa of confinement.
double mohr_coulomb_strength() {
  const double slope = std::tan(kSlipAngle * kDegree);
  return 10e6 * slope * slope + 2 * 15e6 * slope;
}

double axial_stress(const RunResult& rock, const HistoryRow& row) { return named(rock, row, "lower.fy") / 0.05; }

double peak_stress(const RunResult& rock) {
  double peak = 0;
  for (const HistoryRow& row : rock.history) peak = std::max(peak, axial_stress(rock, row));
  return peak;
}

/// Of the straight strip, one element wide, that holds most of the first 60 facets to break.
int band_angle(const RunResult& rock) {
  std::vector<Crack> cracks = broken_cracks(rock);
  cracks.resize(std::min<std::size_t>(cracks.size(), 60));
  std::pair<double, int> best{};
  for (int degrees = 0; degrees < 180; ++degrees) {
    const Vec2 along{std::cos(degrees * kDegree), std::sin(degrees * kDegree)};
    const auto offsets = [&](const Crack& crack) {
      return std::minmax({cross(along, crack.ends[0]), cross(along, crack.ends[1])});
    };
    for (const Crack& first : cracks) {
      const double edge = offsets(first).first;
      double held = 0;
      for (const Crack& crack : cracks) {
        if (const auto [low, high] = offsets(crack); low >= edge && high <= edge + 3.5e-3) held += length_of(crack);
      }
      if (held > best.first) best = {held, std::min(degrees, 180 - degrees)};
    }
  }
  return best.second;
}

// One band strays by ten degrees or so, since it must find facets to follow.
TEST(ConfinedRock, PeaksAtMohrCoulombsStrengthOnFiveMeshesAndFailsInInclinedBands) {
  double mean_angle = 0;
  for (int seed = 1; seed <= 5; ++seed) {
    const RunResult rock =
        checked_run(kPatternCases + "confined.toml", {"time.end=6.8e-4", "mesh.seed=" + std::to_string(seed)});
    EXPECT_THAT(peak_stress(rock), close_to(mohr_coulomb_strength(), 0.1)) << "seed " << seed;
    EXPECT_LT(axial_stress(rock, rock.history.back()), 0.9 * peak_stress(rock)) << "seed " << seed;
    mean_angle += band_angle(rock) / 5.0;
  }
  EXPECT_THAT(mean_angle, close_to(kSlipAngle, 0.15));
}

TEST(ConfinedRectangle, HasMohrCoulombsStrengthWithNoJitter) {
  const RunResult rock = checked_run(kPatternCases + "confined.toml",
                                     {"mesh={generate='rectangle', size=[0.05, 0.1], element_size=3.5e-3}"});
  EXPECT_THAT(peak_stress(rock), close_to(mohr_coulomb_strength(), 0.1));
  EXPECT_LT(axial_stress(rock, rock.history.back()), 0.9 * peak_stress(rock));
}

// The load lies at 48 degrees from the notch's tip, and the rows of a lattice lead the crack up at 90.
TEST(OffsetNotch, CrackTurnsTowardTheLoad) {
  const std::vector<Crack> cracks = broken_cracks(checked_run(kPatternCases + "offset_notch.toml"));
  ASSERT_FALSE(cracks.empty());
  const auto offset = [](const Crack& crack) { return middle_of(crack) - Vec2{-0.0508, 0.019}; };
  const Vec2 reached =
      offset(std::ranges::min(cracks, {}, [&](const Crack& crack) { return std::abs(norm(offset(crack)) - 0.04); }));
  EXPECT_NEAR(norm(reached), 0.04, 3.5e-3);
  EXPECT_THAT(std::atan2(reached.y, reached.x) / kDegree, in_band(50, 72));
}

}  // namespace
}  // namespace cleave
