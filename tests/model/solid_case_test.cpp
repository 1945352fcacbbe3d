#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "kernels/dynamics/geometry.hpp"
#include "src/model/model.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave::solids {
namespace {

using testing::Contains;
using testing::HasSubstr;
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

TEST(SolidCase, ItsResolvedCaseIsTheSameCase) {
  const Model model = cube_with({"notch=[{ name = 'slit', where = 'abs(y - 0.55e-3) < 1e-9 and x < 0.55e-3' }]",
                                 "boundary=[{ on = 'slit', pressure = 1e6 }]"});
  EXPECT_EQ(model.problem.pressures.size(), 2 * 2 * 4 * 2);
  EXPECT_EQ(model.advice.nodes, 125 + 2 * 5);
  EXPECT_EQ(parse_model(model.resolved_case, "again").settings, model.settings);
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
