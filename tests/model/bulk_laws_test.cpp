#include "tests/model/support.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

constexpr const char* kWood =
    "material.orthotropic={ young = [9e9, 1e9, 1e9], poisson = [0.4, 0.4, 0.3], shear = [6e8, 6e8, 4e8] }";

TEST(BulkKeys, BadOnesAreRefusedWithTheirCauseAndCure) {
  const std::string mises = "material.law=von_mises", yield = "material.yield_stress=1e6",
                    rock = "material.law=drucker_prager";
  const std::vector<std::pair<Overrides, const char*>> cases{
      {{"material.law=vonmises"}, "von_mises"},
      {{yield}, R"(this key has no effect on the elastic law. Remove it, or set law = "von_mises")"},
      {{mises}, "yield_stress: this key is missing"},
      {{mises, yield, "material.hardening=-1"}, "-1 is out of range"},
      {{mises, yield, "material.hardening=[[0.1, 5e5]]"}, "never fall"},
      {{mises, yield, "material.hardening=[[0, 2e6]]"}, "differs from yield_stress"},
      {{mises, yield, "material.hardening=[[0.2, 2e6], [0.1, 3e6]]"}, "0.1 does not come after 0.2"},
      {{mises, "material.hardening=[[2e6, 0], [3e6, 0.1]]"}, "its columns seem swapped"},
      {{mises, yield, "mesh.order=1"}, "they lock in plastic flow. Set order = 2"},
      {{mises, yield, "material.johnson_cook={ a = 1, b = 1, n = 1 }"}, "it cannot be given with johnson_cook"},
      {{mises, "material.johnson_cook={ a = 1, b = 1 }"}, "n is missing"},
      {{mises, "material.johnson_cook={ A = 1, b = 1, n = 1 }"}, "unknown key"},
      {{mises, "material.johnson_cook={ a = 1, b = 1, n = 1, m = 1 }"}, "needs m, room and melting"},
      {{mises, "material.johnson_cook={ a = 1, b = 1, n = 1, m = 1, room = 20, melting = 900 }"},
       "heat_capacity: this key is missing"},
      {{rock, "material.cohesion=1e6"}, "friction_angle is missing"},
      {{rock, "material.cohesion=1e6", "material.friction_angle=20", "material.dilation_angle=30"},
       "would create energy"},
      {{"material.law=neo_hookean", "model.kinematics=small"}, R"(Set kinematics = "finite")"},
      {{kWood}, "young: it cannot be given with orthotropic"},
      {{kWood, mises}, "von_mises is isotropic"},
      {{"material.angle=30"}, "no effect on an isotropic material"},
      {{kWood, "material.orthotropic.poisson=[4, 0.4, 0.3]"}, "some strain would give energy"},
      {{kWood, "material.orthotropic.shear=[6e8]"}, "is not a list of three values"},
      {{"material.young=1e9 * (x - 1)"}, "material.young"},
      {{"initial.stress=[1e6, 0]"}, "[xx, yy, xy]"},
      {{"initial.stress=[1e10, 0, 0]"}, "times young"},
      {{"model.local_damping=1"}, "from 0 to below 1"},
      {{"model.bulk_viscosity=0.06"}, "[0.06, 1.5]"},
      {{"boundary=[{ at = [0, 0], absorbing = true }]"}, "only facets on the mesh's boundary can absorb"},
      {{"boundary=[{ on = 'top', absorbing = true, during = [0, 1] }]"}, "acts throughout"},
      {{"boundary=[{ on = 'top', fixed = true, enters_cracks = true }]"}, "the boundary has no pressure"},
      {{"boundary=[{ on = 'top', pressure = 'x', enters_cracks = true }]"}, "cannot vary from place to place"}};
  for (const auto& [overrides, message] : cases)
    EXPECT_THAT(refusal("", overrides), HasSubstr(message)) << overrides.back();
}

TEST(BulkKeys, MixedUnitsAndAStartBeyondYieldAreWarnedOf) {
  const auto warnings = [](const std::string& key) {
    return plate("", {"material.law=von_mises", "material.yield_stress=1e6", "initial.velocity=[1, 0]", key})
        .advice.warnings;
  };
  EXPECT_THAT(warnings("material.hardening=1e7"), IsEmpty());
  EXPECT_THAT(warnings("material.yield_stress=1"), ElementsAre(HasSubstr("yield_stress is 1e-09 times young")));
  EXPECT_THAT(warnings("material.hardening=[[0.1, 2e12]]"), ElementsAre(HasSubstr("hardening is 2e+03 times young")));
  EXPECT_THAT(warnings("initial.stress=[0, 0, 1e6]"),
              ElementsAre(HasSubstr("outside the yield surface in 32 elements")));
}

TEST(BulkKeys, ACaseThatGivesNoneOfThemResolvesToNoneOfThem) {
  const Model model = plate();
  for (const char* key : {"law", "local_damping", "bulk_viscosity", "least_step"})
    EXPECT_THAT(model.resolved_case, testing::Not(HasSubstr(key)));
  EXPECT_THAT(model.extra_energies, IsEmpty());
}

TEST(BulkKeys, TheResolvedCaseIsTheSameCase) {
  const Model model = plate(
      "[[material]]\nwhere = 'x > 2'\nyoung = '1e9 * (1 + y)'\npoisson = 0.3\ndensity = 900\n"
      "law = 'von_mises'\njohnson_cook = { a = 1e6, b = '2 * 1e6', n = 0.3 }\n",
      {"material.0.young=", "material.0.poisson=", "material.0." + std::string(kWood).substr(9)});
  EXPECT_EQ(parse_model(model.resolved_case, "again").settings, model.settings);
}

TEST(BulkKeys, ATableGivesEachGrainItsAngleOrItsYieldStress) {
  ScratchFolder folder;
  const std::string mesh = "mesh={ file = '" + folder.write("grains.vtk", kGrainsVtk).string() + "' }";
  const std::string angles = folder.write("angles.csv", "group,angle\ngrain=7,10\ngrain=8,20\ngrain=9,-30\n").string();
  const Model wood = plate("", {mesh, "material.young=", "material.poisson=", kWood, "material.table=" + angles});
  EXPECT_EQ(wood.problem.material_of(5).angle, -30);
  const std::string yields =
      folder.write("yields.csv", "group;yield_stress\ngrain=7;1e6\ngrain=8;2e6\ngrain=9;3e6\n").string();
  const Model metal = plate("", {mesh, "material.law=von_mises", "material.table=" + yields});
  EXPECT_EQ(metal.problem.material_of(2).law.parameters[0], 2e6);
  EXPECT_THAT(metal.advice.warnings, Each(testing::Not(HasSubstr("not used"))));
}

}  // namespace
}  // namespace cleave
