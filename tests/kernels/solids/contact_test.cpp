#include <numbers>

#include "kernels/elements/cohesive_triangle.hpp"
#include "src/run/checkpoint.hpp"
#include "tests/kernels/solids/contact_support.hpp"
#include "tests/support/same_bits.hpp"

// A solid's general contact, in T4 and T10. The figures that these print are those of docs/contact.md.
namespace cleave::solids {
namespace {

class SolidContact : public testing::TestWithParam<int> {
 protected:
  /// Along one side of a body, so that both orders have as many nodes.
  static int cells(int of_t4) { return of_t4 / GetParam(); }

  static double noted(const std::string& name, double figure) {
    fmt::print("T{} {}: {:.5g}\n", element_nodes(GetParam()), name, figure);
    return figure;
  }

  static RunResult run_to_end(const Model& model) { return run_model(model, {.target = cpu_target()}); }

  static double column(const RunResult& run, const HistoryRow& row, const std::string& name) {
    return row.named.at(std::ranges::find(run.named_columns, name) - run.named_columns.begin());
  }

  /// The shares of a striker's speed and of its energy that an equal bar fails to get, and that contact takes.
  static std::array<double, 2> shortfalls_of_bars(int layers) {
    SolidBodies bodies;
    bodies.add_box("striker", {-10, 0, 0}, {10, 0.5, 0.5}, {cells(layers), cells(2), cells(2)});
    bodies.add_box("target", {0.00317, 0, 0}, {10, 0.5, 0.5}, {cells(layers), cells(2) + 1, cells(2)});
    const RunResult run = run_to_end(bodies.model(GetParam(), R"(
    model = { kinematics = "small", contact = "all" }
    initial = [{ on = "striker", velocity = [0.002, 0, 0] }]
    contact = [{ name = "blow", between = ["target", "striker"] }]
    time = { end = 30 }
    output = { history = 100000 })",
                                                  {"material.0.poisson=0"}));
    double first = 30, last = 0;
    for (const HistoryRow& row : run.history) {
      if (column(run, row, "blow.fx") < 0.25 * 0.0005) continue;  // half of A rho c v / 2
      first = std::min(first, row.time);
      last = row.time + run.summary.time_step;
    }
    EXPECT_NEAR(noted("time over 2L/c", (last - first) / 20), 1, 0.01);
    const Fragment& target = std::ranges::max(run.fragments, {}, [](const Fragment& bar) { return bar.centroid.x; });
    expect_balanced(run.history, 1e-11);
    return {1 - noted("speed passed on", target.velocity.x / 0.002),
            noted("lost", run.summary.energy.contact / run.summary.energy.initial)};
  }

  /// The largest error of the stress.
  static double patch_error(int upper_cells, const std::vector<std::string>& overrides) {
    SolidBodies bodies;
    bodies.add_box("lower", {0, -1, 0}, {2, 1, 2}, {2, 1, 2});
    bodies.add_box("upper", {0, 0, 0}, {2, 1, 2}, {upper_cells, 1, upper_cells});
    const RunResult run = run_to_end(bodies.model(GetParam(), R"(
      contact = [{ name = "face", between = ["upper", "lower"] }]
      boundary = [{ on = "lower.bottom", displacement_y = 0 }, { on = ["*.left", "*.right"], displacement_x = 0 },
                  { on = ["*.back", "*.front"], displacement_z = 0 }, { on = "upper.top", traction = [0, -1e-4, 0] }])",
                                                  overrides));
    EXPECT_NEAR(column(run, run.history.back(), "face.fy"), 4e-4, 1e-4 * 4e-4);
    double worst = 0;
    for (const SolidStress& stress : run.last_frame.solid->stress)
      worst = std::max(worst, std::abs(stress.yy / -1e-4 - 1));
    return worst;
  }

  /// The block's acceleration down a slope of 30 degrees, in g. It runs askew over the bed's cells, which are unlike
  /// its own.
  static double acceleration_on_slope(double friction, const std::vector<std::string>& overrides = {}) {
    constexpr double kGravity = 1e-4;
    const Vec3 downhill{0.8, 0, 0.6}, gravity = 0.5 * kGravity * (downhill - Vec3{0, std::numbers::sqrt3, 0});
    SolidBodies bodies;
    bodies.add_box("block", {0, 0, 0}, {2, 0.6, 2}, {cells(2), 1, cells(2)});
    bodies.add_box("bed", {-0.3, -1, -0.4}, {4.1, 1, 3.9}, {3, 1, 2});
    const Model model = bodies.model(GetParam(),
                                     fmt::format(R"(
      model = {{ gravity = [{}, {}, {}] }}
      contact = [{{ friction = {} }}]
      boundary = [{{ on = "bed.bottom", fixed = true }}]
      time = {{ end = 300 }})",
                                                 gravity.x, gravity.y, gravity.z, friction),
                                     overrides);
    Simulation simulation(model, cpu_target());
    std::array<double, 3> places{};
    const Step span = model.steps * 2 / 5;
    simulation.advance(model.steps / 6);
    for (double& place : places) {
      const Frame frame = simulation.advance_observed().get();
      place = dot(downhill, mean_over(model.problem, frame, frame.solid->displacement, 6 * cells(2) * cells(2)));
      simulation.advance(span - 1);
    }
    expect_nothing_created(simulation.history());
    return (places[2] - 2 * places[1] + places[0]) / (std::pow(span * model.problem.time_step, 2) * kGravity);
  }

  /// Its pieces rush together at about a fiftieth of the wave speed.
  static void expect_sound_implosion(const std::string& name, const SolidBodies& heap, double end) {
    const WatchedSolid run(heap.model(GetParam(), R"(
      contact = [{ friction = 0.3 }]
      initial = { velocity = ["0.003 - 0.01 * x + 0.004 * y", "-0.012 * y + 0.003 * z * x", "-0.008 * z"] })",
                                      {fmt::format("time.end={}", end)}));
    EXPECT_GT(run.energy().contact + run.energy().friction, 0.05 * run.energy().initial);
    EXPECT_LT(norm(run.velocity - run.first_velocity), 1e-12 * 0.01);
    EXPECT_LT(noted(name + ", depth", run.depth), 0.01);
    expect_nothing_created(run.history);
  }
};

TEST_P(SolidContact, ABarPassesItsSpeedToAnEqualOneInTwoTransits) {
  // The faces' nodes collide without rebound, so the shortfalls shrink with their mass. The plane meets these bounds
  // with 40 layers of nodes, and a solid does not.
  const auto coarse = shortfalls_of_bars(40), fine = shortfalls_of_bars(80);
  EXPECT_LT(fine[0], 0.01);
  EXPECT_LT(fine[1], 0.005);
  for (int k = 0; k < 2; ++k) EXPECT_LT(fine[k], 0.7 * coarse[k]);
}

TEST_P(SolidContact, BlocksThatArePressedTogetherHaveOneStress) {
  const std::vector<std::string> dynamic{"model.damping=1.6", "time.end=40", "boundary.3.amplitude=[[0, 0], [5, 1]]"};
  for (const auto& stage : {dynamic, std::vector<std::string>{"static={}"}}) {
    SCOPED_TRACE(stage[0]);
    EXPECT_LT(noted("like meshes", patch_error(2, stage)), 1e-3);
    EXPECT_LT(noted("unlike meshes", patch_error(3, stage)), 0.05);
  }
}

TEST_P(SolidContact, ABlockSlidesDownASlopeOrSticksAsCoulombSays) {
  const double exact = 0.5 - 0.5 * std::numbers::sqrt3 * 0.3;
  EXPECT_NEAR(noted("acceleration over the exact", acceleration_on_slope(0.3) / exact), 1, 0.01);
  // From rest, since a weight that is put on at once makes it ring, and creep in the moments when it is light.
  EXPECT_NEAR(noted("acceleration when it sticks", acceleration_on_slope(0.7, {"static={}"})), 0, 1e-4);
}

TEST_P(SolidContact, BarsThatMeetEdgeAcrossEdgeRebound) {
  // With one cell along each, no corner comes near the other bar. With two, they meet corner on corner.
  for (const int along : {1, 2}) {
    const SolidMesh bar = box_mesh({3, 1, 1}, {along, 1, 1});
    const auto on_edge = [](Vec3 point) {
      return turned_about({1, 0, 0}, std::numbers::pi / 4, point - Vec3{1.5, 0, 0});
    };
    SolidBodies bodies;
    bodies.add(bar, "upper", [&](Vec3 point) { return on_edge(point) + Vec3{0, 0, 0.01}; });
    bodies.add(bar, "lower", [&](Vec3 point) { return turned_about({1, 1, 0}, std::numbers::pi, on_edge(point)); });
    const Model model = bodies.model(GetParam(), R"(
      initial = [{ on = "upper", velocity = [0, 0, -0.01] }, { on = "lower", velocity = [0, 0, 0.01] }]
      time = { end = 30 })");
    const WatchedSolid run(model);
    const Vec3 velocity = mean_over(model.problem, run.last, run.last.solid->velocity, 6 * along);
    EXPECT_GT(noted("rebound of crossed bars", velocity.z / 0.01), 0.5);
    EXPECT_LT(noted("crossed bars, depth", run.depth), 0.01);
    expect_nothing_created(run.history);
  }
}

TEST_P(SolidContact, ABlockSlidesOverFlushSeamsWithoutSnagging) {
  SolidBodies bodies;
  bodies.add_box("block", {0, 0, 0}, {1, 0.5, 1}, {1, 1, 1});
  for (int k = 0; k < 3; ++k) bodies.add_box(fmt::format("tile{}", k), {1.0 * k, -0.5, 0}, {1, 0.5, 1}, {1, 1, 1});
  for (const double speed : {0.005, 0.05}) {
    const Model model = bodies.model(GetParam(), R"(
      model = { gravity = [0, -1e-4, 0] }
      boundary = [{ on = "tile*.bottom", fixed = true }])",
                                     {fmt::format(R"(initial=[{{ on = "block", velocity = [{}, 0, 0] }}])", speed),
                                      fmt::format("time.end={}", 1.5 / speed)});
    const WatchedSolid run(model, 10);
    EXPECT_NEAR(
        noted("speed kept over seams", mean_over(model.problem, run.last, run.last.solid->velocity, 6).x / speed), 1,
        0.005);
    EXPECT_LT(run.depth, 0.01);
  }
}

TEST_P(SolidContact, HeapsThatImplodeKeepTheirMomentumAndDoNotOverlap) {
  expect_sound_implosion("flush heap", flush_tetrahedra(GetParam() == 1 ? 3 : 2), 20);
  for (int seed = 1; seed <= cells(2); ++seed)
    expect_sound_implosion("scattered heap", scattered_tetrahedra(GetParam() == 1 ? 4 : 3, seed), 130);
}

TEST_P(SolidContact, ABlockThatIsCrushedShattersAndDoesNotOverlap) {
  const WatchedSolid run(crushed_block(GetParam(), cells(4), {GetParam() == 1 ? "time.end=100" : "time.end=60"}));
  EXPECT_GT(noted("fragments", static_cast<double>(run.history.back().cracks.fragments)), 5);
  EXPECT_LT(noted("crushed block, depth", run.depth), 0.01);
  expect_nothing_created(run.history);
}

TEST_P(SolidContact, FragmentsDoNotPassThroughASupportThatTheyMeetAtACorner) {
  const WatchedSolid run(crushed_block(GetParam(), cells(4), {kOnASupport, "obstacle=[]", "time.end=50"}), 1);
  double lowest = 0;
  for (std::size_t node = 0; node < run.last.node_count(); ++node) {
    const Vec3 place = run.last.solid->points[node] + run.last.solid->displacement[node];
    if (std::abs(place.x - 2) < 2 && std::abs(place.z - 2) < 2) lowest = std::min(lowest, place.y);
  }
  EXPECT_GT(noted("lowest node, in cells", lowest / GetParam()), -0.01);
  expect_nothing_created(run.history);
}

TEST_P(SolidContact, TheLedgerClosesToRoundOffInSmallKinematics) {
  for (const char* base : {"obstacle.0.friction=0.2", kOnASupport}) {
    const RunResult run =
        run_to_end(crushed_block(GetParam(), 2,
                                 {base, "model.kinematics=small", "model.contact=all", "model.damping=0.02",
                                  "model.local_damping=0.05", "model.gravity=[0, -1e-4, 0]", "time.end=20"}));
    EXPECT_GT(run.summary.energy.friction, 0);
    expect_balanced(run.history, 1e-11);
  }
}

TEST_P(SolidContact, AClosedNotchCarriesPressureAndAnOpenOneIsWarnedOf) {
  SolidBodies bodies;
  bodies.add_box("block", {0, 0, 0}, {2, 2, 2}, {2, 2, 2});
  const auto pressed = [&](const char* is_closed) {
    return run_to_end(bodies.model(GetParam(), fmt::format(R"(
      model = {{ kinematics = "small", damping = 1.6 }}
      notch = [{{ where = "abs(y - 1) < 0.01 && x < 1.01", contact = {} }}]
      boundary = [{{ on = "block.bottom", displacement_y = 0 }}, {{ on = "block.top", traction = [0, -1e-3, 0] }}]
      time = {{ end = 30 }})",
                                                           is_closed)));
  };
  const RunResult closed = pressed("true");
  for (const SolidStress& stress : closed.last_frame.solid->stress) ASSERT_NEAR(stress.yy, -1e-3, 1e-5);
  EXPECT_THAT(closed.summary.warnings, testing::Not(testing::Contains(testing::HasSubstr("passed through"))));
  EXPECT_THAT(pressed("false").summary.warnings, testing::Contains(testing::HasSubstr("a notch passed through")));
}

TEST_P(SolidContact, BodiesThatOverlapAreMeasuredAndRefused) {
  SolidBodies bodies;
  bodies.add_box("one", {0, 0, 0}, {1, 1, 1}, {1, 1, 1});
  bodies.add_box("other", {0.7, 0.2, 0.1}, {1, 1, 1}, {2, 1, 1});
  EXPECT_THAT([&] { (void)bodies.model(GetParam(), "time = { end = 1 }"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("the mesh overlaps itself at (")));
  const RunResult run = run_to_end(bodies.model(GetParam(), "time = { end = 1 }", {"model.contact=crack_faces"}));
  EXPECT_NEAR(run.summary.overlap.area, 0.3 * 0.8 * 0.9 / 2, 1e-8);
  EXPECT_THAT(run.summary.warnings, testing::Contains(testing::HasSubstr("pieces passed through each other")));
}

/// It lies on a support, and a ball presses on its side.
Model briefly_crushed_block(int order) {
  return crushed_block(
      order, 4 - order,
      {kOnASupport,
       R"(obstacle=[{ shape = "sphere", center = [-1, 1.4, 2], radius = 1, friction = 0.2, velocity = [0.01, 0, 0] }])",
       order == 1 ? "time.end=20" : "time.end=10"});
}

TEST_P(SolidContact, HasTheSameBitsOnEveryHostTargetAndAfterAResume) {
  const Model model = briefly_crushed_block(GetParam());
  const RunResult reference = run_model(model, {.target = reference_target()});
  expect_same_bits_on({cpu_target(Schedule::kTiled, 3), checking_target(Schedule::kTiled, 1)}, model, reference);

  // A resumed run also searches at other steps.
  Simulation first(model, cpu_target());
  first.advance(model.steps * 3 / 4 | 1);
  std::string bytes;
  encode_checkpoint(model, {.simulation = first.save().get()}, [&](std::string_view piece) { bytes += piece; });
  const SavedSimulation saved = decode_checkpoint(bytes, model, "checkpoint").simulation;
  EXPECT_FALSE(saved.state.solid.contact_forces.empty());
  EXPECT_TRUE(std::ranges::any_of(saved.state.cohesive,
                                  [](const auto& crack) { return (crack.status.marks & Marks::kFree) != 0; }));
  Simulation resumed(model, saved, checking_target(Schedule::kColored, 2));
  resumed.advance(model.steps);
  const HashedFrame end = resumed.finish().get();
  EXPECT_EQ(end.state_hash, reference.summary.state_hash);
  EXPECT_EQ(end.unconverged, reference.summary.unconverged);
  EXPECT_EQ(exact_text(resumed.history().back()), exact_text(reference.history.back()));
}

INSTANTIATE_TEST_SUITE_P(Orders, SolidContact, testing::Values(1, 2));

WatchedSolid collide_plastic_blocks() {
  SolidBodies bodies;
  bodies.add_box("one", {-2, 0, 0}, {2, 1, 1}, {4, 1, 1});
  bodies.add_box("other", {0.01, 0.1, 0}, {2, 1, 1}, {3, 1, 1});
  const Model model = bodies.model(2, R"(
    initial = [{ on = "one", velocity = [0.08, 0, 0] }, { on = "other", velocity = [-0.08, 0, 0] }]
    contact = [{ friction = 0.2 }]
    time = { end = 16 })",
                                   {"material.0.law=von_mises", "material.0.yield_stress=0.003"});
  // These elements are crushed so flat that those of one block overlap each other, which is not contact's to prevent.
  const DepthScale in_edges = in_mean_edges(model.problem.solid);
  return WatchedSolid(model, 40, [&](ElementId a, ElementId b, double move) {
    return (a < 24) == (b < 24) ? 0 : in_edges(a, b, move);
  });
}

TEST(SolidContactInSubsteps, StopsPlasticBlocksAndCreatesNothing) {
  const WatchedSolid run = collide_plastic_blocks();
  EXPECT_GT(run.substeps, 1);
  EXPECT_GT(run.energy().plastic, 0.5 * run.energy().initial);
  expect_nothing_created(run.history);
  // They miss the hundredth of an edge that the other cases keep, as docs/contact.md says.
  EXPECT_LT(run.depth, 0.015);
}

TEST(CudaSolidContact, HasTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (const int order : {1, 2}) {
    const Model model = briefly_crushed_block(order);
    expect_same_bits_on(cuda_targets(), model, run_model(model, {.target = reference_target()}));
  }
}

}  // namespace
}  // namespace cleave::solids
