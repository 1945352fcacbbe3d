#include "tests/solvers/heat/support.hpp"

namespace cleave {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr const char* kHeldAtLeft = "heat = {}\nboundary = { where = 'nx < -0.5', temperature = 1 }\n";

using Faults = std::vector<std::pair<Overrides, std::string>>;

void expect_refusals(const UnitBody& body, const Faults& faults) {
  for (const auto& fault : faults) {
    EXPECT_THAT(message_of<InputError>([&] { static_cast<void>(body.model(kHeldAtLeft, fault.first)); }),
                HasSubstr(fault.second));
  }
}

TEST(HeatCase, AMistakeIsNamedWithItsCure) {
  expect_refusals(
      UnitBody(UnitBody::kT3, 2),
      {{{"boundary.temperature=", "boundary.flux=1"}, "no boundary gives a temperature or a film"},
       {{"boundary.temperature=", "boundary.film={coefficient=0, ambient=1}"}, "no boundary gives a temperature"},
       {{"boundary.during=[1, 2]"}, "no boundary gives a temperature"},
       {{"boundary.during=static"}, "the heat's own clock"},
       {{"boundary.flux=1"}, "no effect where the temperature is given"},
       {{"boundary.temperature=", "boundary.film=5"}, "Write film = { coefficient = 5e4, ambient = 20 }"},
       {{"boundary.temperature=", "boundary.film={coeficient=1}"}, "Did you mean \"coefficient\"?"},
       {{"boundary.temperature=", "boundary.film={coefficient=-1, ambient=0}"}, "out of range"},
       {{"boundary.temperature=", "boundary.flux=1", "boundary.at=[0, 0]"}, "the selection has only nodes"},
       {{"material.conductivity="}, "conductivity"},
       {{"material.conductivity=0"}, "out of range"},
       {{"material.conductivity=T - 3"}, "with T = 1, which is out of range"},
       {{"material.conductivity=1 + t"}, "Write the temperature as T"},
       {{"material.heat_capacity=", "heat.end=1"}, "heat_capacity"},
       {{"material.density=", "heat.velocity=[1, 0]"}, "density"},
       {{"material.young=1", "material.poisson=0", "time.end=1"}, "expansion"},
       {{"material.expansion=1e-5 * T"}, "cannot depend on the temperature"},
       {{"heat.source=5 * t"}, "the heat is steady"},
       {{"heat.step=1"}, "there is no end to step to"},
       {{"heat.end=1", "heat.step=2"}, "longer than the end"},
       {{"heat.end=1", "heat.step=1e-12"}, "over the limit"},
       {{"heat.source=log(x - 0.5)"}, "has no value"},
       {{"heat.velocity=[1, 0, 0]"}, "not a list of two values"},
       {{"heat.velocity=[1, 0]", "heat.solver=cg"}, "cg needs a symmetric matrix"},
       {{"heat.solver=relaxation"}, "only for equilibrium"}});
}

TEST(HeatCase, AMistakeOnASolidIsNamedWithItsCure) {
  expect_refusals(UnitBody(UnitBody::kMixed, 2),
                  {{{"mesh.order=2"}, "are linear"},
                   {{"mesh.refine=1"}, "a solid cannot be refined"},
                   {{"time.end=1"}, "serve for [heat] alone"},
                   {{"notch.where=x > 0"}, "cannot be notched"},
                   {{"material.on=lower"}, "24 of 32 elements have no material"},
                   {{"material.on=roof"}, "The mesh's groups are lower and upper (elements)"},
                   {{"boundary.where=z > 2"}, "The mesh spans (0, 0, 0) to (1, 1, 1)"},
                   {{"probe.at=[0, 0]"}, "[x, y, z]"},
                   {{"probe.at=[0.5, 0.5, 1.5]"}, "is outside the body"},
                   {{"heat.velocity=[1, 0]"}, "not a list of three values"}});
}

TEST(HeatCase, APieceThatNoBoundaryReachesIsNamed) {
  ScratchFolder folder;
  const auto file = folder.write("two.inp",
                                 "*Node\n1, 0, 0\n2, 1, 0\n3, 0, 1\n4, 5, 0\n5, 6, 0\n6, 5, 1\n"
                                 "*Element, type=CPS3\n1, 1, 2, 3\n2, 4, 5, 6\n");
  const std::string text = fmt::format("mesh.file = '{}'\nmaterial.conductivity = 1\n{}", file.string(), kHeldAtLeft);
  EXPECT_THAT(message_of<InputError>([&] { parse_model(text, "two.toml", {"boundary.where=x < 2"}); }),
              HasSubstr("the piece with the node at (5, 0) has no temperature and no film"));
}

TEST(HeatCase, WarnsOfWhatItLeavesUnused) {
  const Model model =
      UnitBody(UnitBody::kT3, 2)
          .model(kHeldAtLeft, {"boundary.pressure=1", "boundary.amplitude=t", "model.gravity=[0, -9.8]"});
  EXPECT_THAT(model.advice.warnings, testing::UnorderedElementsAre(HasSubstr("supports and loads have no effect"),
                                                                   HasSubstr("its value at t = 0, which is 0"),
                                                                   HasSubstr("gravity: it has no effect")));
}

TEST(HeatCase, TheLaterTemperatureTakesACorner) {
  const Model model = UnitBody(UnitBody::kT3, 2).model(R"toml(
    heat = {}
    probe.at = [0, 1]
    boundary = [{ on = "left", temperature = 0 }, { on = "top", temperature = 100 }])toml");
  EXPECT_THAT(model.advice.notes, Contains(HasSubstr("it overrules \"left\" at 1 node, the first at (0, 1)")));
  EXPECT_NEAR(SolvedHeat(model).probe(), 100, 1e-12);
}

TEST(HeatCase, ASolidFromGmshTakesItsMaterialsFromATableAndRepeatsFromItsResolvedCase) {
  ScratchFolder folder;
  folder.write("bar.geo", R"geo(
    Point(1) = {0, 0, 0}; Extrude {1000, 0, 0} { Point{1}; }
    base[] = Extrude {0, 1000, 0} { Curve{1}; };
    low[] = Extrude {0, 0, 1000} { Surface{base[1]}; Layers{2}; Recombine; };
    high[] = Extrude {0, 0, 1000} { Surface{low[0]}; };
    Physical Volume("brick") = {low[1]}; Physical Volume("steel") = {high[1]};
    Physical Surface("floor") = {base[1]}; Physical Surface("roof") = {high[0]};
  )geo");
  folder.write("layers.csv", "group,conductivity\nbrick,1\nsteel,4\n");
  const auto file = folder.write("bar.toml", R"toml(
    mesh = { geometry = "bar.geo", element_size = 500, scale = 1e-3 }
    material.table = "layers.csv"
    boundary = [{ on = "floor", temperature = 100 }, { on = "roof", film = { coefficient = 4, ambient = 10 } }]
    probe.at = [0.3, 0.4, 1.5]
    [heat])toml");
  const Model model = load_model(file.string());
  const SolvedHeat heated(model);
  EXPECT_EQ(heated.problem.cells.size(), 2U);
  EXPECT_NEAR(heated.inflows.back()[0], 90 / (1 + 0.25 + 0.25), 1e-6);
  EXPECT_NEAR(heated.probe(), 100 - 60 * (1 + 0.125), 1e-6);
  EXPECT_EQ(parse_model(model.resolved_case, "again.toml").settings, model.settings);
}

}  // namespace
}  // namespace cleave
