#include <fmt/format.h>

#include <algorithm>

#include "tests/model/support.hpp"
#include "tests/support/scratch_folder.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

const Overrides kIrregularPlate{"mesh.element_size=0.1"};
const Overrides kFineCells{"mesh.cells=[24,12]"};

std::vector<std::string> warnings_with(const Model& model, std::string_view word) {
  std::vector<std::string> found = model.advice.warnings;
  std::erase_if(found, [&](const std::string& warning) { return warning.find(word) == std::string::npos; });
  return found;
}

std::vector<std::string> lattice_warnings(const Model& model) { return warnings_with(model, "lattice"); }

double length_with_law(const Problem& problem, int law) {
  double length = 0;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (problem.facet_to_law[id] == law) length += norm(facet_vector(problem.mesh, problem.facets.list[id]));
  }
  return length;
}

Model scripted_plate(const std::string& script, const std::string& more, Overrides overrides = {}) {
  ScratchFolder folder;
  const auto path = folder.write("plate.geo", "SetFactory(\"OpenCASCADE\");\n" + script);
  overrides.insert(overrides.begin(), "mesh={geometry='" + path.string() + "', element_size=0.1}");
  return plate(more, overrides);
}

constexpr const char* kPlateScript = "Rectangle(1) = {0, 0, 0, 4, 2};\n";

TEST(Pattern, IsIrregularOnlyWhereAGeometryCanCrackAndItsScriptHasNotChosen) {
  const auto pattern = [](const Model& model) { return model.settings.at("mesh.pattern"); };
  const Model irregular = scripted_plate(kPlateScript, kLaw);
  EXPECT_EQ(pattern(irregular), R"("irregular")");
  EXPECT_LT(irregular.advice.alignment, 0.1);
  EXPECT_THAT(lattice_warnings(irregular), IsEmpty());

  const Model intact = scripted_plate(kPlateScript, "");
  const Model chosen = scripted_plate(kPlateScript + std::string("Mesh.Algorithm = 6;\n"), kLaw);
  const Model asked = scripted_plate(kPlateScript, kLaw, {"mesh.pattern=gmsh"});
  for (const Model* lattice : {&intact, &chosen, &asked}) {
    EXPECT_EQ(pattern(*lattice), R"("gmsh")");
    EXPECT_TRUE(lattice->problem.mesh.points == intact.problem.mesh.points);
  }
  EXPECT_THAT(lattice_warnings(intact), IsEmpty());
  EXPECT_THAT(lattice_warnings(chosen), ElementsAre(HasSubstr(R"(Set pattern = "irregular")")));
  EXPECT_GT(irregular.advice.stable.step, 0.85 * asked.advice.stable.step);
}

TEST(Pattern, GmshChangesNoOtherMeshAndIrregularIsRefusedWhereItCannotBeHad) {
  EXPECT_TRUE(plate(kLaw, {"mesh.pattern=gmsh"}).problem.mesh.points == plate(kLaw).problem.mesh.points);
  EXPECT_EQ(refusal(kLaw, {"mesh.pattern=irregular"}),
            "--set: mesh.pattern: cells make a lattice. Give element_size in place of cells.");
  EXPECT_EQ(refusal(kLaw, {"mesh.pattern=irregular", "mesh.element_size=1"}), "accepted");
  EXPECT_THAT(refusal_of([] { load_model("polycrystal", {"mesh.pattern=irregular"}); }),
              HasSubstr("a mesh that is already made keeps its pattern"));
}

TEST(LatticeWarning, GivesTheElementSizeThatCuresIt) {
  const Model cells = plate(kLaw, kFineCells);
  EXPECT_NEAR(cells.advice.alignment, 1, 1e-12);
  EXPECT_NEAR(cells.advice.local_alignment, 1, 1e-12);
  EXPECT_THAT(lattice_warnings(cells),
              ElementsAre("plate.toml:1: mesh: the mesh is a lattice, or nearly: its alignment is 1.00. Its rows steer "
                          "the cracks, and can make the body too strong. For an irregular mesh, give element_size = "
                          "0.13 in place of cells."));
  const Model cured = plate(kLaw, {"mesh.element_size=0.13"});
  EXPECT_THAT(lattice_warnings(cured), IsEmpty());
  EXPECT_NEAR(cured.problem.mesh.element_count(), cells.problem.mesh.element_count(), 115);  // a tenth
}

TEST(LatticeWarning, SeesThroughJitterAndFindsGrainsAndParts) {
  EXPECT_THAT(lattice_warnings(scripted_plate(kPlateScript, kLaw, {"mesh.pattern=gmsh", "mesh.jitter=0.25"})),
              testing::SizeIs(1));
  const Model ring = plate(kLaw, {"mesh={generate='ring', radii=[0.9, 1], cells=[300, 5]}"});
  EXPECT_LT(ring.advice.alignment, 0.01);
  EXPECT_THAT(lattice_warnings(ring), ElementsAre(AllOf(HasSubstr("parts of the mesh"), HasSubstr("around ("))));
  EXPECT_THAT(lattice_warnings(plate(kLaw, {"mesh.element_size=0.4", "mesh.refine=3"})),
              ElementsAre(HasSubstr("in place of refine")));
  const std::string patch = R"(Rectangle(2) = {5, 0, 0, 1, 1};
Transfinite Curve{5:8} = 15;
Transfinite Surface{2};
)";
  EXPECT_THAT(lattice_warnings(scripted_plate(kPlateScript + patch, kLaw)),
              ElementsAre(AllOf(HasSubstr("around (5."), HasSubstr("Transfinite"))));
  EXPECT_THAT(lattice_warnings(scripted_plate(kPlateScript + std::string("MeshAlgorithm Surface{1} = 6;\n"), kLaw)),
              ElementsAre(HasSubstr("MeshAlgorithm")));
}

TEST(LatticeWarning, IsSilentWhereCracksHaveNoChoice) {
  for (const char* planes : {"where = 'abs(y - 1) < 1e-9'\n", "where = 'abs(nx * ny) < 1e-9'\n"}) {
    const Model model = plate(kLaw + std::string(planes), kFineCells);
    EXPECT_NEAR(model.advice.alignment, 1, 1e-12);
    EXPECT_THAT(lattice_warnings(model), IsEmpty());
  }
  const std::string weak_plane = "[[cohesive]]\nstrength = 1e30\nfracture_energy = 1\n" + std::string(kLaw);
  EXPECT_THAT(lattice_warnings(plate(weak_plane + "where = 'abs(y - 1) < 1e-9'\n", kFineCells)), IsEmpty());
}

TEST(LatticeWarning, IsSilentOnIrregularMeshesOfAnySize) {
  for (const char* size : {"2", "0.7", "0.45", "0.3", "0.2", "0.1"}) {
    for (int seed = 1; seed <= 10; ++seed) {
      const Overrides mesh{std::string("mesh.element_size=") + size, "mesh.seed=" + std::to_string(seed)};
      EXPECT_THAT(lattice_warnings(plate(kLaw, mesh)), IsEmpty()) << size << ", seed " << seed;
    }
  }
  for (const char* name : {"brazilian", "disc_impact", "exploding_ring", "polycrystal"})
    EXPECT_THAT(lattice_warnings(load_model(name)), IsEmpty()) << name;
}

TEST(IrregularPlate, IsMeshedAlongItsNotchesWhateverTheScaleRefinementOrJitter) {
  const std::string notches = R"([[notch]]
from = [0, 0.001]
to = [0.00123, 0.001]
[[notch]]
from = [0.001, 0.0004]
to = [0.001, 0.0016]
[[notch]]
from = [0.002, 0.0005]
to = [0.0023, 0.0009]
)";
  for (const char* more : {"mesh.refine=0", "mesh.refine=1", "mesh.jitter=0.3"}) {
    const Model model = plate(notches, {"mesh.element_size=0.17", "mesh.scale=1e-3", more});
    EXPECT_NEAR(length_with_law(model.problem, kNotch), 0.00123 + 0.0012 + 0.0005, 1e-15) << more;
  }
  EXPECT_EQ(refusal("[[notch]]\nfrom = [0, 1]\nto = [5, 1]\n", kIrregularPlate),
            "plate.toml:13: notch.to: (5, 1) lies outside the rectangle. Use a point from (0, 0) to (4, 2).");
}

// Among so many, some all but meet, which moves their ends and leaves very short facets.
TEST(IrregularPlate, TakesANetworkOfRandomNotches) {
  std::string notches;
  double length = 0;
  std::uint64_t drawn = 0;
  const auto draw = [&] { return uniform_draw(1, drawn++); };
  for (int k = 0; k < 600; ++k) {
    const Vec2 from{0.3 + 3.4 * draw(), 0.3 + 1.4 * draw()};
    const Vec2 to = from + Vec2{0.4 * draw() - 0.2, 0.4 * draw() - 0.2};
    notches += fmt::format("[[notch]]\nfrom = [{}, {}]\nto = [{}, {}]\n", from.x, from.y, to.x, to.y);
    length += norm(to - from);
  }
  // Where two run together they share facets.
  EXPECT_NEAR(length_with_law(plate(notches, {"mesh.element_size=0.05"}).problem, kNotch), length, 0.005 * length);
}

TEST(IrregularPlate, HasFacetsOnALineThatIsEmbeddedAndElseSaysHowToGetThem) {
  const std::string plane = kLaw + std::string("where = 'abs(y - 0.77) < 1e-9'\n");
  EXPECT_THAT(refusal(plane, kIrregularPlate), HasSubstr("only if mesh.embed lists it"));
  EXPECT_THAT(warnings_with(plate(kLaw + std::string("where = 'abs(y - 0.77) < 0.01'\n"), kIrregularPlate), "embed"),
              ElementsAre(HasSubstr("scattered")));
  const Model model = plate(plane, {"mesh.element_size=0.1", "mesh.embed=[[[0, 0.77], [4, 0.77]]]"});
  EXPECT_NEAR(length_with_law(model.problem, 0), 4, 1e-12);
  EXPECT_THAT(warnings_with(model, "embed"), IsEmpty());
  EXPECT_THAT(refusal("", {"mesh.element_size=0.1", "mesh.embed=[[0, 1], [4, 1]]"}), HasSubstr("a list of lines"));
  EXPECT_THAT(refusal("", {"mesh.embed=[[[0, 1], [4, 1]]]"}), HasSubstr("no effect on a generated rectangle of cells"));
}

TEST(IrregularPlate, WarnsOfANarrowBandAndNotOfAWideOne) {
  for (int seed = 1; seed <= 10; ++seed) {
    const auto warnings = [&](double half_width, const char* embed) {
      const std::string band = fmt::format("{}where = 'abs(x - 2) < {}'\n", kLaw, half_width);
      return warnings_with(plate(band, {"mesh.element_size=0.1", fmt::format("mesh.seed={}", seed), embed}),
                           "scattered");
    };
    const char* const no_line = "mesh.scale=1";
    EXPECT_THAT(warnings(0.025, no_line), testing::SizeIs(1)) << seed;
    EXPECT_THAT(warnings(0.035, no_line), testing::SizeIs(1)) << seed;
    EXPECT_THAT(warnings(0.02, "mesh.embed=[[[1, 0], [1, 2]]]"), testing::SizeIs(1)) << seed;
    EXPECT_THAT(warnings(0.025, "mesh.embed=[[[2, 0], [2, 2]]]"), IsEmpty()) << seed;
    EXPECT_THAT(warnings(0.1, no_line), IsEmpty()) << seed;
  }
}

TEST(Pattern, IsKeptByTheCommandForANewerGmsh) {
  const auto cure = [](const char* law) { return refusal_of([&] { scripted_plate("Unheard(1) = {2};\n", law); }); };
  EXPECT_THAT(cure(kLaw), HasSubstr("gmsh -2 -algo del2d -clmax 0.1"));
  EXPECT_THAT(cure(""), HasSubstr("gmsh -2 -clmax 0.1"));
}

TEST(CoarseMeshWarning, GivesKeysThatCureItOnEveryKindOfMesh) {
  ScratchFolder folder;
  const std::string script = "SetFactory(\"OpenCASCADE\");\nRectangle(1) = {0, 0, 0, 4000, 2000};\n";
  const auto geometry = [&](const char* name, const char* more, const char* keys) {
    return fmt::format("geometry='{}', scale=1e-3{}", folder.write(name, script + more).string(), keys);
  };
  const std::vector<std::pair<std::string, std::string>> samples{
      {"generate='rectangle', size=[4, 2], cells=[4, 2]", "cells"},
      {"generate='rectangle', size=[4, 2], cells=[4, 2], refine=1, jitter=0.3", "cells"},
      {"generate='ring', radii=[1, 2], cells=[12, 2]", "cells"},
      {"generate='disc', radius=1, element_size=0.13", "element_size"},
      {"generate='rectangle', size=[40, 20], element_size=5, scale=0.1, refine=1", "element_size"},
      {geometry("free.geo", "", ", element_size=300"), "element_size"},
      {geometry("unsized.geo", "", ""), "refine"},
      {geometry("grid.geo", "Transfinite Curve{:} = 3;\nTransfinite Surface{1};\n", ", element_size=300"), "refine"},
      {fmt::format("file='{}', refine=1", folder.write("grains.msh", kGrainsMsh).string()), "refine"}};
  for (const auto& [mesh, key] : samples) {
    Overrides overrides{"mesh={" + mesh + "}", "cohesive.fracture_energy=1e3", "time.step=1e-5"};
    const auto warnings = warnings_with(plate(kLaw, overrides), "cohesive zone");
    ASSERT_THAT(warnings, ElementsAre(HasSubstr("set mesh." + key + " = "))) << mesh;
    const std::size_t from = warnings[0].find("mesh." + key);
    overrides.push_back(warnings[0].substr(from, warnings[0].find(R"( and time.step = "auto")") - from));
    overrides.emplace_back("time.step=auto");
    const double elements = plate(kLaw, overrides).advice.cohesive_zone_elements;
    EXPECT_GE(elements, 3) << mesh;
    EXPECT_LT(elements, 8) << mesh;
  }
  EXPECT_THAT(warnings_with(plate(kLaw, {"cohesive.fracture_energy=1e-3"}), "cohesive zone"),
              ElementsAre(HasSubstr("would pass the limit")));
}

TEST(IrregularPlate, IsRefusedPastTheLimitAndRepeatsFromItsResolvedCase) {
  EXPECT_THAT(refusal("", {"mesh.element_size=1e-5"}), AllOf(HasSubstr("element_size"), HasSubstr("over the limit")));
  const Model model = plate(kLaw, {"mesh.element_size=0.3", "mesh.seed=7", "mesh.embed=[[[0, 0.1], [4, 1.3]]]"});
  EXPECT_TRUE(parse_model(model.resolved_case, "again").problem.mesh.points == model.problem.mesh.points);
}

}  // namespace
}  // namespace cleave
