#include <cmath>

#include "tests/cli/program.hpp"

namespace cleave {
namespace {

using ::testing::HasSubstr;
using Check = InFolder;
using MeshCommand = InFolder;
using Example = InFolder;
using Bench = InFolder;

TEST_F(Check, GivesSizesSpeedsAndWarningsAndWritesNothing) {
  const Exit exit = cleave({"check", "bar.toml", "--json", "--set", "mesh.cells=[8,4]"});
  ASSERT_THAT(exit, exits_with(0));
  const auto plan = nlohmann::json::parse(exit.out);
  EXPECT_EQ(plan["elements"], 8 * 4 * 4);
  EXPECT_EQ(plan["steps"], 1000);
  EXPECT_EQ(plan["pieces"], 1);
  EXPECT_NEAR(plan["wave_speeds"][0]["shear"].get<double>(), std::sqrt(3.24e9 / 2.7 / 1190), 1e-9);
  EXPECT_GT(plan["stable_step"], plan["time_step"]);
  EXPECT_GT(plan["memory_bytes"]["solver"], 0);
  EXPECT_EQ(plan["fits_in_memory"], true);
  ASSERT_FALSE(plan["warnings"].empty());  // the cohesive zone is shorter than an element
  EXPECT_THAT(exit.err, HasSubstr("warning: " + plan["warnings"][0].get<std::string>()));
  EXPECT_EQ(contents(".").size(), 1);
}

TEST_F(Check, OnlyWarnsOfAMeshThatItCannotEvenHold) {
  const Words huge{"bar.toml", "--set", "mesh.cells=[7900,7900]"};
  const auto little_memory = limit(RLIMIT_DATA, 600'000'000);
  const Exit exit = cleave(Words{"check", "--json"} + huge, little_memory);
  ASSERT_THAT(exit, fails_with(0, "warning: ", "249640000 triangles need"));
  EXPECT_EQ(nlohmann::json::parse(exit.out)["fits_in_memory"], false);
  EXPECT_THAT(cleave(Words{"run"} + huge, little_memory), fails_with(3, "error: ", "249640000 triangles need"));
}

TEST_F(Check, KeepsATitleFromDrivingTheTerminal) {
  const Exit exit = cleave({"check", "bar.toml", "--set", R"(title="a\u001b[2Jb")"});
  EXPECT_THAT(exit.out, HasSubstr("a?[2Jb"));
  EXPECT_THAT(exit.out, HasSubstr("512 elements (T6)"));
}

TEST_F(MeshCommand, CountsWhatAFileHolds) {
  folder.write("square.inp",
               "*Node\n1,0,0\n2,2,0\n3,2,1\n4,0,1\n*Element,type=CPS3,elset=body\n1,1,2,3\n2,1,3,4\n"
               "*Nset,nset=base\n1,2\n");
  const Exit exit = cleave({"mesh", "square.inp", "--json", "--kind", "plane"});
  ASSERT_THAT(exit, exits_with(0));
  const auto mesh = nlohmann::json::parse(exit.out), expected = nlohmann::json::parse(R"({
      "triangles": 2, "order": 1, "corner_nodes": 4, "interior_facets": 1, "boundary_facets": 4, "pieces": 1,
      "area": 2.0, "bounds": [0, 0, 2, 1],
      "groups": {"body": {"dimension": 2, "count": 2}, "base": {"dimension": 0, "count": 2}}})");
  for (const auto& item : expected.items()) EXPECT_EQ(mesh.at(item.key()), item.value()) << item.key();
  EXPECT_THAT(cleave({"mesh", "square.inp"}).out, HasSubstr(R"("body": 2 triangles)"));
}

TEST_F(MeshCommand, ListsANameInEachOfItsDimensions) {
  folder.write("a.inp",
               "*Node\n1,0,0\n2,2,0\n3,2,1\n*Element,type=CPS3,elset=a\n1,1,2,3\n*Nset,nset=a\n1,2,3\n"
               "*Surface,name=a\n1,S1\n1,S2\n");
  const auto mesh = nlohmann::json::parse(cleave({"mesh", "a.inp", "--json"}).out);
  EXPECT_EQ(mesh.at("named_groups"), nlohmann::json::parse(R"([{"name": "a", "dimension": 2, "count": 1},
      {"name": "a", "dimension": 1, "count": 2}, {"name": "a", "dimension": 0, "count": 3}])"));
}

TEST_F(MeshCommand, SplitsQuadrilateralsOnlyWhenAsked) {
  folder.write("quad.inp", "*Node\n1,0,0\n2,2,0\n3,2,1\n4,0,1\n*Element,type=CPS4\n1,1,2,3,4\n");
  EXPECT_THAT(cleave({"mesh", "quad.inp"}), fails_with(2, "split_quads"));
  EXPECT_THAT(cleave({"mesh", "quad.inp", "--split-quads"}).out, HasSubstr("2 triangles"));
}

TEST_F(Example, PrintsACaseThatWorksAsAFile) {
  EXPECT_THAT(cleave({"example"}).out, HasSubstr("notched_bar "));
  folder.write("mine.toml", cleave({"example", "notched_bar"}).out);
  const auto plan = nlohmann::json::parse(cleave({"check", "mine.toml", "--json"}).out);
  EXPECT_EQ(plan["elements"], 36'864);
  EXPECT_EQ(plan["nodes_initial"], 74'257);
}

TEST_F(Bench, StepRelatesItsRateToTheCopyRate) {
  const Exit exit = cleave({"bench", "step", "--json", "--kinematics", "finite"});
  ASSERT_THAT(exit, exits_with(0));
  const auto figures = nlohmann::json::parse(exit.out);
  EXPECT_EQ(figures["elements"], 36'864);
  EXPECT_EQ(figures["kinematics"], "finite");
  EXPECT_DOUBLE_EQ(figures["roofline_fraction"].get<double>(), figures["element_steps_per_second"].get<double>() * 200 /
                                                                   figures["copy_bytes_per_second"].get<double>());
}

TEST_F(Bench, FragmentationShattersThePlateInEachSetting) {
  const Exit exit = cleave({"bench", "fragmentation", "--json"});
  ASSERT_THAT(exit, exits_with(0));
  const auto figures = nlohmann::json::parse(exit.out);
  EXPECT_EQ(figures["elements"], 16'384);
  for (const char* setting : {"plain", "history", "wall", "rough"}) {
    EXPECT_GT(figures.at(setting).at("cut_share"), 0.5) << setting;
    EXPECT_GT(figures.at(setting).at("element_steps_per_second"), 0) << setting;
  }
  EXPECT_EQ(figures["history"]["state_hash"], figures["plain"]["state_hash"]);
  EXPECT_NE(figures["rough"]["state_hash"], figures["plain"]["state_hash"]);
}

TEST_F(Bench, InsertionCutsEveryInteriorFacet) {
  const Exit exit = cleave({"bench", "insertion", "--json"});
  ASSERT_THAT(exit, exits_with(0));
  const auto figures = nlohmann::json::parse(exit.out);
  EXPECT_EQ(figures["elements"], 240'000);
  EXPECT_EQ(figures["nodes_initial"], 481'200);
  EXPECT_EQ(figures["nodes"], 6 * 240'000);
  EXPECT_EQ(figures["cohesive_inserted"], (3 * 240'000 - 2 * 600) / 2);
  EXPECT_GT(figures["facets_per_second"], 0);
  EXPECT_TRUE(figures.at("topology_hash").is_string());
}

}  // namespace
}  // namespace cleave
