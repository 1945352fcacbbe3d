#include <set>

#include "kernels/dynamics/engine/state.hpp"
#include "tests/model/support.hpp"
#include "tests/support/scratch_folder.hpp"
#include "topology/connectivity.hpp"

namespace cleave {
namespace {

const std::string kThin = "[model]\nthickness = 0.5\n";
const std::string kSlit = "[[notch]]\nname = 'slit'\nfrom = [0, 1]\nto = [2, 1]\n";

std::string boundary(const std::string& keys) { return "[[boundary]]\n" + keys + "\n"; }

Vec2 total_force(const Problem& problem) {
  Vec2 total{};
  for (const NodalLoad& load : problem.loads) total += xy_of(load.force);
  return total;
}

std::size_t held_nodes(const Problem& problem) {
  const Labels nodes = label_nodes(problem.facets, problem.order, notched_facets(problem));
  std::set<NodeId> held;
  for (const Support& support : problem.supports) {
    held.insert(nodes.of[nodes_per_element(problem.order) * support.at.element + support.at.node]);
  }
  return held.size();
}

TEST(Boundary, ATractionAddsUpToItsIntegral) {
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    const Vec2 total = total_force(plate(kThin + boundary("on = 'top'\ntraction = ['x', '3 * ny']"), {order}).problem);
    EXPECT_NEAR(total.x, 0.5 * 8, 1e-13);
    EXPECT_NEAR(total.y, 0.5 * 12, 1e-13);
  }
}

TEST(Boundary, APressureIsSampledAtStartEndAndMiddle) {
  const Problem problem = plate(boundary("on = 'bottom'\nwhere = 'x < 1'\npressure = '2 + x'")).problem;
  ASSERT_EQ(problem.pressures.size(), 1);
  EXPECT_THAT(problem.pressures[0].pressure, ElementsAre(2, 3, 2.5, 0, 0, 0));
}

TEST(Boundary, AForceIsNeitherDoubledNorLostWhereElementsMeetOrPart) {
  const Problem on_notch = plate(kThin + kSlit + boundary("at = [1.01, 1]\nforce = [0, 8]")).problem;
  EXPECT_EQ(on_notch.loads.size(), 8);
  for (const NodalLoad& load : on_notch.loads) EXPECT_DOUBLE_EQ(load.force.y, 1);
  const Model on_edge = plate(kThin + boundary("on = 'top'\nforce = [1, 0]"));
  EXPECT_DOUBLE_EQ(total_force(on_edge.problem).x, 9);
  EXPECT_THAT(on_edge.advice.notes, Contains(HasSubstr("each of 9 nodes")));
  EXPECT_THAT(refusal(boundary("at = [1, 1]\nforce = [0, 8]")), HasSubstr("Add thickness to [model]"));
}

TEST(Boundary, NotchFacesAreReachedByNameOnly) {
  EXPECT_EQ(plate(kSlit + boundary("pressure = 1")).problem.pressures.size(), 12);
  EXPECT_EQ(plate(kSlit + boundary("on = 'slit'\npressure = 1")).problem.pressures.size(), 4);
  EXPECT_EQ(plate(kSlit + boundary("on = 'slit'\nwhere = 'ny > 0'\npressure = 1")).problem.pressures.size(), 2);
  EXPECT_THAT(refusal(kSlit + boundary("where = 'y == 1'\npressure = 1")), HasSubstr("the selection is empty"));
}

TEST(Boundary, ANodeSetOfALinearMeshHoldsTheNodesBetweenItsMembers) {
  ScratchFolder folder;
  auto path = folder.write("a.inp",
                           "*Node\n1,0,0\n2,1,0\n3,1,1\n4,0,1\n*Element, type=CPE3\n1,1,2,3\n2,1,3,4\n"
                           "*Nset, nset=BASE\n1,2\n");
  const auto held = [&](const char* change) {
    return held_nodes(
        plate(boundary("on = 'base'\nfixed = true"), {"mesh={}", "mesh.file=" + path.string(), change}).problem);
  };
  EXPECT_EQ(held("mesh.order=1"), 2);
  EXPECT_EQ(held("mesh.order=2"), 3);
  EXPECT_EQ(held("mesh.refine=1"), 5);
  path = folder.write("a.unv",
                      "    -1\n  2411\n1 1 1 1\n0 0 0\n2 1 1 1\n1 0 0\n3 1 1 1\n1 1 0\n    -1\n"
                      "    -1\n  2412\n1 41 1 1 1 3\n1 2 3\n    -1\n"
                      "    -1\n  2467\n1 0 0 0 0 0 0 2\nbase\n7 1 0 0 7 2 0 0\n    -1\n");
  EXPECT_EQ(held("mesh.order=2"), 3);
}

TEST(Supports, MergeByComponentAndMustAgree) {
  const std::string left = boundary("on = 'left'\nvelocity_x = 1");
  const auto with_top = [&](const std::string& keys) { return refusal(left + boundary("on = 'top'\n" + keys)); };
  EXPECT_EQ(with_top("velocity_y = 2"), "accepted");
  EXPECT_EQ(with_top("velocity_x = '1 + x'"), "accepted");
  EXPECT_THAT(
      with_top("velocity_x = 2"),
      StartsWith("plate.toml:16: boundary.1.velocity_x: conflicting supports on the node at (0, 2): \"left\" sets "
                 "velocity_x = 1, and \"top\" sets velocity_x = 2."));
  EXPECT_THAT(with_top("fixed = true"), HasSubstr("boundary.1.fixed: conflicting"));
  EXPECT_THAT(with_top("displacement_x = 1"), HasSubstr("conflicting"));
  EXPECT_THAT(with_top("velocity_x = 1\namplitude = 't'"), HasSubstr("another amplitude"));
  EXPECT_THAT(with_top("fixed = true\nvelocity_y = 1"), HasSubstr("conflicts with fixed"));
  EXPECT_THAT(with_top(""), HasSubstr("no support and no load"));
  EXPECT_EQ(refusal(boundary("on = 'right'\nfixed = true") + boundary("on = 'top'\nvelocity_y = 'sin(pi * x)'")),
            "accepted");
}

TEST(Supports, DoNotConflictAcrossANotchOrAtOtherTimes) {
  const std::string opposed = boundary("on = 'left'\nwhere = 'y > 1'\nvelocity_y = 1") +
                              boundary("on = 'left'\nwhere = 'y < 1'\nvelocity_y = -1");
  EXPECT_THAT(refusal(opposed), HasSubstr("conflicting"));
  EXPECT_EQ(held_nodes(plate(kSlit + opposed).problem), 6);
  EXPECT_EQ(refusal(opposed, {"boundary.0.during=[0, 1e-3]", "boundary.1.during=[1e-3, inf]"}), "accepted");
}

TEST(Supports, WarnWhereTheyOverruleTheInitialDisplacement) {
  const auto warnings = [](const std::string& keys) {
    return plate(kLaw + ("[initial]\ndisplacement = [0, '1e-4 * y']\n" + boundary(keys))).advice.warnings;
  };
  EXPECT_THAT(warnings("on = 'top'\nfixed = true"), ElementsAre(HasSubstr("use velocity_y = 0")));
  EXPECT_THAT(warnings("on = 'top'\ndisplacement_y = 2e-4"), IsEmpty());
  EXPECT_THAT(warnings("on = 'bottom'\nfixed = true"), IsEmpty());
  EXPECT_THAT(warnings("on = 'bottom'\ndisplacement_x = 1e-3"), ElementsAre(HasSubstr("Ramp it up")));
}

TEST(Amplitude, APulseThatTheStepsMissIsWarnedOf) {
  const auto warnings = [](const std::string& keys) {
    return plate(kLaw + boundary("on = 'top'\npressure = 1\n" + keys)).advice.warnings;
  };
  EXPECT_THAT(warnings("amplitude = [[0, 0], [1e-9, 1], [2e-9, 0]]"), ElementsAre(HasSubstr("acts in only 0 steps")));
  EXPECT_THAT(warnings("during = [0, 1e-9]"), ElementsAre(HasSubstr("acts in only 0 steps")));
  EXPECT_THAT(warnings("amplitude = [[0, 0], [1e-9, 1]]"), IsEmpty());
  for (const std::string never : {"0", "[[0, 0], [1, 0], [2, 1]]", "'t > 1'"})
    EXPECT_THAT(warnings("amplitude = " + never), ElementsAre(HasSubstr("does not act before time.end"))) << never;
}

TEST(Obstacle, ACircleThatCouldPassBetweenNodesIsWarnedOf) {
  const std::string ball =
      kLaw + std::string("[[obstacle]]\nshape = 'circle'\ncenter = [2, 3]\nradius = 1\nvelocity = [0, -1]\n");
  EXPECT_THAT(plate(ball).advice.warnings, IsEmpty());
  EXPECT_THAT(plate(ball, {"obstacle.radius=0.1"}).advice.warnings, ElementsAre(HasSubstr("may pass between them")));
}

TEST(Amplitude, ATableInterpolatesAndHoldsItsEnds) {
  const auto amplitude =
      plate(boundary("pressure = 1\namplitude = [[1, 2], [3, 6], [4, 0]]")).problem.boundaries[0].amplitude;
  EXPECT_THAT((std::array{amplitude(0), amplitude(2), amplitude(3), amplitude(3.5), amplitude(9)}),
              ElementsAre(2, 4, 6, 3, 0));
  EXPECT_THAT(refusal(boundary("pressure = 1\namplitude = [[1, 2], [1, 6]]")), HasSubstr("does not come after"));
}

TEST(Amplitude, AFormulaNeedsAValueOnlyWhileItActs) {
  const std::string load = boundary("pressure = 1\namplitude = 'sqrt(0.004 - t)'");
  EXPECT_THAT(refusal(load), HasSubstr("has no value at t = 0.004"));
  const Drive drive = plate(load + "during = [0, 0.004]").problem.boundaries[0];
  EXPECT_EQ(drive.amplitude(0.001), std::sqrt(0.003));
  EXPECT_EQ(drive.amplitude(0.005), 0);
  EXPECT_THAT(refusal(load + "during = [2, 1]"), HasSubstr("does not end after it begins"));
  EXPECT_THAT(refusal(load + "during = 'static'"), HasSubstr("the case has no [static]"));
}

TEST(Names, ComeFromTheGroupUnlessTakenAndAreUnique) {
  const std::string top = boundary("on = 'top'\npressure = 1");
  const std::string probe = "[[probe]]\nat = [1, 1]\nname = 'left'\n";
  EXPECT_THAT(plate(top + top + boundary("on = 'r*'\npressure = 1") + boundary("on = 'left'\npressure = 1") + probe)
                  .boundary_names,
              ElementsAre("top", "boundary_1", "boundary_2", "boundary_3"));
  EXPECT_THAT(refusal(top + "name = 'left'\n" + probe), HasSubstr("already the name of boundary"));
}

TEST(Initial, FieldsKeepTheirOrderAndSelections) {
  const Problem problem =
      plate("[[initial]]\nvelocity = [1, 'x * y']\n[[initial]]\nwhere = 'x > 3'\nvelocity = [2, 0]").problem;
  ASSERT_EQ(problem.initial_velocity.size(), 2);
  EXPECT_EQ(problem.initial_velocity[0].value({2, 3}).y, 6);
  EXPECT_THAT(problem.initial_velocity[0].on_element, IsEmpty());
  EXPECT_EQ(std::ranges::count(problem.initial_velocity[1].on_element, true), 8);
}

TEST(Initial, FieldsOfALargeMeshAreEvaluatedAndRefusedAsOnOneThread) {
  const std::vector<std::string> fine{"mesh.cells=[200,100]"};
  const Problem problem =
      plate("[[initial]]\nvelocity = ['x', 'x * y']\n[[initial]]\nwhere = 'x > 3'\nvelocity = [-1, '-y']", fine)
          .problem;
  const dynamics::State state = dynamics::initial_state(problem);
  ASSERT_GT(state.nodes.count, 150'000);
  for (std::int32_t at = 0; at < std::ssize(state.nodes.of); ++at) {
    const auto [x, y] = problem.mesh.node_position(at / 6, at % 6);
    const Vec2 velocity = state.velocity[state.nodes.of[at]];
    ASSERT_EQ(velocity.x, x > 2.999 ? -1 : x);
    ASSERT_EQ(velocity.y, x > 2.999 ? -y : x * y);
  }
  // It has no value in either end of the numbering.
  EXPECT_THAT(refusal("[[initial]]\nvelocity = [0, 'sqrt(0.9 - abs(y - 1))']", fine),
              HasSubstr("has no value at (0, 0)"));
}

TEST(Obstacle, MustStartOutsideTheBodyAndOutweighItsNodes) {
  const std::string floor = kThin + "[[obstacle]]\nshape = 'wall'\npoint = [0, 0]\nnormal = [0, 5]\n";
  const std::string ball = kThin + "[[obstacle]]\nshape = 'circle'\ncenter = [2, 3]\nradius = 1\n";
  EXPECT_EQ(plate(floor).problem.obstacles[0].normal.y, 1);
  EXPECT_THAT(refusal(floor, {"obstacle.normal=[0,-1]"}), HasSubstr("the body starts inside this obstacle"));
  EXPECT_THAT(refusal(floor, {"initial.displacement=[0,-0.01]"}), HasSubstr("0.01 deep"));
  EXPECT_THAT(refusal(ball, {"obstacle.radius=1.1"}), HasSubstr("node at (2, 2)"));
  EXPECT_THAT(refusal(ball, {"obstacle.center=[0.5,0.2]", "obstacle.radius=0.01"}), HasSubstr("within an element"));
  // The heaviest node has 2 x 16/57 of an element's 125 kg: 70.2 kg.
  EXPECT_THAT(refusal(ball + "mass = 700"), HasSubstr("too light"));
  EXPECT_EQ(plate(ball + "mass = 705").problem.obstacles[0].mass, 705);
  EXPECT_THAT(refusal(ball + "mass = 705", {"model.thickness="}), HasSubstr("Add thickness"));
  EXPECT_THAT(refusal(ball + "mass = 705\namplitude = 't'"), HasSubstr("moves freely"));
  EXPECT_THAT(refusal(floor + "radius = 1"), HasSubstr("no effect on a wall"));
}

TEST(Probe, IsFoundInItsElementOrRefused) {
  for (const Vec2 target : {Vec2{2.3, 0.9}, Vec2{4, 2}, Vec2{0, 0.25}}) {
    const Problem problem =
        plate("[[probe]]\nat = [" + std::to_string(target.x) + "," + std::to_string(target.y) + "]").problem;
    Vec2 position{};
    for (int k = 0; k < 3; ++k)
      position += problem.probes[0].barycentric[k] * problem.mesh.corner(problem.probes[0].element, k);
    EXPECT_LT(norm(position - target), 1e-14);
  }
  EXPECT_THAT(plate("[[probe]]\nat = [4.01, 0.5]").advice.notes, Contains(HasSubstr("just outside")));
  EXPECT_THAT(refusal("[[probe]]\nat = [5, 1]"), HasSubstr("the nearest node is at (4, 1)"));
}

}  // namespace
}  // namespace cleave
