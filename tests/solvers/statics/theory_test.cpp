#include <numbers>

#include "tests/solvers/statics/strip.hpp"

namespace cleave {
namespace {

const std::string kValidationCases = CLEAVE_SOURCE_DIR "/tools/validation/cases/";

class EverySolver : public testing::TestWithParam<std::string> {
 protected:
  static RunResult solve_strip(const std::string& more, Overrides overrides = {}) {
    overrides.push_back("static.solver=" + GetParam());
    return solve(strip(more, overrides));
  }
};
INSTANTIATE_TEST_SUITE_P(Static, EverySolver, testing::ValuesIn(kStaticSolvers),
                         [](const auto& solver) { return solver.param; });

TEST_P(EverySolver, PassesThePatchTestToRoundOff) {
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    const RunResult run =
        solve_strip("[[boundary]]\ndisplacement_x = '1e-3 * (x + 2 * y)'\ndisplacement_y = '3e-3 * y'",
                    {order, "model.kinematics=small", "model.plane=strain", "static.tolerance=1e-16"});
    // Both of Lame's constants are 0.4 GPa.
    EXPECT_LT(stress_error(run.last_frame, {2.4e6, 4e6, 1.6e6, 0.8e6}), 1e-12 * 4e6) << order;
    EXPECT_EQ(run.summary.stages.at(0).solver, GetParam());
  }
}

TEST_P(EverySolver, StretchesAStripByHalfAsStVenantAndKirchhoffSay) {
  const RunResult run = solve_strip(kOnRollers + "[[boundary]]\non = 'right'\ndisplacement_x = 1");
  const double green = (1.5 * 1.5 - 1) / 2;
  EXPECT_NEAR(column(run, "right.fx") / (1.5 * kStripYoung * green * kStripThickness), 1, 1e-8);
  EXPECT_NEAR(column(run, "corner.uy"), std::sqrt(1 - 2 * 0.25 * green) - 1, 1e-8);
}

TEST_P(EverySolver, HasReactionsThatBalanceEveryKindOfLoad) {
  const RunResult run = solve_strip(kClamped + R"(
    [[boundary]]
    on = "top"
    pressure = "1e4 * x"
    [[boundary]]
    on = "right"
    traction = [3e4, 0]
    amplitude = "2 + t"
    [[boundary]]
    at = [2, 0]
    force = [500, 700]
    )",
                                    {"model.gravity=[0,-10]", "model.kinematics=small"});
  EXPECT_NEAR(column(run, "left.fx"), -(2 * 3e4 * kStripThickness + 500), 1e-4);
  EXPECT_NEAR(column(run, "left.fy"), 2e4 * kStripThickness - 700 + 10 * 1000 * 2 * kStripThickness, 1e-4);
}

TEST_P(EverySolver, AddsTheStretchesOfTwoMaterialsInARow) {
  const RunResult run = solve_strip(kOnRollers + "[[boundary]]\non = 'right'\ntraction = [1e6, 0]",
                                    {"model.kinematics=small", "material.poisson=0",
                                     "material.1={where = 'x > 1', young = 5e10, poisson = 0, density = 1}"});
  EXPECT_NEAR(column(run, "corner.ux") / (1e6 / 1e9 + 1e6 / 5e10), 1, 1e-8);
}

TEST_P(EverySolver, LeavesAPressureThatFollowsTheSurfaceAsTheTrueStress) {
  const RunResult run = solve_strip("[[boundary]]\npressure = 1e8", {"model.plane=strain"});
  const SolidStress stress = run.summary.probes[0].stress;
  EXPECT_NEAR(stress.xx, -1e8, 1);
  EXPECT_NEAR(stress.yy, -1e8, 1);
  // It shrinks toward its center, and does not turn.
  EXPECT_LT(column(run, "corner.ux"), -0.05);
  EXPECT_NEAR(column(run, "corner.ux"), 2 * column(run, "corner.uy"), 1e-4);
}

TEST(StaticTheory, AHoleTriplesTheStressAsKirschSays) {
  const RunResult run = solve(load_model(kValidationCases + "kirsch.toml"));
  EXPECT_NEAR(column(run, "side.sxx"), 3e6, 0.02 * 3e6);
}

TEST(StaticTheory, TheErrorFallsAsTheSquareOfTheSizeInT3AndTheCubeInT6) {
  const auto error = [](int order, int cells) {
    const Frame frame =
        solve(load_model(kValidationCases + "elastic_field.toml",
                         {fmt::format("mesh.order={}", order), fmt::format("mesh.cells=[{0},{0}]", cells)}))
            .last_frame;
    double sum = 0;
    for (std::size_t node = 0; node < frame.points.size(); ++node) {
      const auto [x, y] = frame.points[node];
      const Vec2 off = frame.displacement[node] - 1e-3 * std::exp(x) * Vec2{std::cos(y), -std::sin(y)};
      sum += dot(off, off);
    }
    return std::sqrt(sum / static_cast<double>(frame.points.size()));
  };
  for (const int order : {1, 2}) EXPECT_NEAR(std::log2(error(order, 8) / error(order, 32)) / 2, order + 1, 0.2);
}

const Overrides kSlender{"mesh.size=[2,0.04]", "mesh.cells=[50,1]",  "mesh.jitter=0",
                         "probe.at=[2,0.02]",  "material.poisson=0", "static.solver=cholesky"};
/// E I / L^2, over the section.
constexpr double kBendingStress = kStripYoung * 0.04 * 0.04 / 12 / 4;

TEST(StaticTheory, ASlenderCantileverBendsAsTheElastica) {
  const RunResult run = solve(
      strip(kClamped + fmt::format("[[boundary]]\non = 'right'\ntraction = [0, {}]", 2 * kBendingStress), kSlender));
  // The elliptic integrals give these for P L^2 / E I = 2. Shear and stretch add a few parts in 10,000.
  EXPECT_NEAR(column(run, "corner.uy") / 2, 0.49346, 1e-3);
  EXPECT_NEAR(column(run, "corner.ux") / 2, -0.16064, 1e-3);
}

TEST(StaticTheory, AColumnIsRefusedFromEulersLoadOn) {
  const double euler = std::numbers::pi * std::numbers::pi / 4 * kBendingStress;
  const std::string error = failure<RunError>(
      kClamped + fmt::format("[[boundary]]\non = 'right'\ntraction = [{}, 0]", -euler / 0.625), kSlender);
  EXPECT_THAT(error, testing::StartsWith("no stable equilibrium was found beyond 62."));
  EXPECT_THAT(error, testing::HasSubstr("may buckle"));
}

}  // namespace
}  // namespace cleave
