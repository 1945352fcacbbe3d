#include <gmock/gmock.h>

#include "src/results/load_curves.hpp"
#include "src/run/run.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

/// A bar of 20 x 1 that is held at its left end. Waves cross it in 0.02; it bends with a period of about 2.5.
Model laboratory_bar(const std::string& more, const std::vector<std::string>& overrides = {}) {
  return parse_model(R"toml(
[mesh]
generate = "rectangle"
size = [20, 1]
cells = [10, 1]
[model]
kinematics = "small"
[[material]]
young = 1e9
poisson = 0
density = 1000
[time]
end = 1
[[boundary]]
on = "left"
fixed = true
)toml" + more,
                     "bar.toml", overrides);
}

RunResult run_laboratory_bar(const Model& model) { return run_model(model, {.target = cpu_target()}); }

constexpr const char* kGripAtRight = "[[boundary]]\nname = 'grip'\non = 'right'\n";

TEST(Gauge, ReadsTheChangeOfDistanceAndTheMotionAcrossItsLine) {
  const Model model = laboratory_bar(R"toml(
[initial]
displacement = ["0.01 * x", "0.002 * x"]
[[probe]]
at = [20, 1]
[[gauge]]
name = "g"
from = [3.3, 0.4]
to = [13.3, 0.4])toml",
                                     {"time.end=0.01"});
  const RunResult run = run_laboratory_bar(model);
  EXPECT_THAT(std::span(run.named_columns).last(3), testing::ElementsAre("probe_0.sxy", "g.opening", "g.slip"));
  const std::vector<double>& start = run.history.front().named;
  ASSERT_EQ(start.size(), run.named_columns.size());
  EXPECT_NEAR(start[start.size() - 2], std::hypot(10.1, 0.02) - 10, 1e-10);
  EXPECT_NEAR(start.back(), 0.02, 1e-10);
  EXPECT_EQ(run.summary.probes.size(), 1);
  EXPECT_EQ(run.summary.gauges.at(0).slip, run.history.back().named.back());
}

TEST(Gauge, SpansASlitOnWhichOneOfItsPointsLies) {
  const Model model = laboratory_bar(R"toml(
[[notch]]
from = [10, 0]
to = [10, 1]
[[initial]]
where = "x > 10"
displacement = [0.25, 0]
[[gauge]]
from = [10, 0.5]
to = [11, 0.5]
[[gauge]]
from = [10, 0.5]
to = [9, 0.5])toml",
                                     {"time.end=0.01"});
  for (const GaugeReading& gauge : run_laboratory_bar(model).summary.gauges) EXPECT_NEAR(gauge.opening, 0.25, 1e-12);
}

TEST(LoadCurves, HaveTheStiffnessOfTheBarHoweverItIsPushed) {
  const std::string gauge = "\n[[gauge]]\nname = 'g'\nfrom = [0, 0.5]\nto = [10, 0.5]";
  const std::string grip = kGripAtRight;
  for (const std::string& drive :
       {grip + "displacement_x = -0.01\namplitude = 't^2'", grip + "velocity_x = 0.02\namplitude = '-t'",
        grip + "pressure = 5e5\namplitude = 't^2'",
        std::string("[[obstacle]]\nshape = 'wall'\npoint = [20, 0]\nnormal = [-1, 0]\nvelocity = [-0.02, 0]\n"
                    "amplitude = 't'")}) {
    SCOPED_TRACE(drive);
    const Model model = laboratory_bar(drive + gauge);
    const std::vector<LoadCurve> curves = load_curves(model, run_laboratory_bar(model).history);
    ASSERT_EQ(curves.size(), drive.find("pressure") == std::string::npos ? 2 : 1);
    for (const LoadCurve& curve : curves) {
      const double motion = curve.against == "displacement" ? 0.01 : -0.005;
      EXPECT_NEAR(curve.points.back().x / motion, 1, 0.002);  // inertia is (0.02 / 1)^2 of the load, times a few
      EXPECT_NEAR(curve.points.back().y / 5e5, 1, 0.002);
    }
  }
}

std::string inertia_warning_of(const Model& model) {
  const std::vector<std::string> warnings = run_laboratory_bar(model).summary.warnings;
  const auto found =
      std::ranges::find_if(warnings, [](const std::string& text) { return text.starts_with("inertia"); });
  return found == warnings.end() ? "" : *found;
}

TEST(InertiaWarning, TellsOfABeamThatIsBentFasterThanItCanFollow) {
  const std::string ramp = std::string(kGripAtRight) + "traction = [0, 100]\namplitude = 't'";
  EXPECT_THAT(inertia_warning_of(laboratory_bar(ramp)),
              testing::MatchesRegex("inertia is a large part of the load of grip, and may change it by a tenth or "
                                    "more: motion took [0-9.]+% of the energy put in by t = 1, before anything broke. "
                                    "For a slow test, load at least [0-9]+ times more slowly."));
  EXPECT_EQ(inertia_warning_of(laboratory_bar(ramp, {"time.end=8"})), "");
}

TEST(InertiaWarning, TellsOfAShortLoadOnlyIfTheCaseSaysThatItIsSlow) {
  const std::string pull = std::string(kGripAtRight) + "velocity_x = 0.1";
  EXPECT_EQ(inertia_warning_of(laboratory_bar(pull, {"time.end=0.02"})), "");
  EXPECT_EQ(inertia_warning_of(laboratory_bar(pull, {"time.end=0.08"})), "");
  EXPECT_NE(inertia_warning_of(laboratory_bar(pull, {"time.end=0.08", "model.damping=1"})), "");
  EXPECT_THAT(inertia_warning_of(laboratory_bar(pull, {"time.end=0.02", "model.local_damping=0.5"})),
              testing::HasSubstr("motion and its local damping took"));
  EXPECT_THAT(inertia_warning_of(laboratory_bar(pull, {"time.least_step=0.01", "time.end=0.5"})),
              testing::HasSubstr("or lower time.least_step"));
}

TEST(InertiaWarning, IsSilentOnImpactsOnLoadsThatAreHeldAndOnWhatFollowsThePeak) {
  const std::string grip = kGripAtRight;
  const std::vector<std::string> damped{"model.local_damping=0.5"};
  EXPECT_EQ(inertia_warning_of(laboratory_bar("[initial]\nvelocity = [0, 'x']", damped)), "");
  EXPECT_EQ(inertia_warning_of(laboratory_bar(grip + "traction = [0, 100]", damped)), "");
  EXPECT_EQ(inertia_warning_of(laboratory_bar(grip + "traction = [0, 100]\namplitude = 'sin(5 * t)'")), "");
  const Model snapped = laboratory_bar(
      grip + "velocity_x = 0.03\n[[cohesive]]\nwhere = 'abs(x - 10) < 0.1'\nstrength = 1e6\nfracture_energy = 500",
      damped);
  ASSERT_EQ(run_laboratory_bar(snapped).summary.cracks.broken, 1);
  EXPECT_EQ(inertia_warning_of(snapped), "");
}

}  // namespace
}  // namespace cleave
