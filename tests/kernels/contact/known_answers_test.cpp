#include <fmt/format.h>

#include <numbers>

#include "tests/kernels/contact/support.hpp"

// Contact against theory, in T3 and T6. The figures that these print are those of docs/contact.md.
namespace cleave {
namespace {

class KnownContact : public testing::TestWithParam<int> {
 protected:
  static Model unit_model(const Mesh& mesh, const std::string& text, std::vector<std::string> overrides = {}) {
    overrides.push_back(fmt::format("mesh.order={}", GetParam()));
    return model_of(mesh, kUnitMaterial + text, overrides);
  }

  static double noted(const std::string& name, double figure) {
    fmt::print("T{} {}: {:.5g}\n", 3 * GetParam(), name, figure);
    return figure;
  }

  /// The largest errors of the stress, at the face and from one cell away.
  static std::array<double, 2> patch_errors(int upper_cells, const std::vector<std::string>& overrides) {
    Mesh mesh;
    add_block(mesh, "lower", {0, -2}, {4, 2}, 4, 2);
    add_block(mesh, "upper", {0, 0}, {4, 2}, upper_cells, upper_cells / 2);
    const RunResult run = run_on_cpu(unit_model(mesh, R"(
      contact = [{ name = "face", between = ["upper", "lower"] }]
      boundary = [{ on = "lower.bottom", displacement_y = 0 }, { on = ["*.left", "*.right"], displacement_x = 0 },
                  { on = "upper.top", traction = [0, -1e-4] }])",
                                                overrides));
    EXPECT_NEAR(column_of(run, run.history.back(), "face.fy"), 4e-4, 1e-4 * 4e-4);
    std::array<double, 2> errors{};
    for (std::size_t node = 0; node < run.last_frame.points.size(); ++node) {
      double& worst = errors[std::abs(run.last_frame.points[node].y) > 0.99 ? 1 : 0];
      worst = std::max(worst, std::abs(run.last_frame.stress[node].yy / -1e-4 - 1));
    }
    return errors;
  }

  /// The block's acceleration down a slope of 30 degrees, in g. The bed's cells are unlike its own.
  static double acceleration_on_slope(double friction, const std::vector<std::string>& overrides = {}) {
    constexpr double kGravity = 2e-5;
    Mesh mesh;
    add_block(mesh, "block", {0, 0}, {4, 1}, 4, 1);
    add_block(mesh, "bed", {-1.3, -1}, {17, 1}, 13, 1);
    const Model model = unit_model(mesh,
                                   fmt::format(R"(
      model = {{ gravity = [{}, {}] }}
      contact = [{{ friction = {} }}]
      boundary = [{{ on = "bed.bottom", fixed = true }}]
      time = {{ end = 1200 }})",
                                               0.5 * kGravity, -0.5 * std::numbers::sqrt3 * kGravity, friction),
                                   overrides);
    Simulation simulation(model, cpu_target());
    std::array<double, 3> places{};
    const Step span = model.steps * 2 / 5;
    simulation.advance(model.steps / 6);
    for (double& place : places) {
      const Frame frame = simulation.advance_observed().get();
      for (int k = 0; k < 16 * frame.nodes_per_element; ++k)
        place += frame.displacement[frame.element_to_nodes[k]].x / (16 * frame.nodes_per_element);
      simulation.advance(span - 1);
    }
    expect_nothing_created(simulation.history());
    return (places[2] - 2 * places[1] + places[0]) / (std::pow(span * model.problem.time_step, 2) * kGravity);
  }
};

TEST_P(KnownContact, ABarPassesItsSpeedToAnEqualOneInTwoTransits) {
  Mesh mesh;
  add_block(mesh, "striker", {-10, 0}, {10, 1}, 40, 4);
  add_block(mesh, "target", {0.00317, 0}, {10, 1}, 40, 5);
  const Model model = unit_model(mesh, R"(
    initial = [{ on = "striker", velocity = [0.002, 0] }]
    contact = [{ name = "blow", between = ["target", "striker"] }]
    time = { end = 30 }
    output = { history = 100000 })",
                                 {"material.0.poisson=0"});
  const RunResult run = run_on_cpu(model);
  double first = 30, last = 0;
  for (const HistoryRow& row : run.history) {
    if (column_of(run, row, "blow.fx") < 0.0005) continue;  // half of rho c v / 2
    first = std::min(first, row.time);
    last = row.time + run.summary.time_step;
  }
  EXPECT_NEAR(noted("time over 2L/c", (last - first) / 20), 1, 0.01);
  const Fragment& target = std::ranges::max(run.fragments, {}, [](const Fragment& bar) { return bar.centroid.x; });
  EXPECT_GE(noted("speed passed on", target.velocity.x / 0.002), 0.99);
  EXPECT_LT(noted("lost", run.summary.energy.contact / run.summary.energy.initial), 0.005);
  expect_balanced(run.history, 1e-4);
}

TEST_P(KnownContact, BlocksThatArePressedTogetherHaveOneStress) {
  const std::vector<std::string> dynamic{"model.damping=0.8", "time.end=150", "boundary.2.amplitude=[[0, 0], [10, 1]]"};
  for (const auto& stage : {dynamic, std::vector<std::string>{"static={}"}}) {
    SCOPED_TRACE(stage[0]);
    EXPECT_LT(noted("like meshes", std::ranges::max(patch_errors(4, stage))), 1e-4);
    for (const int cells : {5, 7}) {
      const auto [at_face, away] = patch_errors(cells, stage);
      EXPECT_LT(noted("unlike, at the face", at_face), 0.05);
      EXPECT_LT(noted("unlike, a cell away", away), 0.02);
    }
  }
}

TEST_P(KnownContact, ABlockSlidesDownASlopeOrSticksAsCoulombSays) {
  for (const double friction : {0.3, 0.4}) {
    const double exact = 0.5 - 0.5 * std::numbers::sqrt3 * friction;
    EXPECT_NEAR(noted("acceleration over the exact", acceleration_on_slope(friction) / exact), 1, 0.01);
  }
  // From rest, since a weight that is put on at once makes it ring, and creep in the moments when it is light.
  EXPECT_NEAR(noted("acceleration when it sticks", acceleration_on_slope(0.7, {"static={}"})), 0, 1e-4);
}

TEST_P(KnownContact, DiscsTouchOverHertzsWidth) {
  Mesh mesh;
  for (const int side : {-1, 1}) {
    // A Moebius map keeps the circle, and crowds the elements toward where the discs meet.
    add_body(mesh, disc_mesh(1, (side < 0 ? 0.033 : 0.03) * GetParam()), side < 0 ? "left" : "right", [&](Vec2 z) {
      const Vec2 top = z + Vec2{0.5, 0}, bottom = Vec2{1, 0} + 0.5 * z;
      return -side * (1 / dot(bottom, bottom) * Vec2{dot(top, bottom), cross(bottom, top)} - Vec2{1.001, 0});
    });
  }
  // Slowly, since Hertz's theory is for small strains: at four times the speed they reach 10%.
  const Model model = unit_model(mesh, R"(
    initial = [{ on = "left", velocity = [0.005, 0] }, { on = "right", velocity = [-0.005, 0] }]
    time = { end = 6 })");
  Simulation simulation(model, cpu_target());
  double peak = 0, width = 0;
  while (!simulation.is_at_end()) {
    simulation.advance(10);
    double total = 0, second_moment = 0;
    for (const contact::LastForce& last : simulation.save().get().state.contact.forces) {
      const auto height = [&](int corner) { return model.problem.mesh.corner(last.side / 3, corner).y; };
      const double along = (last.place + (last.kind == contact::PairKind::kOverlap ? 0.5 : 0)) / GetParam();
      total += last.force.x;
      second_moment +=
          last.force.x * std::pow(std::lerp(height(last.side % 3), height(next_corner(last.side % 3)), along), 2);
    }
    if (total > peak) width = 2 * std::sqrt(second_moment / (peak = total));  // of an elliptic pressure
  }
  const double hertz = std::sqrt(4 * peak * (1 - 0.25 * 0.25) / std::numbers::pi);
  EXPECT_NEAR(noted("half-width over Hertz's", width / hertz), 1, 0.08);
}

TEST_P(KnownContact, FrictionStaysAtCoulombsOverSeveralFacetsOfSlip) {
  // The damping keeps the sliding steady, and the lower block, on which the force is read, is at rest.
  const Model model = parse_model(std::string(kUnitMaterial) + R"(
    mesh = { generate = "rectangle", size = [20, 2], cells = [20, 2] }
    model = { damping = 0.5 }
    cohesive = [{ where = "abs(y - 1) < 1e-9", strength = 1e-5, fracture_energy = 1e-9, friction = 0.5 }]
    boundary = [{ on = "bottom", fixed = true }, { on = "top", traction = [0, -1e-4], amplitude = [[100, 0], [150, 1]] },
                { on = "top", velocity_x = 1e-3, amplitude = [[0, 0], [20, 1]] }]
    time = { end = 2500 })",
                                  "slide", {fmt::format("mesh.order={}", GetParam())});
  const RunResult run = run_on_cpu(model);
  ASSERT_EQ(run.summary.cracks.fragments, 2);
  for (int quarter = 1; quarter < 5; ++quarter) {
    double drag = 0;
    for (int row = 100 * quarter; row < 100 * quarter + 100; ++row)
      drag -= column_of(run, run.history[row], "bottom.fx") / 100;
    EXPECT_NEAR(noted("friction over the pressure", drag / 0.002), 0.5, 0.01);
  }
  EXPECT_LT(run.summary.overlap.depth, 0.01);
}

TEST_P(KnownContact, AClosedFlawSlidesOnceItsShearPassesFrictionAndGrowsWings) {
  // The cells' diagonals give a flaw at 45 degrees, where the shear equals the pressure.
  const auto run_with = [](double friction) {
    return run_on_cpu(
        parse_model(std::string(kUnitMaterial) + R"(
      mesh = { generate = "rectangle", size = [16, 24], cells = [16, 24] }
      model = { kinematics = "small", damping = 0.13 }
      cohesive = [{ strength = 2e-4, shear_strength = 2e-3, fracture_energy = 1e-8 }]
      notch = [{ from = [6, 10], to = [10, 14], contact = true }]
      probe = [{ name = "above", at = [8.2, 12.201] }, { name = "below", at = [8.201, 12.2] }]
      boundary = [{ on = "bottom", displacement_y = 0 }, { on = "top", traction = [0, -1e-3], amplitude = [[0, 0], [200, 1]] }]
      time = { end = 300 })",
                    "flaw", {fmt::format("mesh.order={}", GetParam()), fmt::format("notch.0.friction={}", friction)}));
  };
  const auto slip = [](const RunResult& run) {
    return norm(run.summary.probes[0].displacement - run.summary.probes[1].displacement);
  };
  const RunResult stuck = run_with(1.05), slipping = run_with(0.95), winged = run_with(0.3);
  EXPECT_EQ(stuck.summary.cracks.inserted, 0);
  // A crack of half-length a slips by 4 a (shear - friction) / E'.
  const double expected = 4 * std::sqrt(8) * 0.05 * 0.5e-3 * (1 - 0.25 * 0.25);
  EXPECT_LT(noted("slip when stuck, over that at 0.95", slip(stuck) / expected), 0.05);
  EXPECT_NEAR(noted("slip over theory", slip(slipping) / expected), 1, 0.2);
  ASSERT_TRUE(winged.summary.cracks.extent);
  EXPECT_LT((*winged.summary.cracks.extent)[2], 9);
  EXPECT_GT((*winged.summary.cracks.extent)[3], 15);
  const Crack& first = std::ranges::min(winged.last_frame.cracks, {}, &Crack::inserted_at);
  const Vec2 middle = 0.5 * (first.ends[0] + first.ends[1]);
  EXPECT_LT(std::min(norm(middle - Vec2{6, 10}), norm(middle - Vec2{10, 14})), 1.0) << "within a cell of a tip";
  expect_balanced(winged.history, 1e-9);
}

INSTANTIATE_TEST_SUITE_P(Orders, KnownContact, testing::Values(1, 2));

}  // namespace
}  // namespace cleave
