#include "tests/solvers/statics/strip.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

using testing::HasSubstr;

const std::string kPulledApart = "[[boundary]]\non = ['top', 'bottom']\ntraction = [0, '2e6 * ny']\n";
const std::string kFloor = "[[obstacle]]\nname = 'floor'\nshape = 'wall'\npoint = [0, 0]\nnormal = [0, 1]\n";

TEST(LooseBody, UnderBalancedLoadsStaysWhereItWasAndGetsANote) {
  const RunResult run = solve(strip(kPulledApart, {"model.kinematics=small", "mesh.jitter=0"}));
  EXPECT_NEAR(column(run, "corner.ux"), -0.25 * 2e-3, 1e-11);
  EXPECT_NEAR(column(run, "corner.uy"), 0.5 * 2e-3, 1e-11);
  EXPECT_THAT(run.summary.notes, testing::ElementsAre(HasSubstr("the body is free to slide in x and y, and turn.")));
}

TEST(LooseBody, UnderAnUnbalancedLoadIsRefusedWithTheMotion) {
  const std::string pushed = "[[boundary]]\non = 'right'\ntraction = [0, 1e3]\n";
  EXPECT_THAT(failure<InputError>(pushed),
              HasSubstr("no equilibrium: the body is free to slide in y, and its loads add up to a force of 100 that"));
  EXPECT_THAT(failure<InputError>(pushed + "[[boundary]]\nat = [0, 0]\nfixed = true"),
              HasSubstr("free to turn about (0, 0), and its loads have a moment of 200 there"));
  EXPECT_THAT(failure<InputError>(kClamped + "[[notch]]\nfrom = [1, 0]\nto = [1, 1]", {"model.gravity=[10,0]"}),
              HasSubstr("the piece around (1.5, 0.5) is free to slide in x"));
}

TEST(LooseBody, ThatIsCutOffAndUnloadedStaysBehind) {
  const RunResult run =
      solve(strip("[[boundary]]\non = 'left'\ndisplacement_x = 0.01\ndisplacement_y = 0\n"
                  "[[notch]]\nfrom = [1, 0]\nto = [1, 1]",
                  {"probe.1={name = 'near', at = [0.9, 0.5]}"}));
  EXPECT_NEAR(column(run, "near.ux"), 0.01, 1e-11);
  EXPECT_EQ(column(run, "corner.ux"), 0);
  EXPECT_THAT(run.summary.notes, testing::ElementsAre(HasSubstr("the piece around (1.5, 0.5) is free")));
}

TEST(LooseBody, HasOneAnswerWhateverItsSupportsAndTheSolver) {
  // One support at most in each direction, at random: they leave some freedom, and carry nothing.
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    std::string text = kEdgeNotch + "[[boundary]]\npressure = '-1e6 * ny^2'\n";
    for (int axis = 0; axis < 2; ++axis) {
      if ((seed >> axis & 1U) == 0) continue;
      text += fmt::format("[[boundary]]\nat = [{}, {}]\ndisplacement_{} = 1e-3\n", 2 * uniform_draw(seed, 2 * axis),
                          uniform_draw(seed, 2 * axis + 1), "xy"[axis]);
    }
    const auto by = [&](const std::string& solver) {
      return solve(strip(text, {"model.kinematics=small", "static.solver=" + solver})).last_frame;
    };
    EXPECT_LT(difference(by("cholesky"), by(seed < 4 ? "cg" : "relaxation")), 1e-7) << text;
  }
}

TEST(LooseBody, TurnsUntilThePullOnItIsInLine) {
  // The notch is off center, so the loads balance only before the strip deforms.
  const std::string text = kPulledApart + "[[notch]]\nfrom = [0, 0.25]\nto = [1, 0.25]\n[time]\nend = 0.01";
  for (const char* solver : {"static.solver=cg", "static.solver=relaxation"}) {
    const RunResult run = solve(strip(text, {solver}));
    EXPECT_LT(largest_kinetic_share(run), 1e-15) << solver;
  }
}

TEST(LooseBody, IsWarnedOfIfAPushOnItWouldSetItTurning) {
  for (const char* solver : {"static.solver=cg", "static.solver=relaxation"}) {
    const RunResult run =
        solve(strip(kPulledApart + "amplitude = -0.1\n[[notch]]\nfrom = [0, 0.25]\nto = [1, 0.25]", {solver}));
    EXPECT_THAT(run.summary.warnings,
                testing::ElementsAre(HasSubstr("would set it moving"), HasSubstr("faces of a notch passed")))
        << solver;
  }
}

TEST(StaticObstacle, CarriesTheWeightOfABodyOnIt) {
  for (const char* damping : {"static.damping=kinetic", "static.damping=viscous"}) {
    const RunResult run = solve(strip(kFloor, {"model.gravity=[0,-10]", damping}));
    EXPECT_NEAR(column(run, "floor.fy"), 10 * 1000 * 2 * kStripThickness, 1e-5) << damping;
    EXPECT_THAT(run.summary.stages[0].choice, HasSubstr("since the body needs its obstacles"));
  }
}

TEST(StaticObstacle, IsMetAcrossAGapAndOnlyByRelaxation) {
  const std::string pressed = kFloor + "[[boundary]]\non = 'top'\ndisplacement_y = -3e-3";
  const RunResult run = solve(strip(pressed, {"obstacle.point=[0,-1e-3]", "model.kinematics=small"}));
  EXPECT_NEAR(column(run, "floor.fy") / (kStripYoung * 2e-3 * 2 * kStripThickness), 1, 1e-8);
  EXPECT_THAT(failure<RunError>(pressed, {"static.solver=cg"}), HasSubstr("meets an obstacle, which the cg solver"));
  EXPECT_NE(solve(strip(pressed, {"obstacle.point=[0,-1]"})).summary.stages[0].solver, "relaxation");
}

TEST(StaticObstacle, StopsABodyThatWouldEndUpBeyondIt) {
  // Unhindered, the strip would sink by about 1.
  const std::string text = kClamped +
                           "[[boundary]]\non = 'right'\ntraction = [0, -3e5]\n"
                           "[[obstacle]]\nname = 'pin'\nshape = 'circle'\ncenter = [1.8, -0.22]\nradius = 0.2";
  const Overrides slender{"model.kinematics=small", "mesh.size=[2,0.1]", "mesh.cells=[20,1]", "probe.at=[2,0]"};
  const RunResult run = solve(strip(text, slender));
  // A propped cantilever, with E I = 8333: the prop takes back the 0.816 of free sag there, less the gap.
  EXPECT_NEAR(column(run, "pin.fy") / ((0.816 - 0.02) * 3 * 8333 / (1.8 * 1.8 * 1.8)), 1, 0.02);
}

TEST(StaticObstacle, DoesNotHoldABodyThatIsPulledAwayFromIt) {
  EXPECT_THAT(failure<InputError>(kFloor, {"model.gravity=[0,10]"}), HasSubstr("free to slide in y"));
  EXPECT_THAT(failure<RunError>(kFloor + "friction = 0.1", {"model.gravity=[5,-10]", "static.max_iterations=20000"}),
              HasSubstr("cannot slide or roll off"));
}

TEST(StaticFailure, ASolveThatRunsOutOfIterationsSaysSo) {
  for (const char* solver : {"static.solver=cg", "static.solver=bicgstab", "static.solver=relaxation"}) {
    EXPECT_THAT(failure<RunError>(kClamped, {solver, "model.gravity=[0,-10]", "static.max_iterations=5"}),
                testing::AllOf(HasSubstr("not converge"), HasSubstr("Raise static.max_iterations")));
  }
  // Running out in a later iteration of Newton's is no sign of buckling.
  const auto needed = solve(strip(kClamped, {"static.solver=cg", "model.gravity=[0,-1000]"})).summary.iterations;
  EXPECT_THAT(failure<RunError>(kClamped, {"static.solver=cg", "model.gravity=[0,-1000]",
                                           fmt::format("static.max_iterations={}", needed / 2)}),
              HasSubstr("Raise static.max_iterations"));
}

TEST(StaticFailure, APartOnAHoldThatRoundOffSwallowsGivesNoField) {
  for (const char* solver : {"static.solver=cg", "static.solver=cholesky", "static.solver=gauss"}) {
    EXPECT_THAT(failure<RunError>(kClamped, {solver, "model.gravity=[0,-10]", "model.kinematics=small",
                                             "material.1={where = 'x < 1', young = 1e-9, poisson = 0, density = 1}"}),
                testing::AnyOf(HasSubstr("singular"), HasSubstr("not converge"), HasSubstr("positive definite")))
        << solver;
  }
}

TEST(StaticFailure, ALoadThatCrushesTheBodyGivesNoField) {
  // St Venant-Kirchhoff's material carries at most 0.192 E in compression.
  const std::string crushing = kOnRollers + "[[boundary]]\non = 'top'\ntraction = [0, -4e8]";
  EXPECT_THAT(failure<RunError>(crushing, {"static.solver=cg"}), HasSubstr("no stable equilibrium"));
  EXPECT_THAT(failure<RunError>(crushing, {"static.solver=relaxation"}), HasSubstr("crushes the body"));
}

TEST(StaticSupports, ThatLoadNothingGetAWarning) {
  const std::string ramped = kClamped + "[[boundary]]\non = 'right'\npressure = 1\namplitude = 't'";
  EXPECT_THAT(strip(ramped).advice.warnings,
              testing::ElementsAre(HasSubstr("nothing loads the body at t = 0"), HasSubstr("where it is zero")));
  EXPECT_THAT(strip(ramped, {"boundary.1.amplitude=1 + t"}).advice.warnings, testing::IsEmpty());
}

TEST(StaticSupports, KeysThatOnlyAMotionFeelsGetAWarning) {
  const std::string loaded = kClamped + "[[boundary]]\non = 'right'\npressure = 1\nvelocity_y = 0";
  EXPECT_THAT(strip(loaded).advice.warnings, testing::IsEmpty());
  for (const char* key : {"boundary.1.velocity_y=2", "model.damping=1", "initial.velocity=[0, 'x']"})
    EXPECT_THAT(strip(loaded, {key}).advice.warnings, testing::ElementsAre(HasSubstr("without [time]"))) << key;
  EXPECT_THAT(failure<InputError>(loaded, {"static.solver=cg", "static.damping=viscous"}), HasSubstr("no effect"));
}

TEST(StaticSupports, ConflictOnlyInAStageThatTheyShare) {
  const std::string two = "time = {end = 1e-3}\n" + kClamped +
                          "[[boundary]]\non = 'right'\ndisplacement_x = 1e-3\nduring = 'static'\n"
                          "[[boundary]]\non = 'right'\nvelocity_x = 0\n";
  EXPECT_THAT(failure<InputError>(two), HasSubstr("conflicting supports"));
  EXPECT_EQ(failure<InputError>(two + "during = 'time'"), "no error");
}

}  // namespace
}  // namespace cleave
