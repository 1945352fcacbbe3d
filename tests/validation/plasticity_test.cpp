#include <fmt/format.h>

#include <numbers>

#include "tests/validation/checked_run.hpp"
#include "tests/validation/crack_pattern.hpp"

namespace cleave {
namespace {

const std::string kPlasticCases = CLEAVE_SOURCE_DIR "/tools/validation/cases/";
constexpr double kShearYield = 1e-3 / std::numbers::sqrt3;  // of the cylinder and the block under the punch

double time_of_compression(const RunResult& plate, const std::string& column, double stress) {
  for (const HistoryRow& row : plate.history) {
    if (named(plate, row, column) < -stress) return row.time;
  }
  return 0;
}

TEST(PlateImpact, SendsAnElasticPrecursorAheadOfThePlasticFront) {
  constexpr double kBulk = 200e9 / 1.2, kShear = 200e9 / 2.6, kDensity = 7850, kLimit = 400e6 * 0.7 / 0.4;
  const double elastic = std::sqrt((kBulk + 4 * kShear / 3) / kDensity), plastic = std::sqrt(kBulk / kDensity);
  const double peak = kLimit + kDensity * plastic * (40 - kLimit / (kDensity * elastic));
  const RunResult plate = checked_run(kPlasticCases + "plate_impact.toml");
  const auto speed = [&](double stress) {
    return 4e-3 / (time_of_compression(plate, "far.sxx", stress) - time_of_compression(plate, "near.sxx", stress));
  };
  EXPECT_THAT(speed(kLimit / 2), close_to(elastic, 0.03));
  EXPECT_THAT(speed((kLimit + peak) / 2), close_to(plastic, 0.03));
  const HistoryRow& between = row_nearest(plate, (7e-3 / elastic + 7e-3 / plastic) / 2);
  EXPECT_THAT(-named(plate, between, "far.sxx"), close_to(kLimit, 0.03));
  EXPECT_THAT(-named(plate, plate.history.back(), "far.sxx"), close_to(peak, 0.03));
}

TEST(ThickCylinder, FlowsAtItsCollapsePressure) {
  const RunResult tube = checked_run(kPlasticCases + "thick_cylinder.toml");
  const HistoryRow &before = row_nearest(tube, 100), &after = tube.history.back();
  const double swept_area = 2 * std::numbers::pi * (named(tube, after, "bore.ux") - named(tube, before, "bore.ux"));
  const double pressure = (after.energy.external - before.energy.external) / swept_area;
  EXPECT_THAT(pressure, close_to(2 * kShearYield * std::numbers::ln2, 0.03));
}

TEST(FlatPunch, SinksAtPrandtlsPressureWithoutLocking) {
  const RunResult block = checked_run(kPlasticCases + "flat_punch.toml");
  const double pressure = -named(block, block.history.back(), "punch.fy");
  EXPECT_THAT(pressure, close_to((2 + std::numbers::pi) * kShearYield, 0.05));
  EXPECT_THAT(-named(block, row_nearest(block, 80), "punch.fy"), close_to(pressure, 0.01));
}

TEST(BiaxialTest, PeaksAtMohrCoulombsStrengthWithAndWithoutDilation) {
  for (const int dilation : {0, 30}) {
    for (const double confinement : {0.0, 10e6, 30e6}) {
      const RunResult rock = checked_run(
          kPlasticCases + "biaxial_test.toml",
          {fmt::format("material.dilation_angle={}", dilation), fmt::format("boundary.0.pressure={:e}", confinement),
           fmt::format("initial.stress=[{0:e}, {0:e}, 0, {0:e}]", -confinement)});
      double peak = 0;
      for (const HistoryRow& row : rock.history)
        peak = std::max(peak, named(rock, row, "bottom.fy") / (0.05 + 2 * named(rock, row, "center.ux")));
      EXPECT_THAT(peak, close_to(3 * confinement + 20e6 * std::numbers::sqrt3, 0.02)) << "dilation " << dilation;
    }
  }
}

// In plane stress, where three-node triangles may yield, and twice as fast.
TEST(CoatedMetal, CracksItsCoatingManyTimesWhileTheMetalYields) {
  const RunResult sheet =
      checked_run("coated_metal", {"mesh.order=1", "model.plane=stress", "boundary.2.velocity_x=16", "time.end=2e-6"});
  int through = 0;
  for (const Crack& crack : broken_cracks(sheet)) through += meets_section(crack, &Vec2::y, 45e-6) ? 1 : 0;
  // Shear lag allows no piece under h * strength / shear yield stress, which is 139 of the 1,500 micrometers.
  EXPECT_THAT(through, in_band(3, 11));
  EXPECT_GT(sheet.summary.energy.plastic, 0.5 * sheet.summary.energy.external);
}

}  // namespace
}  // namespace cleave
