#include "outputs/file_names.hpp"
#include "src/run/analyses/structure_analysis.hpp"
#include "tests/solvers/structures/support.hpp"

namespace cleave::structures {
namespace {

constexpr const char* kLinkage = R"(
mesh = { nodes = [[0, 0], [4, 0], [4, 3], [0, 3]], lines = [[1, 4], [2, 3], [4, 3]] }
member = { kind = "truss", young = 1e6, area = 1 }
boundary = [{ where = "y == 0", pinned = true }, { where = "y == 3", force = [100, 1000] }]
[static]
)";

TEST(Mechanisms, AreNamedWhateverTheSolverAndTheLoad) {
  for (const char* solver :
       {"static.solver=auto", "static.solver=cholesky", "static.solver=gauss", "static.solver=cg"}) {
    for (const char* load : {"boundary.1.force=[100,1000]", "boundary.1.force=[0,-1000]"}) {
      EXPECT_THAT(refusal(kLinkage, {solver, load}),
                  testing::ContainsRegex("is a mechanism: node [34] at .[04], 3, 0. can move along x with nothing"))
          << solver << ", " << load;
    }
  }
  EXPECT_THAT(
      refusal(validation_case("cantilever"), {"boundary.0.fixed=", "boundary.0.pinned=true", "boundary.1.pinned=true"}),
      HasSubstr("can turn about x with nothing to resist it"));
}

TEST(Mechanisms, IncludeANetThatDriftsAway) {
  EXPECT_THAT(refusal(validation_case("loaded_cable"), {"boundary.0.pinned=", "boundary.0.displacement_x=0"}),
              AllOf(HasSubstr("is a mechanism"), HasSubstr("can move along z without end")));
}

TEST(Mechanisms, IncludeTrussesThatFoldOrFallOverAmongCablesOrUnderPrestress) {
  EXPECT_THAT(refusal(kLinkage, {"member.prestress=1", "boundary.1.force=[100,-1000]"}), HasSubstr("is a mechanism"));
  const std::string mast = R"(
    mesh = { nodes = [[0, 0], [0, 10], [8, 0], [-8, 0]], lines = [[1, 2], [3, 2], [4, 2]] }
    member = [{ kind = "cable", young = 1e7, area = 1, prestress = 2e4 }, { where = "x == 0", kind = "truss", young = 1e8, area = 1 }]
    boundary = { where = "y == 0", pinned = true }
    [static])";
  EXPECT_THAT(solve(mast).warnings, IsEmpty());
  EXPECT_THAT(refusal(mast, {"mesh.refine=1"}), HasSubstr("A truss is hinged in mid-span at node 5 at (0, 5, 0)"));
}

TEST(DoubtfulStructures, GetAWarning) {
  const std::string frame = validation_case("l_frame");
  EXPECT_THAT(solve(frame, {"mesh.lines=[[1,2],[2,3],[2,1]]"}).model.warnings,
              Contains(HasSubstr("member 3 joins the same nodes")));
  EXPECT_THAT(solve(frame, {"mesh.nodes=[[0,0],[3,0],[3,2],[3,0]]", "mesh.lines=[[1,2],[2,3],[3,4]]"}).model.warnings,
              Contains(HasSubstr("node 2 at (3, 0, 0) and node 4 are at one place")));
  const Solved arch =
      solve(kLinkage, {"mesh.nodes=[[0,0],[80,0],[40,3]]", "mesh.lines=[[1,3],[2,3]]", "boundary.1.force=[0,-1000]"});
  EXPECT_THAT(arch.warnings, Contains(HasSubstr("snapped through")));
}

TEST(DoubtfulStructures, IncludeAPropThatEndsOnABeamWithoutJoiningIt) {
  const auto warnings = [](const Overrides& overrides) {
    const std::string propped = R"(
      mesh = { nodes = [[0, 0], [3, 1], [1, -2], [1, 0.3333]], lines = [[1, 2], [3, 4]] }
      member = { kind = "beam", young = 2e11, area = 1e-2, inertia = 1e-5 }
      boundary = [{ where = "y <= 0", fixed = true }, { at = [3, 1], force = [0, -1000] }]
      [static])";
    return read_structure(parse_case_source(propped, "case", overrides)).warnings;
  };
  EXPECT_THAT(warnings({}), Contains(HasSubstr("node 4 at (1, 0.3333, 0) lies on the member from node 1 to node 2")));
  EXPECT_THAT(warnings({"mesh.lines=[[1,4],[4,2],[3,4]]"}), IsEmpty());
  EXPECT_THAT(warnings({"mesh.nodes=[[0,0],[3,1],[1,-2],[1,0.3]]"}), IsEmpty());
}

TEST(BadStructures, AreRefusedByName) {
  const std::vector<std::pair<Overrides, std::string>> mistakes{
      {{"mesh.nodes=[[0,0,0],[3,2,0],[3,2,0]]"},
       "member 2 has zero length: it runs from node 2 at (3, 2, 0) to node 3 at (3, 2, 0)"},
      {{"mesh.lines=[[1,2],[2,2],[2,3]]"}, "member 2 has zero length"},
      {{"mesh.lines=[[1,3]]"}, "nothing holds node 2 at (3, 0, 0): no member has it"},
      {{"mesh.lines=[[1,2],[3,4]]", "mesh.nodes=[[0,0,0],[3,0,0],[3,0,0],[3,2,0]]"},
       "nothing holds node 3 at (3, 0, 0): it is one of 2 nodes that are joined to no support"},
      {{"mesh.lines=[[0,1]]"}, "0 is out of range. Use a whole number from 1 to 3"},
      {{"mesh.lines=[1,2]"}, "1 is not a list of two or three nodes"},
      {{"mesh.lines=[[1,2,3]]", "member.kind=truss"}, "node 2 at (3, 0, 0) is not halfway along member 1"},
      {{"mesh.cells=[2,2]"}, "this key has no effect on a typed structure"},
      {{"member.where=y < 0.5"}, "no [[member]] selects line 2"},
      {{"member.on=legs"}, R"(no group matches "legs")"},
      {{"member.kind=bean"}, R"(Did you mean "beam"?)"},
      {{"member.kind=membrane", "member.thickness=1"}, "it matches no triangle"},
      {{"member.thickness=1"}, "this key has no effect on a beam"},
      {{"member.torsion="}, "it has no torsion, which a beam needs unless"},
      {{"member.orientation=[0,1,0]"}, "it is parallel to member 2"},
      {{"model.gravity=[0,0,-9.81]"}, "member.density: this key is missing"},
      {{"model.kinematics=finite"}, "beams are solved for small displacements only"},
      {{"static.solver=relaxation"}, "beams cannot be solved by relaxation"},
      {{"member.line_load=[0,0,'x > 0.5 and x < 1.2']"}, "parabola, which misses it by 100% on member 1"},
      {{"time.end=1"}, "this does not apply to a case with [[member]]"},
      {{"boundary.0.rotation_x=0.1"}, "it holds rotation_x of node 1 at (0, 0, 0) at 0.1, which is already held at 0"},
      {{"boundary.1.force="}, "it has no support and no load"},
      {{"boundary.1.force=[1,2,3,4]"}, "is not a list of three values"},
      {{"boundary.1.line_load=[0,0,1]"}, "it acts on members, and at picks a node"},
      {{"probe.at=[3,2,5]"}, "(3, 2, 5) is on no member"}};
  for (const auto& [overrides, message] : mistakes)
    EXPECT_THAT(refusal(validation_case("l_frame"), overrides), HasSubstr(message));
  EXPECT_THAT(refusal(kLinkage, {"boundary.1.moment=[0,0,1]"}), HasSubstr("node 3 at (4, 3, 0) is on no beam"));
  EXPECT_THAT(refusal(validation_case("catenoid"), {"static.solver=cg"}),
              HasSubstr("membranes cannot be solved by cg"));
}

TEST(BadMembranes, AreRefusedByName) {
  const std::string sheet = R"(
    mesh = { nodes = [[0, 0], [1, 0], [1, 1], [0, 1]], triangles = [[1, 2, 3], [1, 4, 3]] }
    member = { kind = "membrane", prestress = 1, thickness = 1 }
    boundary = { pinned = true, pressure = 1 }
    [static])";
  EXPECT_THAT(refusal(sheet), HasSubstr("face opposite ways"));
  EXPECT_THAT(refusal(sheet, {"mesh.nodes=[[0,0],[1,0],[1,1],[2,2]]"}), HasSubstr("triangle 2 has zero area"));
}

TEST(DamagedStructures, AreRefusedOrSolvedToFiniteValues) {
  const std::vector<std::string> values{"",    "0",  "-1",   "2",     "1e-60",         "1e60",    "nan",  "true",
                                        "1/x", "[]", "[[]]", "[1,1]", "[1e60,0,1e60]", "[0,0,0]", "{a=1}"};
  const std::vector<std::pair<std::string, Overrides>> cases{
      {validation_case("l_frame"), {}},
      {validation_case("loaded_cable"), {}},
      {shipped_case("space_frame"), {"mesh.bays=[1,1]", "mesh.storeys=1", "probe.at=[0,0,0]"}},
      {shipped_case("hypar_membrane"), {"mesh.cells=[2,2]"}}};
  for (auto [text, overrides] : cases) {
    overrides.insert(overrides.end(), {"static.max_iterations=500", ""});
    for (const auto& setting : flatten(parse_case_source(text, "case").root)) {
      for (const std::string& value : values) {
        overrides.back() = setting.first + '=' + value;
        try {
          const StructureModel model = read_structure(parse_case_source(text, "case", overrides));
          const Results results = derive_results(model, find_equilibrium(model, cpu_target()));
          require_equilibrium(model, results.equilibrium);
          EXPECT_TRUE(std::isfinite(results.largest_displacement())) << overrides.back();
          EXPECT_TRUE(results.imbalance < 1e-6 || !results.warnings.empty()) << overrides.back();
        } catch (const InputError&) {
          continue;
        } catch (const RunError&) {
          continue;
        }
      }
    }
  }
}

TEST(StructureFiles, GiveTheAnswerOfTheTypedFrame) {
  ScratchFolder folder;
  const auto deck = folder.write("l.inp", R"(*NODE
10, 0, 0, 0
20, 3, 0, 0
25, 3, 1, 0
30, 3, 2, 0
*ELEMENT, TYPE=B31, ELSET=legs
7, 10, 20
*ELEMENT, TYPE=B32, ELSET=legs
8, 20, 25, 30
*NSET, NSET=root
10
)");
  const auto script = folder.write("l.geo", R"(Point(1) = {0, 0, 0}; Point(2) = {3, 0, 0}; Point(3) = {3, 2, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Physical Curve("legs") = {1, 2}; Physical Point("root") = {1};
)");
  const double typed = solve(validation_case("l_frame")).probe("tip").linear.z;
  for (const std::string& source : {"mesh.file=" + deck.string(), "mesh.geometry=" + script.string()}) {
    const Solved frame =
        solve(validation_case("l_frame"), {source, "mesh.lines=", "member.on=legs", "boundary.0.on=root"});
    EXPECT_THAT(frame.probe("tip").linear.z, is_within(1e-8, typed)) << source;
    if (source.ends_with(".inp")) {
      EXPECT_THAT(frame.model.node_numbers, testing::ElementsAre(10, 20, 25, 30));
    }
  }
}

Outcome run_into(const std::filesystem::path& folder, CaseSource source, bool overwrite = false) {
  return open_structure(std::move(source))->run({.output = folder, .target = cpu_target(), .overwrite = overwrite});
}

TEST(BuiltinStructures, BalanceWithoutWarningAndRepeatFromTheirResolvedCase) {
  const ScratchFolder folder;
  for (const char* name : {"cable_net", "hypar_membrane", "plane_frame", "space_frame"}) {
    const Outcome first = run_into(folder / name, load_case_source(name));
    EXPECT_THAT(first.summary.warnings, IsEmpty()) << name;
    const auto summary = nlohmann::json::parse(file_text(folder / name / file_names::kSummary));
    EXPECT_LT(summary["imbalance"].get<double>(), 1e-9) << name;
    const std::string resolved = file_text(folder / name / file_names::kCase);
    const Outcome again = run_into(folder / name, parse_case_source(resolved, name), true);
    EXPECT_EQ(again.summary.state_hash, first.summary.state_hash) << name;
    EXPECT_EQ(file_text(folder / name / file_names::kCase), resolved) << name;
  }
}

TEST(StructureResults, AreWrittenAndReplacedOnlyOnRequest) {
  const ScratchFolder folder;
  const auto bar = [] {
    return parse_case_source(R"(
      title = "</script> bar"
      mesh = { nodes = [[0, 0], [2, 0]], lines = [[1, 2]] }
      member = { kind = "truss", young = 16, area = 1 }
      boundary = [{ name = "a,b", at = [0, 0], pinned = true }, { name = "end", at = [2, 0], displacement_x = 0.125 }]
      probe = { name = "p", at = [1, 0] }
      [static])",
                             "bar");
  };
  run_into(folder.path(), load_case_source("hypar_membrane", {"mesh.cells=[4,4]"}));
  EXPECT_THAT(file_text(folder / file_names::kMembranes), testing::StartsWith("triangle,node_1,node_2,node_3,area,"));
  EXPECT_THROW(run_into(folder.path(), bar()), InputError);
  EXPECT_THROW(run_into(folder.path(), parse_case_source(kLinkage, "linkage"), true), InputError);
  EXPECT_TRUE(std::filesystem::exists(folder / file_names::kMembranes));
  run_into(folder.path(), bar(), true);
  EXPECT_FALSE(std::filesystem::exists(folder / file_names::kMembranes));
  EXPECT_EQ(file_text(folder / file_names::kNodes), "node,x,y,z,ux,uy,uz\n1,0,0,0,0,0,0\n2,2,0,0,0.125,0,0\n");
  EXPECT_THAT(file_text(folder / file_names::kReactions),
              testing::MatchesRegex("node,x,y,z,fx,fy,fz\n1,0,0,0,-(1|0.999+)[0-9.]*,0,0\n2,.*"));
  EXPECT_THAT(file_text(folder / file_names::kMembers),
              testing::StartsWith("member,kind,node_1,node_2,length,slack,axial,axial_1,axial_2\n1,truss,1,2,2,0,"));
  EXPECT_THAT(file_text(folder / file_names::kHistory),
              AllOf(HasSubstr(R"(time,"a,b.fx",)"), testing::EndsWith(",0.0625,0,0\n")));
  EXPECT_THAT(file_text(folder / file_names::kStructure), AllOf(HasSubstr("\"displacement\""), HasSubstr("\"axial\"")));
  EXPECT_THAT(file_text(folder / file_names::kReport), HasSubstr("<h1>&lt;/script&gt; bar"));
}

TEST(StructureResults, ShowWhereAnUnfinishedRelaxationStopped) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { run_into(folder.path(), load_case_source("cable_net", {"static.max_iterations=100"})); },
              testing::ThrowsMessage<RunError>(HasSubstr("relaxation did not converge")));
  EXPECT_EQ(nlohmann::json::parse(file_text(folder / file_names::kSummary))["status"], "not converged");

  const std::atomic<bool> stop = true;
  EXPECT_EQ(open_structure(load_case_source("cable_net"))->run({.target = cpu_target(), .stop = &stop}).summary.status,
            "interrupted");
}

TEST(Mechanisms, AreToldFromWhatIsOnlyIllConditioned) {
  const std::string frame = validation_case("l_frame");
  for (const char* solver : {"static.solver=auto", "static.solver=cholesky"})
    EXPECT_THAT(refusal<RunError>(frame, {"mesh.refine=12", solver}), HasSubstr("ill-conditioned")) << solver;
  EXPECT_THAT(refusal(frame, {"mesh.refine=11", "boundary.0.fixed=", "boundary.0.pinned=true"}),
              HasSubstr("is a mechanism"));
  // The linkage with a brace, which is far softer than the rest.
  EXPECT_THAT(
      refusal<RunError>(kLinkage, {"mesh.lines=[[1,4],[2,3],[4,3],[1,3]]", "static.solver=cholesky",
                                   "member.1={kind='truss', young=1e-14, area=1, where='x == 2 and y == 1.5'}"}),
      HasSubstr("is held, but too ill-conditioned"));
}

TEST(UnloadedStructure, IsWarnedOfAlsoWhereItsLoadsSitOnSupports) {
  const auto warnings_with = [](const Overrides& overrides) {
    return read_structure(parse_case_source(validation_case("l_frame"), "case", overrides)).warnings;
  };
  EXPECT_THAT(warnings_with({}), IsEmpty());
  EXPECT_THAT(warnings_with({"boundary.1.force=[0,0,0]"}), Contains(HasSubstr("nothing loads the structure.")));
  EXPECT_THAT(warnings_with({"boundary.1.at=[0,0,0]"}), Contains(HasSubstr("hold it, as at node 1 at (0, 0, 0)")));
}

}  // namespace
}  // namespace cleave::structures
