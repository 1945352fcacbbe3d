#include <numbers>

#include "src/bench/structures.hpp"
#include "tests/solvers/structures/support.hpp"

namespace cleave::structures {
namespace {

constexpr double kCableRigidity = 160e9 * 1e-4;

/// Of two straight halves, each 10 long, under 5000.
double exact_sag(double pretension) {
  return root_between(0, 10, [&](double sag) {
    const double length = std::hypot(10, sag);
    return 2 * (pretension + kCableRigidity * (length / 10 - 1)) * sag / length - 5000;
  });
}

TEST(Cable, SagsUnderAPointLoadAsTheoryHasIt) {
  const Solved cable = solve(validation_case("loaded_cable"));
  EXPECT_THAT(cable.probe("middle").linear.z, is_within(1e-8, -exact_sag(1e4)));
  EXPECT_THAT(cable.tension(0), is_within(1e-8, 2500 * std::hypot(10, exact_sag(1e4)) / exact_sag(1e4)));
  EXPECT_THAT(cable.boundary("ends").linear.z, is_within(1e-8, 5000));
  EXPECT_THAT(cable.warnings, IsEmpty());
}

TEST(Cable, NeedsNoPrestressToCarryALoad) {
  for (const char* kind : {"member.kind=cable", "member.kind=truss"}) {
    const Solved cable = solve(validation_case("loaded_cable"), {kind, "member.prestress=0", "mesh.refine=0"});
    EXPECT_THAT(cable.probe("middle").linear.z, is_within(1e-8, -exact_sag(0))) << kind;
  }
}

TEST(Cable, FeelsALoadFarBelowItsPrestress) {
  const Solved cable = solve(validation_case("loaded_cable"), {"boundary.1.force=[0,0,-1e-3]"});
  EXPECT_THAT(cable.probe("middle").linear.z, is_within(1e-6, -1e-3 * 10 / (2 * 1e4)));
}

TEST(Cable, HangsAsACatenary) {
  constexpr double kWeight = 8;  // per length
  const double pull = root_between(10, 1e4, [&](double h) {
    return h * 100 / kCableRigidity + 2 * h / kWeight * std::asinh(kWeight * 50 / h) - 80;
  });
  const double sag = kWeight * 1e4 / (8 * kCableRigidity) + (std::hypot(pull, kWeight * 50) - pull) / kWeight;
  const Solved cable = solve(validation_case("catenary"));
  EXPECT_THAT(30 - cable.probe("middle").linear.z, is_within(1e-3, sag));
  EXPECT_THAT(cable.boundary("right").linear.x, is_within(1e-3, pull));
  EXPECT_THAT(cable.boundary("right").linear.z, is_within(1e-7, 400));
}

TEST(Cable, GoesSlackWhereATrussIsCompressed) {
  const Overrides pushed{"mesh.refine=0", "boundary.1.force=[5e4,0,0]"};
  const Solved cables = solve(validation_case("loaded_cable"), pushed);
  EXPECT_THAT(cables.tension(0), is_within(1e-9, 5e4));
  EXPECT_EQ(cables.tension(1), 0);
  EXPECT_THAT(cables.warnings, Contains(HasSubstr("1 of 2 cables is slack: member 2.")));
  const Solved bars = solve(validation_case("loaded_cable"), {pushed[0], pushed[1], "member.kind=truss"});
  EXPECT_THAT(bars.tension(1), is_within(1e-9, 1e4 - 2.5e4));
  EXPECT_EQ(bars.slack_cables, 0);
}

TEST(Cable, CarriesAllItsWeightAtItsTop) {
  const Solved cable =
      solve(validation_case("catenary"), {"mesh.nodes=[[0,0,0],[0,0,-100]]", "mesh.lines=[[1,2]]", "mesh.refine=0",
                                          "boundary.1.at=[0,0,0]", "probe.at=[0,0,0]"});
  EXPECT_THAT(cable.tension(0), is_within(1e-8, 800));
}

TEST(Cable, OfFixedForceIsRefusedIfItsNodesSlideTogether) {
  EXPECT_THAT(refusal<RunError>(validation_case("loaded_cable"), {"member.young=", "member.line_load=[0,0,-100]"}),
              HasSubstr("a cable shrank to nothing"));
}

TEST(Cable, FollowsASupportThatMoves) {
  const Solved cable = solve(validation_case("loaded_cable"),
                             {"boundary.1.force=", "boundary.1.displacement_z=-1", "boundary.1.name=jack"});
  const double length = std::hypot(10, 1);
  EXPECT_THAT(cable.boundary("jack").linear.z,
              is_within(1e-8, -2 * (1e4 + kCableRigidity * (length / 10 - 1)) / length));
}

/// Six legs, so that the apex has more bars than one record holds.
constexpr const char* kPyramid = R"(
[mesh]
nodes = [[0, 0, 4], [3, 0, 0], [-3, 0, 0], [0, 3, 0], [0, -3, 0], [1.8, 2.4, 0], [-1.8, -2.4, 0]]
lines = [[1, 2], [3, 1], [1, 4], [5, 1], [1, 6], [1, 7]]
[[member]]
kind = "truss"
young = 1e6
area = 1
[[boundary]]
where = "z == 0"
pinned = true
[[boundary]]
at = [0, 0, 4]
force = [0, 0, -3e5]
[static]
)";

TEST(Truss, SoftensAsItFlattens) {
  const double height =
      root_between(3, 4, [](double h) { return 6e6 * (1 - std::hypot(3, h) / 5) * h / std::hypot(3, h) - 3e5; });
  EXPECT_THAT(solve(kPyramid).equilibrium.displacements[0].linear.z, is_within(1e-8, height - 4));
}

TEST(Truss, HasOneLinearAnswerFromEverySolver) {
  for (const std::string_view solver : {"auto", "cg", "bicgstab", "cholesky", "gauss", "relaxation"}) {
    const Solved truss = solve(kPyramid, {"model.kinematics=small", "static.solver=" + std::string(solver)});
    EXPECT_THAT(truss.equilibrium.displacements[0].linear.z, is_within(1e-8, -3e5 * 5 / (6e6 * 0.64))) << solver;
    EXPECT_THAT(truss.tension(5), is_within(1e-8, -3e5 / (6 * 0.8))) << solver;
  }
}

TEST(Film, BetweenTwoRingsIsACatenoid) {
  const double neck = root_between(0.6, 1, [](double a) { return a * std::cosh(0.5 / a) - 1; });
  const Solved film = solve(validation_case("catenoid"));
  EXPECT_THAT(1 + film.probe("neck").linear.x, is_within(0.01, neck));
  EXPECT_THAT(film.boundary("top").linear.z, is_within(0.01, 2 * std::numbers::pi * neck * 0.05));
  EXPECT_LT(film.equilibrium.film_error, 0.01);
}

TEST(Film, CannotSpanRingsTooFarApart) {
  // No catenoid is longer than 1.326 radii.
  for (const char* length : {"mesh.length=1.34", "mesh.length=2"}) {
    EXPECT_THAT(refusal<RunError>(validation_case("catenoid"), {length, "mesh.cells=[32,12]"}),
                HasSubstr("There may be no surface of even stress"));
  }
}

TEST(Film, UnderPressureIsPartOfASphere) {
  // A sphere through both rings, of radius 2 x tension / pressure.
  const double radius = std::hypot(1, 0.5);
  const Solved film = solve(validation_case("catenoid") + fmt::format("[[boundary]]\npressure = {}", -0.1 / radius));
  EXPECT_THAT(1 + film.probe("neck").linear.x, is_within(0.01, radius));
}

TEST(Film, BendsItsEdgeCablesToTheirForceOverItsTension) {
  const Solved sail = solve(shipped_case("hypar_membrane"),
                            {"mesh.height=1", "mesh.cells=[8,8]", "boundary.1.where=", "probe.at=[4,0,1]"});
  EXPECT_THAT(sail.probe("mid_edge").linear.y, is_within(0.01, 12 - std::sqrt(12 * 12 - 4 * 4)));
}

constexpr const char* kSheet = R"(
mesh = { generate = "net", size = [2, 1], cells = [3, 2] }
member = { kind = "membrane", young = 1e6, poisson = 0.3, thickness = 0.01, prestress = 1e3 }
boundary = [{ on = "edge", displacement_x = "0.02 * x", displacement_y = "0.01 * y" }]
[static]
)";

std::array<double, 2> stresses_in(const Solved& sheet, int triangle) {
  return principal_stresses(patch_state(sheet.equilibrium.patches[triangle], sheet.equilibrium.displacements));
}

TEST(Membrane, StretchedEvenlyHasTheStressOfItsLaw) {
  const Solved sheet = solve(kSheet);
  const double along = (1.02 * 1.02 - 1) / 2;
  const double across = (1.01 * 1.01 - 1) / 2;
  for (int k = 0; k < 12; ++k) {
    EXPECT_THAT(stresses_in(sheet, k)[0], is_within(1e-7, (1e3 + 1e6 / 0.91 * (along + 0.3 * across)) * 1.02 / 1.01));
    EXPECT_THAT(stresses_in(sheet, k)[1], is_within(1e-7, (1e3 + 1e6 / 0.91 * (across + 0.3 * along)) * 1.01 / 1.02));
  }
}

TEST(Membrane, KeepsItsPrestressWhenTurned) {
  const Solved sheet = solve(kSheet, {"boundary.displacement_x=-0.4 * x - 0.48 * y",
                                      "boundary.displacement_y=0.8 * x - 0.64 * y", "boundary.displacement_z=0.8 * y"});
  for (int k = 0; k < 12; ++k) EXPECT_THAT(stresses_in(sheet, k), testing::Each(is_within(1e-6, 1e3)));
}

TEST(Membrane, WrinklesInPlaceOfTakingCompression) {
  const Solved sheet = solve(kSheet, {"member.prestress=0", "boundary.displacement_y=-0.05 * y", "boundary.on="});
  EXPECT_EQ(sheet.wrinkled_triangles, 12);
  EXPECT_THAT(stresses_in(sheet, 5)[0], is_within(1e-9, 1e6 * (1.02 * 1.02 - 1) / 2 * 1.02 / 0.95));
  EXPECT_NEAR(stresses_in(sheet, 5)[1], 0, 1e-6);
  EXPECT_THAT(sheet.warnings, Contains(HasSubstr("wrinkled or slack in 12 of 12 triangles")));
}

TEST(Membrane, DeflectsUnderALightLoadAsPoissonsEquationHasIt) {
  const Solved sheet = solve(R"(
    mesh = { generate = "net", size = [1, 1], cells = [16, 16] }
    member = { kind = "membrane", young = 1e5, poisson = 0.3, thickness = 0.01, prestress = 1e4, density = 1 }
    model.gravity = [0, 0, -10]
    boundary = [{ on = "edge", pinned = true }, { name = "air", pressure = 0.3 }, { traction = [0, 0, -0.6] }]
    probe = { name = "center", at = [0.5, 0.5, 0] }
    [static])");
  EXPECT_THAT(sheet.probe("center").linear.z, is_within(0.01, -0.07367 / 100));
  EXPECT_THAT(sheet.boundary("air").linear.z, is_within(1e-9, -0.3));
  EXPECT_THAT(sheet.boundary("edge").linear.z, is_within(1e-8, 1));
}

void expect_same_bits(const std::vector<Target>& targets, const std::string& net_cells, const std::string& sail_cells) {
  const std::vector<std::pair<std::string, Overrides>> cases{
      {shipped_case("cable_net"), {"mesh.cells=" + net_cells, "static.tolerance=1e-8"}},
      {shipped_case("hypar_membrane"), {"mesh.cells=" + sail_cells}},
      {shipped_case("hypar_membrane"),
       {"mesh.cells=[4,4]", "member.0.young=1e8", "member.0.poisson=0.3", "member.1.young=1e10"}},
      {kPyramid, {}}};
  for (const auto& [text, overrides] : cases) {
    const Solved reference = solve(text, overrides);
    EXPECT_GT(reference.equilibrium.iterations, 0);
    for (const Target& target : targets) {
      const Solved other = solve(text, overrides, target);
      EXPECT_EQ(other.state_hash, reference.state_hash) << label(target);
      EXPECT_EQ(other.equilibrium.iterations, reference.equilibrium.iterations) << label(target);
    }
  }
}

TEST(Relaxing, GivesTheSameBitsInAnyOrderAndOnAnyThreads) {
  expect_same_bits({checking_target(Schedule::kTiled, 7)}, "[10,12]", "[4,4]");
  expect_same_bits({cpu_target(Schedule::kTiled, 2)}, "[40,36]", "[4,4]");  // a net that is worth two threads
}

TEST(BenchmarkNet, HasThePublishedSize) {
  const bench::NetBenchmark net = bench::benchmark_net(100, cpu_target(Schedule::kTiled, 2));
  EXPECT_EQ(net.cables, 19'404);
  EXPECT_EQ(net.on_target.early_hash, net.on_one_core.early_hash);
}

TEST(CudaRelaxing, GivesTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_same_bits({cuda_target(Schedule::kTiled)}, "[40,36]", "[16,16]");
}

}  // namespace
}  // namespace cleave::structures
