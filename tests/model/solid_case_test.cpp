#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "kernels/dynamics/geometry.hpp"
#include "src/model/model.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave::solids {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Model cube_with(std::vector<std::string> overrides) {
  overrides.insert(overrides.begin(), {"mesh.cells=[4, 4, 4]", "mesh.jitter=0"});
  return load_model("expanding_cube", overrides);
}

TEST(SolidCase, RefusesByNameWhatItCannotDo) {
  const std::vector<std::pair<std::vector<std::string>, const char*>> refusals{
      {{"model.plane=stress"}, "model.plane: it belongs to a plane body"},
      {{"model.thickness=1"}, "model.thickness: it belongs to a plane body"},
      {{"model.cohesive_step=conserving"}, "a solid cannot take the conserving step"},
      {{"model.gravity=[0, -9.8]"}, "is not a list of three values. On a solid, write it as [x, y, z]"},
      {{"mesh.cells=[4, 4]"}, "mesh.cells: [4, 4] is not a list of three values"},
      {{"mesh.cells=[1000, 1000, 1000]"}, "6000000000 tetrahedra, over the limit of 120000000"},
      {{"mesh.refine=1"}, "a solid cannot be refined"},
      {{"mesh.radius=1"}, "mesh.radius: this key has no effect on a generated box"},
      {{"material.law=von_mises", "material.yield_stress=1e8"}, "cannot use four-node tetrahedra"},
      {{"initial.stress=[1, 2, 3]"}, "is not a list of six values"},
      {{"notch=[{ from = [0, 0, 0], to = [1e-3, 0, 0] }]"}, "a line cannot notch a solid"},
      {{"boundary=[{ on = 'top', pressure = 1, enters_cracks = true }]"},
       "a pressure cannot enter the cracks of a solid"},
      {{"boundary=[{ on = 'top', fixed = true, velocity_y = 1 }]"},
       "Replace fixed with displacement_x = 0 and displacement_z = 0"},
      {{"boundary=[{ on = 'top', velocity_z = 1 }, { on = 'front', velocity_z = 2 }]"},
       "conflicting supports on the node at ("},
      {{"boundary=[{ where = 'z > 1', fixed = true }]"}, "and z = 0 to 0.0011"},
      {{"obstacle=[{ shape = 'circle' }]"}, "sphere"},
      {{"obstacle=[{ shape = 'sphere', center = [3e-4, 1e-4, 2e-4], radius = 1e-6 }]"},
       "the sphere lies within an element"},
      {{"obstacle=[{ shape = 'cylinder', center = [3e-4, 1e-4, -1], axis = [0, 0, 1], radius = 1e-6 }]"},
       "its axis passes through the body"},
      {{"static={}", "boundary=[{ on = 'top', pressure = 1e6 }]"}, "with a force of (0, -1.21, 0)"},
      {{"static={}", "model.kinematics=finite", "model.gravity=[0, 0, 1]"}, "there is no equilibrium"},
      {{"static={}", "boundary=[{ at = [0, 0, 0], fixed = true }, { on = 'front', traction = [1e6, 0, 0] }]"},
       "free to slide or turn"},
      {{"static={}", "boundary=[{ on = 'top', traction = [1e6, 0, 0] }, { on = 'bottom', traction = [-1e6, 0, 0] }]"},
       "a force of (0, 0, 0) and a moment of (0, 0, -0.001331)"},
      {{"probe=[{ at = [0, 0, 1] }]"}, "(0, 0, 1) is outside the body"},
      {{"static={ solver = 'cholesky' }"}, "the cholesky solver cannot take a solid"},
      {{"time.step=1e-7"}, "is above the stable step"}};
  for (const auto& refusal : refusals)
    EXPECT_THAT([&] { cube_with(refusal.first); }, ThrowsMessage<InputError>(HasSubstr(refusal.second)));
  EXPECT_THAT([] { load_model("spall", {"boundary.0.velocity_z=1"}); },
              ThrowsMessage<InputError>(HasSubstr("the mesh is plane, and has no z")));
}

TEST(SolidCase, WarnsOfACoarseMeshAndOfALattice) {
  const Model model = cube_with({});
  EXPECT_THAT(model.advice.warnings, Contains(HasSubstr("For 3 or more elements, set mesh.cells = [")));
  EXPECT_THAT(model.advice.warnings, Contains(HasSubstr("the mesh is a lattice")));
  EXPECT_THAT(cube_with({"initial.stress=[4e8, 0, 0, 0, 0, 0]"}).advice.warnings,
              Contains(HasSubstr("already exceeds the strength")));
}

TEST(SolidCase, SaysWhatAStaticStageLeavesLooseOrUnloaded) {
  EXPECT_THAT(cube_with({"static={}"}).advice.warnings, Contains(HasSubstr("nothing loads the body at t = 0")));
  EXPECT_THAT(cube_with({"static={}", "initial.stress=[0, 1e6, 0, 0, 0, 0]"}).advice.warnings,
              Each(Not(HasSubstr("nothing loads"))));
  const Model model =
      cube_with({"static={}", "boundary=[{ on = 'bottom', displacement_y = 0 }, { on = 'top', pressure = 1e6 }]"});
  EXPECT_THAT(model.advice.notes, Contains(HasSubstr("is free to slide or turn in 3 of the 6 ways")));
  EXPECT_THAT(model.advice.warnings, Each(Not(HasSubstr("nothing loads"))));
}

TEST(SolidCase, AdvisesByTheThirdAxisOfAnOrthotropicMaterial) {
  const auto advice_with = [](const std::string& young) {
    return cube_with({"material=[{ density = 1, orthotropic = { young = " + young +
                          ", poisson = [0, 0, 0], shear = [1e9, 1e9, 1e9] } }]",
                      "time.step=auto"})
        .advice;
  };
  EXPECT_NEAR(advice_with("[4e9, 4e9, 1e10]").wave_speeds.at(0).pressure, 1e5, 1e-6);
  EXPECT_EQ(advice_with("[1e10, 1e10, 4e9]").cohesive_zone_elements,
            advice_with("[4e9, 1e10, 1e10]").cohesive_zone_elements);
}

class IrregularSolid : public testing::Test {
 protected:
  IrregularSolid() {
    std::ofstream(folder_ / "halves.geo") << R"(SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 0.5, 1, 1};
Box(2) = {0.5, 0, 0, 0.5, 1, 1};
BooleanFragments{ Volume{1, 2}; Delete; }{}
Physical Volume("a") = {1};
Physical Volume("b") = {2};
Physical Curve("edges") = Curve{:};
)";
  }

  [[nodiscard]] Model with(std::vector<std::string> overrides, const std::string& size = "0.2") const {
    overrides.insert(overrides.begin(), {"mesh={ geometry = '" + (folder_ / "halves.geo").string() +
                                             "', order = 1, element_size = " + size + " }",
                                         "time={ end = 1e-4 }"});
    return load_model("expanding_cube", overrides);
  }

 private:
  ScratchFolder folder_;
};

TEST_F(IrregularSolid, WarnsOfAPlaneThatItsFacesDoNotFollow) {
  EXPECT_THAT(with({"notch=[{ where = 'abs(y - 0.5) < 0.02' }]"}).advice.warnings,
              Contains(HasSubstr("are scattered")));
  EXPECT_THAT([&] { std::ignore = with({"notch=[{ where = 'abs(y - 0.4321) < 1e-9' }]"}); },
              ThrowsMessage<InputError>(HasSubstr("only if its geometry has that surface embedded")));
  for (const std::string where : {"abs(x - 0.5) < 1e-9", "y < 0.4"})
    EXPECT_THAT(with({"cohesive.where=" + where}).advice.warnings, Each(Not(HasSubstr("are scattered"))));
}

TEST_F(IrregularSolid, TheElementSizeThatItAdvisesResolvesTheCohesiveZone) {
  const std::vector<std::string> law{"cohesive.fracture_energy=8e5"};
  const std::string advice = with(law, "40").advice.warnings.at(0), key = "mesh.element_size = ";
  ASSERT_THAT(advice, HasSubstr(key));
  const double size = std::stod(advice.substr(advice.find(key) + key.size()));
  const double zone = with(law, std::to_string(size)).advice.cohesive_zone_elements;
  EXPECT_GE(zone, 3);
  EXPECT_LT(zone, 5);
}

TEST_F(IrregularSolid, RefusesATractionOnLines) {
  EXPECT_THAT([&] { std::ignore = with({"boundary=[{ on = 'edges', traction = [0, 0, 1] }]"}, "2"); },
              ThrowsMessage<InputError>(HasSubstr("traction")));
}

TEST_F(IrregularSolid, JitterKeepsTheBorderOfTwoGroupsOfOneMaterial) {
  const Problem before = with({}).problem, after = with({"mesh.jitter=0.3"}).problem;
  EXPECT_NE(after.solid.points, before.solid.points);
  for (std::size_t point = 0; point < before.solid.points.size(); ++point) {
    if (before.solid.points[point].x != 0.5) continue;
    EXPECT_EQ(after.solid.points[point], before.solid.points[point]);
  }
}

TEST(SolidCase, ItsResolvedCaseIsTheSameCase) {
  const Model model = cube_with({"notch=[{ name = 'slit', where = 'abs(y - 0.55e-3) < 1e-9 and x < 0.55e-3' }]",
                                 "boundary=[{ on = 'slit', pressure = 1e6 }]"});
  EXPECT_EQ(model.problem.pressures.size(), 2 * 2 * 4 * 2);
  EXPECT_EQ(model.advice.nodes, 125 + 2 * 5);
  EXPECT_EQ(parse_model(model.resolved_case, "again").settings, model.settings);
}

TEST(SolidCase, ANodeSetOfATenNodeFileHasExactlyItsNodes) {
  const ScratchFolder folder;
  std::ofstream(folder / "one.inp") << "*NODE\n1,0,0,0\n2,2,0,0\n3,0,2,0\n4,0,0,2\n5,1,0,0\n6,1,1,0\n7,0,1,0\n8,0,0,1\n"
                                       "9,1,0,1\n10,0,1,1\n*ELEMENT, TYPE=C3D10\n1,1,2,3,4,5,6,7,8,9,10\n"
                                       "*NSET, NSET=corners\n1,2\n*NSET, NSET=middle\n9\n*NSET, NSET=both\n1,5,10\n";
  using Places = std::set<std::array<double, 3>>;
  for (const auto& [set, expected] : {std::pair{"corners", Places{{0, 0, 0}, {2, 0, 0}}},
                                      {"middle", Places{{1, 0, 1}}},
                                      {"both", Places{{0, 0, 0}, {1, 0, 0}, {0, 1, 1}}}}) {
    const Model model =
        cube_with({"mesh={ file = '" + (folder / "one.inp").string() + "' }", "time={ end = 1e-3 }", "cohesive=[]",
                   std::string("boundary=[{ on = '") + set + "', displacement_z = 0 }]"});
    Places held;
    for (const Support& support : model.problem.supports) {
      const auto [x, y, z] = position_of(model.problem, support.at);
      held.insert({x, y, z});
    }
    EXPECT_EQ(held, expected) << set;
  }
}

TEST(SolidCase, ANodeSetOfALinearFileHoldsTheMiddlesOfItsFace) {
  const ScratchFolder folder;
  std::ofstream(folder / "two.inp") << "*NODE\n1,0,0,0\n2,1,0,0\n3,0,1,0\n4,0,0,1\n5,1,1,1\n*ELEMENT, TYPE=C3D4, "
                                       "ELSET=body\n1,1,2,3,4\n2,2,3,4,5\n*NSET, NSET=floor\n1,2,3\n";
  const Model model = cube_with({"mesh={ file = '" + (folder / "two.inp").string() + "' }", "time={ end = 1e-3 }",
                                 "boundary=[{ on = 'floor', displacement_z = 0 }]"});
  std::set<SiteId> held;
  for (const Support& support : model.problem.supports) {
    EXPECT_EQ(position_of(model.problem, support.at).z, 0);
    held.insert(site_of(model.problem, support.at));
  }
  EXPECT_EQ(held.size(), 6);
}

}  // namespace

}  // namespace cleave::solids
