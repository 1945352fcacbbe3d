#include <fmt/format.h>

#include <numbers>

#include "tests/validation/checked_run.hpp"
#include "tests/validation/crack_pattern.hpp"

namespace cleave {
namespace {

const std::string kOrthotropicCases = CLEAVE_SOURCE_DIR "/tools/validation/cases/";
constexpr double kAlongFibers = 40e9, kAcrossFibers = 10e9, kFiberShear = 4e9, kFiberPoisson = 0.28;

Vec2 fiber_direction(int degrees) {
  return {std::cos(degrees * std::numbers::pi / 180), std::sin(degrees * std::numbers::pi / 180)};
}

TEST(OrthotropicStrip, StretchesAndShearsAsItsTurnedComplianceSays) {
  for (const int angle : {0, 30, 90}) {
    const auto [c, s] = fiber_direction(angle);
    const double mixed = 1 / kFiberShear - 2 * kFiberPoisson / kAlongFibers;
    const double stretch = c * c * c * c / kAlongFibers + mixed * c * c * s * s + s * s * s * s / kAcrossFibers;
    const double shear = (2 / kAlongFibers - mixed) * c * c * c * s - (2 / kAcrossFibers - mixed) * c * s * s * s;
    const RunResult strip =
        run_model(load_model(kOrthotropicCases + "orthotropic_strip.toml", {fmt::format("material.angle={}", angle)}),
                  {.target = {.device = Target::Device::kCpu, .threads = 1}});
    // The stress is uniform, so only the solver's tolerance is left.
    EXPECT_NEAR(named(strip, strip.history.back(), "along.ux") / 4e6, stretch, 1e-6 * stretch) << angle;
    EXPECT_NEAR(named(strip, strip.history.back(), "across.ux") / 1e6, shear, 1e-6 * stretch) << angle;
  }
}

/// Of a standing wave of length 2 that moves along `direction`, from the time at which it first comes to rest.
double standing_wave_speed(int angle, double direction) {
  const double x = std::cos(direction), y = std::sin(direction);
  const RunResult wave = checked_run(kOrthotropicCases + "orthotropic_wave.toml",
                                     {fmt::format("material.angle={}", angle),
                                      fmt::format("initial.velocity=['{} * cos(pi * x)', '{} * cos(pi * x)']", x, y)});
  const std::string column = x > y ? "center.vx" : "center.vy";
  for (std::size_t k = 1; k < wave.history.size(); ++k) {
    const HistoryRow &before = wave.history[k - 1], &after = wave.history[k];
    const double from = named(wave, before, column), to = named(wave, after, column);
    if (to <= 0) return 0.5 / (before.time + (after.time - before.time) * from / (from - to));
  }
  return 0;
}

TEST(OrthotropicWave, HasTheSpeedsOfChristoffelsEquation) {
  const double scale = 1 / (1 - kFiberPoisson * kFiberPoisson * kAcrossFibers / kAlongFibers);
  const double q11 = scale * kAlongFibers, q22 = scale * kAcrossFibers, q12 = kFiberPoisson * q22;
  const double mixed = q12 + 2 * kFiberShear;
  for (const int angle : {0, 30, 90}) {
    const auto [c, s] = fiber_direction(angle);
    const double xx = q11 * c * c * c * c + 2 * mixed * c * c * s * s + q22 * s * s * s * s;
    const double xy = (q11 - mixed) * c * c * c * s - (q22 - mixed) * c * s * s * s;
    const double yy = kFiberShear + (q11 + q22 - 2 * mixed) * c * c * s * s;
    const double mean = (xx + yy) / 2, radius = std::hypot((xx - yy) / 2, xy), fast = std::atan2(2 * xy, xx - yy) / 2;
    EXPECT_THAT(standing_wave_speed(angle, fast), close_to(std::sqrt((mean + radius) / 2000), 0.01)) << angle;
    EXPECT_THAT(standing_wave_speed(angle, fast + std::numbers::pi / 2),
                close_to(std::sqrt((mean - radius) / 2000), 0.01))
        << angle;
  }
}

TEST(ShaleDisc, FailsAlongItsBeddingBeforeTheRockWouldSplit) {
  const RunResult disc = checked_run("shale_disc", {"mesh.element_size=2.5", "time.end=0.9e-3"});
  const std::vector<Crack> cracks = broken_cracks(disc);
  ASSERT_GE(cracks.size(), 20);
  int along_bedding = 0;
  for (int k = 0; k < 20; ++k) {
    const Vec2 run = cracks[k].ends[1] - cracks[k].ends[0];
    along_bedding += std::abs(run.y - std::numbers::sqrt3 * run.x) < 1e-9 ? 1 : 0;
  }
  EXPECT_GE(along_bedding, 15);
  double peak = 0;
  for (const HistoryRow& row : disc.history) peak = std::max(peak, named(disc, row, "lower.fy"));
  EXPECT_LT(2 * peak / (std::numbers::pi * 50e-3 * 25e-3), 0.5 * 7e6);
  EXPECT_LT(named(disc, disc.history.back(), "lower.fy"), 0.5 * peak);
}

}  // namespace
}  // namespace cleave
