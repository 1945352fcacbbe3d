#include <fmt/format.h>

#include <numbers>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "tests/kernels/contact/support.hpp"

// Seeded heaps and shatterings. Odd seeds are T3, and even ones T6.
namespace cleave {
namespace {

class RandomContact : public testing::TestWithParam<int> {
 protected:
  static double draw(int which) { return uniform_draw(GetParam(), 1000 + which); }

  static WatchedRun watch(const Mesh& mesh, const std::string& text) {
    WatchedRun run(model_of(mesh, kUnitMaterial + text, {fmt::format("mesh.order={}", 2 - GetParam() % 2)}));
    expect_balanced(run.history, 2e-3);
    fmt::print("depth {:.4f}, lost {:.4f}, friction {:.4f}\n", run.depth,
               run.energy().contact / (run.energy().initial + run.energy().external),
               run.energy().friction / (run.energy().initial + run.energy().external));
    EXPECT_LT(run.depth, 0.01);
    return run;
  }
};

TEST_P(RandomContact, AHeapThatImplodesKeepsItsMomenta) {
  const WatchedRun run =
      watch(random_heap(7, GetParam()), fmt::format(R"toml(
    contact = [{{ friction = {0} }}]
    initial = [{{ velocity = ["{1} * (0.5 * y - x + sin(7 * floor(y / 1.25 + 0.5)))", "{1} * (-0.5 * x - y)"] }}]
    time = {{ end = {2} }})toml",
                                                    GetParam() % 4 < 2 ? 0 : draw(0), 0.002 + 0.003 * draw(1), 400));
  run.expect_momenta_kept();
  EXPECT_GT(run.energy().contact, 0.001 * run.energy().initial);
}

/// Contact does part of its work in floats, whose range and digits must not show.
TEST_P(RandomContact, AHeapDoesTheSameInAnyUnitsAndFarFromTheOrigin) {
  const auto implode = [](double length, double speed, double offset, double end) {
    Mesh mesh = random_heap(4, GetParam());
    for (Vec2& point : mesh.points) point = length * (point + Vec2{offset, offset});
    const WatchedRun run(model_of(mesh, fmt::format(R"toml(
      mesh = {{ order = {0} }}
      material = [{{ young = {1}, poisson = 0.25, density = 1 }}]
      contact = [{{ friction = 0.3 }}]
      initial = [{{ velocity = ["{2} * ({3} - x)", "{2} * ({3} - y)"] }}]
      time = {{ end = {4} }})toml",
                                                    2 - GetParam() % 2, speed * speed, 0.01 * speed / length,
                                                    length * offset, end * length / speed)));
    EXPECT_LT(run.depth, 0.01);
    return run.energy().contact / run.energy().initial;
  };
  const double lost = implode(1, 1, 0, 100);
  EXPECT_GT(lost, 0.01);
  // Powers of two change no digit.
  EXPECT_EQ(implode(0x1p-34, 0x1p14, 0, 100), lost);
  EXPECT_EQ(implode(0x1p30, 0x1p-20, 0, 100), lost);
  EXPECT_NEAR(implode(1, 1, 1e6, 30), implode(1, 1, 0, 30), 1e-3 * lost);
}

TEST_P(RandomContact, AHeapThatIsShakenAndPressedBetweenWallsDoesNotOverlap) {
  const WatchedRun run = watch(random_heap(6, GetParam()), fmt::format(R"toml(
    contact = [{{ friction = {0} }}]
    obstacle = [{{ shape = "wall", point = [0, -3.8], normal = [0, 1], friction = {0} }},
                {{ shape = "wall", point = [0, 3.8], normal = [0, -1], velocity = [0, -0.007] }},
                {{ shape = "wall", point = [-3.8, 0], normal = [1, 0], velocity = [0.01, 0], amplitude = "sin(t / 25)" }},
                {{ shape = "wall", point = [3.8, 0], normal = [-1, 0], velocity = [0.01, 0], amplitude = "sin(t / 25)" }}]
    time = {{ end = 450 }})toml",
                                                                       0.4 * draw(0)));
  for (std::size_t node = 0; node < run.last.points.size(); ++node)
    ASSERT_GT((run.last.points[node] + run.last.displacement[node]).y, -3.8 - 0.005);
}

TEST_P(RandomContact, SharpTipsThatMeetAtATenthOfTheWaveSpeedNeitherPassNorStick) {
  Mesh mesh;
  for (int pair = 0; pair < 24; ++pair) {
    const double half = (5 + 40 * draw(pair)) * std::numbers::pi / 180;
    for (const int side : {-1, 1}) {
      const double turn = pair % 4 == 0 ? 0 : (2 * draw(100 + 2 * pair + side) - 1) * (std::numbers::pi / 2 - half);
      const Vec2 tip{0.02 * side, 8.0 * pair + (pair % 2) * 0.01 * draw(200 + 2 * pair + side)}, back{1.0 * side, 0};
      add_body(mesh, {{tip, tip + turned(back, turn - half), tip + turned(back, turn + half)}, {{0, 1, 2}}},
               fmt::format("{}{}", side < 0 ? "left" : "right", pair), [](Vec2 point) { return point; });
    }
  }
  const WatchedRun run = watch(mesh, R"(
    initial = [{ on = "left*", velocity = [0.05, 0] }, { on = "right*", velocity = [-0.05, 0] }]
    time = { end = 40 })");
  run.expect_momenta_kept();
  EXPECT_GT(run.energy().contact, 0);
}

TEST_P(RandomContact, UnlikeDiscsThatShatterEachOtherKeepTheirMomenta) {
  Mesh mesh;
  add_body(mesh, disc_mesh(3, 0.9), "large", [](Vec2 point) { return point; });
  add_body(mesh, disc_mesh(1.5, 0.5), "small", [&](Vec2 point) {
    return turned(point, 6 * draw(0)) + turned({4.55, 0}, 0.6 * draw(1));
  });
  const double speed = 0.015 + 0.02 * draw(2);
  const WatchedRun run = watch(mesh, fmt::format(R"(
    seed = {}
    cohesive = [{{ law = "{}", strength = 2e-3, fracture_energy = 1e-5, friction = {}, scatter = 0.2 }}]
    initial = [{{ on = "small", velocity = [{}, 0] }}]
    time = {{ end = {} }})",
                                                 GetParam(), GetParam() % 3 == 0 ? "ppr" : "linear",
                                                 GetParam() % 4 < 2 ? 0 : draw(3), -speed, 2.5 / speed));
  run.expect_momenta_kept();
  EXPECT_GT(run.history.back().cracks.fragments, 10);
}

TEST_P(RandomContact, ABlockThatIsCrushedByAQuarterDoesNotOverlap) {
  Mesh mesh;
  add_block(mesh, "block", {0, 0}, {6, 6}, 6, 6);
  add_block(mesh, "platen", {-5, 6}, {16, 1}, 11, 1);
  const WatchedRun run = watch(mesh, fmt::format(R"(
    seed = {0}
    mesh = {{ jitter = 0.15, seed = {0} }}
    cohesive = [{{ on = "block", law = "{1}", strength = 4e-3, fracture_energy = 3e-5, friction = {2}, scatter = 0.2 }}]
    contact = [{{ between = ["block", "platen"], friction = 0.3 }}]
    boundary = [{{ on = "platen.top", velocity_x = 0, velocity_y = -0.004 }}]
    obstacle = [{{ shape = "wall", point = [0, 0], normal = [0, 1], friction = 0.3 }}]
    time = {{ end = 375 }})",
                                                 GetParam(), GetParam() % 3 == 0 ? "ppr" : "linear", 0.5 * draw(0)));
  EXPECT_GT(run.history.back().cracks.fragments, 5) << "it must shatter, for this to test anything";
}

TEST_P(RandomContact, AStackAtRestStaysAtRestWithAShortStep) {
  Mesh mesh;
  add_block(mesh, "floor", {-2, -1}, {8, 1}, 7, 1);
  add_block(mesh, "lower", {draw(0), 0}, {4, 1}, 5, 1);
  add_block(mesh, "upper", {1 + draw(1), 1}, {2, 1}, 3, 1);
  const RunResult run = run_on_cpu(model_of(mesh, std::string(kUnitMaterial) + R"(
    model = { gravity = [0, -1e-4] }
    contact = [{ friction = 0.3 }]
    boundary = [{ on = "floor.bottom", fixed = true }]
    static = {}
    time = { end = 150, step = 0.02 })"));
  EXPECT_LT(run.summary.energy.kinetic, 1e-7 * run.summary.energy.strain);
}

TEST_P(RandomContact, AStaticStageReachesItsToleranceBetweenTiltedAndUnlikeMeshes) {
  Mesh mesh;
  add_block(mesh, "floor", {-1, -1}, {6, 1}, 5, 1);
  add_block(mesh, "block", {draw(0), 0}, {3, 2}, 4, 2);
  for (Vec2& point : mesh.points) point = turned(point, 0.1 + 0.2 * draw(1));
  const RunResult run = run_on_cpu(model_of(mesh, std::string(kUnitMaterial) + R"(
    contact = [{ friction = 0.6 }]
    boundary = [{ on = "floor.bottom", fixed = true }, { on = "block.top", displacement_x = 0, displacement_y = -1e-3 }]
    static = {}
    time = { end = 1 })",
                                            {fmt::format("mesh.order={}", 2 - GetParam() % 2)}));
  EXPECT_GT(run.summary.energy.strain, 1e-7);
  EXPECT_LE(run.summary.stages.at(0).residual, 1e-10);
}

/// An engine that starts makes a whole search. One that runs on mostly searches around the changes alone, and must end
/// in the same state.
struct BothSearches {
  explicit BothSearches(const Model& model) : state(dynamics::initial_state(model.problem)) {
    Target profiled = cpu_target();
    profiled.profile = true;
    const auto running = dynamics::make_engine(model.problem, state, profiled);
    running->advance(model.steps);
    for (const LaunchTime& time : running->usage().times())
      whole_searches += time.name == "contact_search" ? time.launches / 2 : 0;

    while (state.step < model.steps) {
      const auto starting = dynamics::make_engine(model.problem, state, cpu_target());
      starting->advance(1);
      const dynamics::State before = std::exchange(state, starting->state().get());
      steps_that_free += dynamics::count_free_facets(state) > dynamics::count_free_facets(before) ? 1 : 0;
    }
    EXPECT_TRUE(state.displacement == running->state().get().displacement);
  }

  dynamics::State state;
  std::int64_t whole_searches = 0;  // of the engine that runs on
  int steps_that_free = 0;
};

TEST_P(RandomContact, NothingDependsOnWhenOrWhereItSearches) {
  Mesh mesh;
  add_block(mesh, "block", {0, 0}, {8, 6}, 8, 6);
  add_block(mesh, "platen", {-2, 6}, {12, 1}, 17, 1);
  const Model model = model_of(mesh, kUnitMaterial + fmt::format(R"(
    seed = {0}
    mesh = {{ jitter = 0.15, seed = {0}, order = {1} }}
    notch = [{{ from = [0, 3], to = [2, 3] }}]
    cohesive = [{{ on = "block", strength = 4e-3, fracture_energy = 3e-5, friction = 0.3, scatter = 0.2 }}]
    boundary = [{{ on = "platen.top", velocity_x = 0, velocity_y = -0.006 }}, {{ on = "block.bottom", displacement_y = 0 }}]
    time = {{ end = 50 }})",
                                                                 GetParam(), 2 - GetParam() % 2));
  const BothSearches run(model);
  EXPECT_GT(dynamics::count_free_facets(run.state), 30);
  EXPECT_LT(run.whole_searches, run.steps_that_free);
}

TEST_P(RandomContact, NorWhereASmallBodySlidesAlongALongOne) {
  Mesh mesh;
  add_block(mesh, "floor", {0, -1}, {120, 1}, 120, 1);
  add_block(mesh, "sled", {1 + draw(0), 0}, {1, 1}, 1, 1);
  const Model model = model_of(mesh, std::string(kUnitMaterial) + R"(
    model = { gravity = [0, -1e-3] }
    initial = [{ on = "sled", velocity = [0.05, 0] }]
    boundary = [{ on = "floor.bottom", fixed = true }]
    time = { end = 40 })",
                               {fmt::format("mesh.order={}", 2 - GetParam() % 2)});
  const BothSearches run(model);
  EXPECT_FALSE(run.state.contact.forces.empty());
  EXPECT_LT(run.whole_searches, 14) << "the sled moves by 28 skins";
}

/// With these seeds a cut opens fast beside the tip of a free crack, whose faces would sink in by as much.
TEST(FreeCrack, KeepsItsFacesApartAtItsTip) {
  for (const std::string seed : {"1", "6", "9", "15"})
    EXPECT_LT(WatchedRun(load_model("disc_impact", {"seed=" + seed, "time.end=15e-6"})).depth, 0.01) << seed;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomContact, testing::Range(1, 7));

}  // namespace
}  // namespace cleave
