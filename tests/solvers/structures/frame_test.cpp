#include <random>

#include "src/bench/structures.hpp"
#include "src/solvers/structures/solved_line.hpp"
#include "tests/solvers/structures/support.hpp"

namespace cleave::structures {
namespace {

// Of the validation cases' section.
constexpr double kEA = 200e9 * 5e-3, kEIy = 200e9 * 4e-5, kEIz = 200e9 * 1e-5, kGJ = 80e9 * 2e-5;

testing::Matcher<double> is_exactly(double expected) { return is_within(1e-8, expected); }

Six forces_at(const Solved& solved, int line, double s) {
  return SolvedLine(solved.model.structure, solved.equilibrium.displacements, line).forces_at(s);
}

TEST(Cantilever, BendsAboutEachAxisAsTheoryHasIt) {
  for (const char* refine : {"mesh.refine=0", "mesh.refine=4"}) {
    const Solved beam = solve(validation_case("cantilever") + "[[probe]]\nname = 'inner'\nat = [1, 0, 0]", {refine});
    EXPECT_THAT(beam.probe("tip").linear.y, is_exactly(1000 * 27 / (3 * kEIz)));
    EXPECT_THAT(beam.probe("tip").linear.z, is_exactly(-2000 * 81 / (8 * kEIy)));
    EXPECT_THAT(beam.probe("tip").angular.z, is_exactly(1000 * 9 / (2 * kEIz)));
    EXPECT_THAT(beam.probe("tip").angular.y, is_exactly(2000 * 27 / (6 * kEIy)));
    EXPECT_THAT(beam.probe("inner").linear.z, is_exactly(-2000 * (6 * 9 - 4 * 3 + 1) / (24 * kEIy)));
    EXPECT_THAT(beam.probe("inner").angular.y, is_exactly(2000 * (27 - 8) / (6 * kEIy)));
    EXPECT_THAT(beam.boundary("root").angular.y, is_exactly(-9000));
    const Six root = forces_at(beam, 0, 0);
    EXPECT_THAT((std::array{root[1], root[2], root[4], root[5]}),
                testing::ElementsAre(is_exactly(1000), is_exactly(-6000), is_exactly(9000), is_exactly(3000)));
  }
}

TEST(Cantilever, TakesMomentsAndALoadAlongIt) {
  const Solved beam = solve(validation_case("cantilever") + "[[probe]]\nname = 'inner'\nat = [1, 0, 0]",
                            {"member.line_load=[500,0,0]", "boundary.1.force=", "boundary.1.moment=[70,80,90]"});
  EXPECT_THAT(beam.probe("tip").angular.x, is_exactly(70 * 3 / kGJ));
  EXPECT_THAT(beam.probe("tip").linear.z, is_exactly(-80 * 9 / (2 * kEIy)));
  EXPECT_THAT(beam.probe("tip").linear.y, is_exactly(90 * 9 / (2 * kEIz)));
  EXPECT_THAT(beam.probe("inner").linear.x, is_exactly(500 * 2.5 / kEA));
  EXPECT_THAT(beam.tension(0), is_exactly(1500));
}

TEST(Cantilever, BendsSidewaysIfItsSectionIsTilted) {
  const Solved beam = solve(validation_case("cantilever"), {"member.line_load=", "member.orientation=[5,1,1]"});
  EXPECT_THAT(beam.probe("tip").linear.y, is_exactly(4500 * (1 / kEIz + 1 / kEIy)));
  EXPECT_THAT(beam.probe("tip").linear.z, is_exactly(4500 * (1 / kEIz - 1 / kEIy)));
}

TEST(Cantilever, OfManyShortMembersIsNoMechanism) {
  const StructureModel model =
      read_structure(parse_case_source(validation_case("cantilever"), "case", {"mesh.refine=9"}));
  const Results results = derive_results(model, find_equilibrium(model, cpu_target()));
  // Round-off grows with the fourth power of the 512 members.
  EXPECT_THAT(results.probes[0].linear.y, is_within(1e-4, 1000 * 27 / (3 * kEIz)));
}

TEST(Column, KeepsItsAxesIfItLeansByRoundOff) { EXPECT_NEAR(member_axes({0, 3e-5, 3}, {}).unit[1].y, 1, 1e-9); }

TEST(Beam, OnTwoPinsHasItsLargestMomentBetweenThem) {
  const Solved beam =
      solve(validation_case("cantilever"),
            {"member.line_load=[0,'-600 * x',0]", "member.torsion=", "boundary.0.fixed=", "boundary.0.pinned=true",
             "boundary.1.force=", "boundary.1.pinned=true", "probe.at=[1.5,0,0]"});
  EXPECT_THAT(beam.probe("tip").linear.y, is_exactly(-5.0 * 1800 * 81 / (768 * kEIz)));
  EXPECT_THAT(beam.boundary("root").linear.y, is_exactly(900));
  EXPECT_THAT(beam.line_peaks[0].angular.z, is_within(1e-4, 1800 * 9 / (9 * std::numbers::sqrt3)));
}

TEST(Beam, ResistsASupportThatSettlesOrTurns) {
  const Solved beam = solve(
      validation_case("cantilever"),
      {"member.line_load=", "boundary.1.force=", "boundary.1.displacement_y=0.01", "boundary.1.rotation_z=0.002"});
  EXPECT_THAT(beam.boundary("root").linear.y, is_exactly(kEIz * (-12 * 0.01 / 27 + 6 * 0.002 / 9)));
  EXPECT_THAT(beam.boundary("root").angular.z, is_exactly(kEIz * (-6 * 0.01 / 9 + 2 * 0.002 / 3)));
}

TEST(PortalFrame, SwaysAsTheoryHasIt) {
  // Half the frame, with a roller at midspan whose force is the one unknown.
  constexpr double kColumn = 200e9 * 4e-5, kBeam = 200e9 * 9e-5;
  constexpr double kShear = 5000 * 3 * 16 / (2 * kColumn) / (27 / (3 * kBeam) + 9 * 4 / kColumn + 4 / kEA);
  for (const char* solver : {"static.solver=auto", "static.solver=gauss", "static.solver=cg"}) {
    const Solved frame = solve(validation_case("portal_frame"), {solver});
    EXPECT_EQ(frame.model.unknowns(), 6);
    EXPECT_THAT(frame.probe("knee").linear.x, is_exactly(5000 * 64 / (3 * kColumn) - kShear * 3 * 16 / (2 * kColumn)));
    EXPECT_THAT(frame.boundary("right").linear.y, is_exactly(kShear));
    EXPECT_THAT(frame.boundary("left").angular.z, is_exactly(5000 * 4 - kShear * 3));
  }
}

TEST(LFrame, TurnsWithItsSupportWithoutAWarning) {
  const Solved frame = solve(validation_case("l_frame"),
                             {"boundary.0.fixed=", "boundary.0.pinned=true", "boundary.0.rotation_x=0.01",
                              "boundary.0.rotation_y=0", "boundary.0.rotation_z=0", "boundary.1.force=[0,0,0]"});
  EXPECT_THAT(frame.probe("tip").linear.z, is_exactly(0.02));
  EXPECT_THAT(frame.warnings, IsEmpty());
}

TEST(LFrame, ShedsAPrestressWithoutAWarning) {
  const Solved frame = solve(validation_case("l_frame"), {"member.prestress=2e6", "boundary.1.force=[0,0,0]"});
  EXPECT_THAT(frame.probe("tip").linear.y, is_exactly(-2e-5));
  EXPECT_THAT(frame.warnings, IsEmpty());
}

TEST(LFrame, TwistsItsFirstLeg) {
  const Solved frame = solve(validation_case("l_frame"));
  EXPECT_THAT(frame.probe("tip").linear.z, is_exactly(-1000 * ((27 + 8) / (3 * kEIy) + 4 * 3 / kGJ)));
  EXPECT_THAT(frame.line_peaks[0].angular.x, is_exactly(-2000));
  EXPECT_THAT(frame.boundary("root").angular.x, is_exactly(2000));
}

TEST(ThreeNodeBar, IsExactAtItsNodesUnderALinearLoad) {
  const auto exact = [](double x) { return 3000 * (12 * x - x * x * x) / (6 * 2e7); };
  for (const Overrides& variant :
       std::vector<Overrides>{{},
                              {"static.solver=cholesky", "mesh.lines=[[1,3,2]]"},
                              {"mesh.nodes=[[0,0],[2,0]]", "mesh.lines=[[1,2]]", "mesh.order=2"}}) {
    const Solved bar = solve(validation_case("three_node_bar"), variant);
    EXPECT_EQ(bar.model.member_count(), 1);
    EXPECT_THAT(bar.probe("middle").linear.x, is_exactly(exact(1)));
    EXPECT_THAT(bar.probe("tip").linear.x, is_exactly(exact(2)));
    EXPECT_THAT(forces_at(bar, 0, 0.75).linear.x, is_exactly(1500 * (4 - 2.25)));
  }
}

TEST(ThreeNodeBar, ServesInATruss) {
  const std::string truss = R"(
    mesh = { nodes = [[0, 0], [8, 0], [4, 3]], lines = [[1, 3], [3, 2]], order = 2 }
    member = { kind = "truss", young = 1e9, area = 1, density = 1 }
    model = { gravity = [0, -10], kinematics = "small" }
    boundary = [{ where = "y == 0", pinned = true }, { at = [4, 3], force = [300, -1000] }]
    probe = { name = "apex", at = [4, 3] }
    [static])";
  const Solved quadratic = solve(truss);
  const Solved linear = solve(truss, {"mesh.order=1"});
  EXPECT_EQ(quadratic.model.used_nodes(), 5);
  for (const int axis : {0, 1}) EXPECT_THAT(quadratic.probe("apex")[axis], is_exactly(linear.probe("apex")[axis]));
  EXPECT_THAT(quadratic.tension(1), is_exactly(linear.tension(1)));
}

TEST(CrossBracing, CarriesTheWindOnOneCableWhenWeightSlackensBoth) {
  const Solved bay = solve(R"(
    mesh = { nodes = [[0, 0], [4, 0], [4, 3], [0, 3]], lines = [[1, 4], [2, 3], [4, 3], [1, 3], [2, 4]] }
    member = [{ kind = "truss", young = 1e9, area = 1 }, { where = "x == 2 and y < 2", kind = "cable", young = 1e9, area = 1 }]
    boundary = [{ where = "y == 0", pinned = true }, { where = "y == 3", force = [40, -1e4] }]
    static.solver = "cholesky")");
  EXPECT_THAT(bay.tension(3), is_exactly(100));
  EXPECT_EQ(bay.tension(4), 0);
  EXPECT_EQ(bay.slack_cables, 1);
}

TEST(RandomFrames, BalanceTheirMomentsAndTurnWithTheirAxes) {
  std::mt19937 random(5);
  const auto draw = [&] { return Vec3{random() / 1e9 - 2, random() / 1e9 - 2, random() / 1e9 - 2}; };
  for (int trial = 0; trial < 20; ++trial) {
    const std::array vectors{draw(), draw(), draw(), draw(), draw(), draw(), draw(), draw(), draw()};
    const auto solve_in = [&](const Axes& axes) {
      const auto v = [&](int k) {
        const Vec3 turned = axes.to_global(vectors[k]);
        return fmt::format("[{}, {}, {}]", turned.x, turned.y, turned.z);
      };
      return solve(fmt::format(R"(
        mesh = {{ nodes = [{0}, {1}, {2}, {3}, {4}], lines = [[1, 2], [3, 2], [3, 4], [4, 5], [2, 5]] }}
        member = {{ kind = "beam", young = 1e6, poisson = 0.3, area = 1, inertia = [0.2, 0.05], torsion = 0.1, orientation = {5} }}
        boundary = [{{ at = {0}, fixed = true }}, {{ at = {3}, pinned = true }}, {{ at = {2}, force = {6}, moment = {7} }},
                    {{ line_load = {8} }}]
        [static])",
                               v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7), v(8)));
    };
    const Axes axes = member_axes(draw(), draw());
    const Solved plain = solve_in(member_axes({1, 0, 0}, {}));
    const Solved turned = solve_in(axes);
    Six sum;
    for (std::size_t k = 0; k < turned.boundaries.size(); ++k)
      sum += about({}, turned.model.boundaries[k].center, turned.boundaries[k]);
    EXPECT_LT(norm(sum.angular), 1e-8);
    const Vec3 moved = plain.equilibrium.displacements[4].linear;
    EXPECT_LT(norm(axes.to_global(moved) - turned.equilibrium.displacements[4].linear), 1e-8 * norm(moved));
    for (int k = 0; k < 6; ++k) EXPECT_NEAR(forces_at(plain, 3, 0.3)[k], forces_at(turned, 3, 0.3)[k], 1e-8);
  }
}

/// The count of free unknowns, and the half-band among them with the diagonal.
std::pair<int, int> size_of(const algebra::HostSystem& system) {
  int band = 0;
  for (std::int32_t row = 0; row < system.pattern.count(); ++row)
    band = std::max(band, system.pattern[row].back() - row + 1);
  return {std::ranges::count(system.held, 0), band};
}

TEST(BenchmarkFrames, HaveThePublishedSizes) {
  EXPECT_EQ(size_of(bench::plane_frame_system(50, 50)), std::pair(7650, 156));
  EXPECT_EQ(size_of(bench::space_frame_system(20, 2)), std::pair(5292, 2652));
}

TEST(CudaFrames, AgreeWithTheCpuAndNameAMechanism) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const Target gpu = cuda_target(Schedule::kTiled);
  for (const char* name : {"plane_frame", "space_frame"}) {
    const double expected = solve(shipped_case(name)).largest_displacement();
    for (const char* solver : {"static.solver=auto", "static.solver=gauss"})
      EXPECT_THAT(solve(shipped_case(name), {solver}, gpu).largest_displacement(), is_exactly(expected));
  }
  EXPECT_THROW(solve(validation_case("l_frame"), {"boundary.0.fixed=", "boundary.0.pinned=true"}, gpu), InputError);
}

}  // namespace
}  // namespace cleave::structures
