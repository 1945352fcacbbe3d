#include "tests/validation/checked_run.hpp"

// The built-in cases whose pieces collide, on coarser meshes.
namespace cleave {
namespace {

RunResult run_without_overlap(const std::string& name, const std::vector<std::string>& overrides) {
  RunResult result = checked_run(name, overrides);
  EXPECT_LT(result.summary.overlap.area, 1e-3);
  EXPECT_LT(result.summary.overlap.depth, 0.01);
  EXPECT_GT(result.summary.cracks.broken, 30);
  return result;
}

/// Of the force in `column`, by the trapezoid rule.
double impulse(const RunResult& result, const std::string& column) {
  double sum = 0;
  for (std::size_t k = 1; k < result.history.size(); ++k) {
    const HistoryRow &before = result.history[k - 1], &after = result.history[k];
    sum += 0.5 * (named(result, before, column) + named(result, after, column)) * (after.time - before.time);
  }
  return sum;
}

TEST(DiscImpact, ShattersWithoutOverlap) { run_without_overlap("disc_impact", {"mesh.element_size=1e-3"}); }

TEST(Projectile, MushroomsAndGivesTheTileTheImpulseThatTheSlugLoses) {
  const RunResult result = run_without_overlap("projectile", {"mesh.element_size=1", "output.history=100000"});
  const Fragment& slug = std::ranges::max(result.fragments, {}, &Fragment::mass);
  EXPECT_NEAR(impulse(result, "blow.fy") / (slug.mass * (-100 - slug.velocity.y)), 1, 1e-9);
  const Frame& frame = result.last_frame;
  double half_width = 0;
  for (std::size_t node = 0; node < frame.points.size(); ++node) {
    const bool is_in_slug = frame.points[node].y > 1e-5;
    if (is_in_slug) half_width = std::max(half_width, std::abs(frame.points[node].x + frame.displacement[node].x));
  }
  EXPECT_GT(half_width, 1.1 * 3e-3);
}

TEST(UniaxialCompression, StartsPreloadedAndLosesItsLoadAfterAPeak) {
  const RunResult result = run_without_overlap("uniaxial_compression", {"mesh.element_size=3"});
  const auto load = [&](const HistoryRow& row) { return -named(result, row, "load.fy"); };
  // 0.08 mm over a specimen of 50 mm in plane strain, of which the platens take a little.
  EXPECT_THAT(load(result.history[0]), in_band(0.95 * 16e3, 1.01 * 16e3));
  EXPECT_LT(load(result.history.back()), 0.5 * load(std::ranges::max(result.history, {}, load)));
}

TEST(ParticleBed, CompactsByBreakingGrains) {
  const RunResult result = run_without_overlap("particle_bed", {"mesh.element_size=0.8"});
  EXPECT_EQ(result.history[0].cracks.fragments, 56);
  EXPECT_NEAR(named(result, result.history.back(), "piston.uy"), -0.25 * 13.5e-3, 1e-5);
}

}  // namespace
}  // namespace cleave
