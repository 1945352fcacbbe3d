#include <locale>

#include "src/input/builtin_cases.hpp"
#include "src/input/embedded_files.hpp"
#include "src/input/input_files.hpp"
#include "src/input/text.hpp"
#include "tests/model/support.hpp"
#include "tests/support/scratch_folder.hpp"

namespace cleave {
namespace {

TEST(CaseFile, NotchedBarHasThePublishedSizes) {
  const Model model = load_model("notched_bar");
  EXPECT_EQ(model.problem.mesh.element_count(), 36'864);
  EXPECT_EQ(model.advice.nodes, 74'257);
  EXPECT_EQ(model.steps, 12'000);
  EXPECT_EQ(model.output.frame_interval, 24e-6 / 24);
  EXPECT_NEAR(model.advice.wave_speeds[0].rayleigh, 939, 0.5);
  EXPECT_NEAR(model.advice.cohesive_zone_elements, 0.365, 1e-3);
  EXPECT_THAT(model.advice.warnings, ElementsAre(HasSubstr("cohesive zone"), HasSubstr("lattice")));
}

TEST(CaseFile, ErrorsNameFileLineKeyAndCure) {
  EXPECT_EQ(refusal("[[material]]\nyoung = 1\npoisson = 0.5\ndensity = 1"),
            "plate.toml:13: material.1.poisson: 0.5 is out of range. Use a value above -1 and below 0.5, such as 0.3.");
  EXPECT_EQ(refusal("", {"material.density=-1"}),
            "--set: material.density: -1 is out of range. Use a positive number, from 1e-60 to 1e60.");
  EXPECT_EQ(
      refusal("stepp = 1"),
      "plate.toml:11: time.stepp: unknown key. Did you mean \"step\"? The keys of [time] are end, step, least_step and "
      "check_every.");
  EXPECT_EQ(refusal("[[cohesive]]\nstrength = 1"),
            "plate.toml:11: cohesive.fracture_energy: this key is missing. Add it, as in fracture_energy = 352.");
  EXPECT_EQ(refusal("[[boundary]]\non = \"botom\"\nfixed = true"),
            "plate.toml:12: boundary.on: no group matches \"botom\". Did you mean \"bottom\"? The mesh's groups are "
            "left, right, top and bottom (lines).");
}

TEST(CaseFile, RefusesBadValuesAndKeysWithNoEffect) {
  const std::vector<std::pair<std::string, std::string>> samples{
      {"time.end=nan", "time.end: nan is out of range"},
      {"time.end=inf", "time.end: inf is out of range"},
      {"time.end=1e-9", "less than one step"},
      {"time.end=1e9", "over the limit"},
      {"time.end=8 us", "no unit"},
      {"time.step=1", "above the stable step"},
      {"time.check_every=1.5", "not a whole number"},
      {"material.young=true", "not a number"},
      {"material.youngs_modulus=1", "Did you mean \"young\"?"},
      {"material.rho=1", "Did you mean \"density\"?"},
      {"time.thickness=1", "belongs to [model]"},
      {"materials.young=1", "Did you mean \"material\"?"},
      {"model.plane=strss", "Did you mean \"stress\"?"},
      {"model.gravity=[0,0,-9.8]", "not a list of two values"},
      {"model.damping=1e9", "within one step"},
      {"mesh.cells=[100000,100000]", "over the limit"},
      {"mesh.refine=13", "over the limit"},
      {"mesh.radius=1", "no effect on a generated rectangle"},
      {"mesh.file=none.msh", "mesh.file: there is no file"},
      {"mesh=3", "not a table"},
      {"mesh=", "no [mesh]"},
      {"material=", "no [[material]]"},
      {"time=", "no [time]"},
      {"static.solver=lu", "is not one of its values"},
      {"heat.initial=0", "conductivity"},
      {"boundary.pinned=true", "belongs to a structure"},
      {"boundary.temperature=1", "the case has no [heat]"},
      {"notch.cut=after_static", "cut between [static] and [time]"},
      {"initial.velocity=[\"1/x\",0]", "gives inf at (0, 0)"},
      {"time.end", "has no ="},
      {"time..end=1", "is not a key"},
      {"time.end.x=1", "holds no keys"},
      {"time.ned=", "no such key to remove"},
      {"material.2.young=1", "use 1 to add one"},
      {"mesh.cells=[4,", "not a valid value"}};
  for (const auto& [change, message] : samples) EXPECT_THAT(refusal("", {change}), HasSubstr(message)) << change;
  EXPECT_THAT(refusal("[output]\nframes = 2\nframe_interval = 1"), HasSubstr("cannot be given with frames"));
  EXPECT_THAT(refusal("step = 2 µs"), StartsWith("plate.toml:11: \"step = 2 µs\" has a special character"));
  EXPECT_THAT(refusal("step = 0,5"), StartsWith("plate.toml:11: \"step = 0,5\" is not valid TOML"));
  EXPECT_THAT(refusal_of([] { load_model("notchd_bar"); }), HasSubstr("Did you mean \"notched_bar\"?"));
}

TEST(CaseFile, OverridesReplaceAddAndRemoveKeys) {
  const Model model = plate(
      std::string(kLaw) + "scatter = 0.5\n[output]\nframes = 4",
      {"mesh.cells=[8, 4]", "mesh.cells.1=1", "model.plane=stress", "cohesive.0.strength=2e6",
       "cohesive.scatter=", "output.frame_interval=1e-3", "title=run #2", "probe.0.at=[1,1]", "probe[1].at=[2,1]"});
  EXPECT_EQ(model.problem.mesh.element_count(), 32);
  EXPECT_EQ(model.problem.plane, Plane::kStress);
  EXPECT_EQ(model.problem.facet_strength[1].normal, 2e6);
  EXPECT_EQ(model.output.frame_interval, 1e-3);
  EXPECT_EQ(model.title, "run #2");
  EXPECT_THAT(model.probe_names, ElementsAre("probe_0", "probe_1"));
  EXPECT_THAT(refusal(std::string(kLaw) + kLaw, {"cohesive.strength=1"}), HasSubstr("as in cohesive.0.strength"));
}

TEST(CaseFile, DefaultsAreAsDocumented) {
  const Model model = plate();
  EXPECT_EQ(model.problem.order, 2);
  EXPECT_EQ(model.problem.kinematics, Kinematics::kFinite);
  EXPECT_EQ(model.problem.time_step, 0.8 * model.advice.stable.step);
  EXPECT_EQ(model.steps, std::round(0.01 / model.problem.time_step));
  EXPECT_EQ(model.output.frame_interval, 0.01 / 50);
  EXPECT_EQ(model.output.history_interval, 0.01 / 500);
  EXPECT_EQ(plate("[output]\nframes = 0").output.frame_interval, 0);
  EXPECT_EQ(model.settings.at("model.plane"), "\"strain\"");
  EXPECT_EQ(model.settings.at("material.0.density"), "1000.0");
}

TEST(CaseFile, MeshKeysScaleRefineAndPickTheGenerator) {
  const Problem fine = plate("", {"mesh.scale=0.5", "mesh.refine=2", "mesh.order=1"}).problem;
  EXPECT_EQ(fine.order, 1);
  EXPECT_EQ(fine.mesh.element_count(), 32 * 16);
  EXPECT_EQ(fine.mesh.area(0), 2.0 / (32 * 16));
  const auto area = [](const std::string& keys) {
    const Mesh mesh = plate("", {"mesh={" + keys + "}"}).problem.mesh;
    double sum = 0;
    for (ElementId element = 0; element < mesh.element_count(); ++element) sum += mesh.area(element);
    return sum;
  };
  // Chords cut a little off each circle.
  EXPECT_NEAR(area("generate='disc', radius=1, element_size=0.1"), 3.1416, 0.01);
  EXPECT_NEAR(area("generate='ring', radii=[1,2], element_size=0.2"), 9.425, 0.03);
  EXPECT_NEAR(area("generate='ring', radii=[1,2], cells=[60,3]"), 9.425, 0.03);
}

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST(CaseFile, ReadsTheSameHoweverItIsTypedOrSaved) {
  const std::string text = kPlate;
  const auto settings = plate().settings;
  for (const std::string& variant :
       {replace_all(text, "\n", "\r\n"), replace_all(text, "\n", "\r"), "\xEF\xBB\xBF" + text, as_utf16(text),
        "# caf\xE9\n" + text, replace_all(text, " = ", "\u00A0=\t"), replace_all(text, "[[material]]", "[material]"),
        replace_all(text, "[time]", "[[time]]"), replace_all(text, "rectangle", "Rectangle"),
        replace_all(text, "[4, 2]", "[4.0, 2e0]"), replace_all(text, "1e9", "1_000_000_000"),
        replace_all(text, "0.25", "\"1 / 4\""), text + "step = 'AUTO'"}) {
    EXPECT_EQ(parse_model(variant, "plate.toml").settings, settings) << variant;
  }
  EXPECT_EQ(plate("[initial]\nvelocity = ['0', '2 * 3']").settings, plate("[initial]\nvelocity = [0, 6]").settings);
}

class DecimalComma : public std::numpunct<char> {
 protected:
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

TEST(CaseFile, IgnoresTheLocale) {
  const std::string more = "[model]\nthickness = \"0.125 * 1.000\"";
  const std::string expected = plate(more).resolved_case;
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  const Model model = plate(more);
  std::locale::global(before);
  EXPECT_EQ(model.problem.thickness, 0.125);
  EXPECT_EQ(model.resolved_case, expected);
}

TEST(CaseFile, RefusesInputPastItsLimits) {
  std::string dotted = "a";
  for (int k = 0; k < 200'000; ++k) dotted += ".a";
  EXPECT_THAT(refusal("[" + dotted + "]"), HasSubstr("plate.toml:11: keys or lists are nested more than 16 deep"));
  EXPECT_THAT(refusal("", {dotted + "=1"}), HasSubstr("is not a key"));
  EXPECT_THAT(refusal("a = " + std::string(100'000, '[')), StartsWith("plate.toml:11: "));
  EXPECT_THAT(refusal(std::string(9 << 20, '#')), HasSubstr("larger than 8 MiB"));
  EXPECT_EQ(plate("", {"title='" + dotted.substr(0, 99) + "'"}).title.size(), 99);
}

/// Every number of a problem, its functions sampled.
std::vector<double> numbers_of(const Problem& problem) {
  std::vector<double> all{problem.thickness, problem.gravity.y, problem.damping, problem.time_step};
  const auto add = [&](auto... values) { (all.push_back(static_cast<double>(values)), ...); };
  for (const Vec2 point : problem.mesh.points) add(point.x, point.y);
  for (const Material& material : problem.materials) add(material.young, material.poisson, material.density);
  for (const auto material : problem.element_to_material) add(material);
  for (const CohesiveLaw& law : problem.laws) add(law.kind, law.friction, law.parameters[0], law.parameters[1]);
  for (const auto law : problem.facet_to_law) add(law);
  for (const FacetStrength& facet : problem.facet_strength) add(facet.normal, facet.shear, facet.fracture_energy);
  for (const InitialField& field : problem.initial_velocity) add(field.value({0.3, 0.7}).x, field.on_element.size());
  for (const Drive& drive : problem.boundaries) add(drive.begin, drive.end, drive.amplitude(1e-3));
  for (const Support& support : problem.supports) add(support.at.element, support.at.node, support.value);
  for (const NodalLoad& load : problem.loads) add(load.at.element, load.at.node, load.force.x, load.force.y);
  for (const Obstacle& obstacle : problem.obstacles) add(obstacle.normal.x, obstacle.normal.y, obstacle.mass);
  for (const Probe& probe : problem.probes) add(probe.element, probe.barycentric[0]);
  return all;
}

TEST(ResolvedCase, GivesTheSameModelFromAnotherFolder) {
  ScratchFolder folder;
  folder.write("mes données/maillé 1.vtk", kGrainsVtk);
  folder.write("mes données/t.csv", "group;young\ngrain=8;2,1e9\n");
  const auto path = folder.write("cas/a.toml", R"toml(title = "a \"b\" \\ é\n"
    mesh = { file = '..\mes données\maillé 1.vtk', refine = 2, jitter = "1 / 7", seed = 9 }
    model = { thickness = 0.1, gravity = [-0.0, -9.81], damping = "pi" }
    material = [{ young = 1234567890.1234567, poisson = 0.3, density = 1e3 },
                { table = "../mes données/t.csv", poisson = 0.1, density = 2e3 }]
    cohesive = [{ law = "PPR", strength = "1e6 * (1 + x)", fracture_energy = 10, weibull_modulus = 7, weibull_length = 1 }]
    initial = { where = "x > 1", velocity = ["sin(x)", 0] }
    boundary = [{ where = "nx < 0", velocity_x = 1, amplitude = [[0, 0], [3e-3, 1]], during = [0, inf] },
                { at = [3, 1], force = [1, 2], amplitude = "exp(-t)" }]
    obstacle = { shape = "wall", point = [0, -1], normal = [1, 3], mass = 1e4 }
    probe = { at = [0.4, 0.3] }
    time = { end = 1e-2 })toml");
  const Model first = load_model(path, {"seed=5"});
  const Model second = load_model(folder.write("far/away/case.toml", first.resolved_case));
  EXPECT_EQ(numbers_of(second.problem), numbers_of(first.problem));
  EXPECT_EQ(second.title, "a \"b\" \\ é\n");
  EXPECT_EQ(second.settings, first.settings);
  EXPECT_EQ(second.resolved_case, first.resolved_case);
}

TEST(ResolvedCase, SettingsFollowAFilesContentAndNotItsPath) {
  ScratchFolder folder;
  const auto settings = [&](const std::string& name, const std::string& content) {
    return plate("", {"mesh={}", "mesh.file=" + folder.write(name, content).string()}).settings;
  };
  EXPECT_EQ(settings("a.vtk", kGrainsVtk), settings("b.vtk", kGrainsVtk));
  EXPECT_NE(settings("a.vtk", kGrainsVtk), settings("a.vtk", replace_all(kGrainsVtk, "3 1 0\n", "3 1.5 0\n")));
}

TEST(BuiltinCases, AreTheFilesInCasesAndNameNoPathOfTheirOwn) {
  const std::filesystem::path folder = CLEAVE_SOURCE_DIR "/cases";
  for (const EmbeddedFile& file : embedded_files()) EXPECT_EQ(file.content, file_text(folder / file.name));
  ASSERT_GE(builtin_cases().size(), 4);
  for (const BuiltinCase& builtin : builtin_cases()) {
    EXPECT_NE(builtin.title, builtin.name);
    const std::string text = builtin_case_text(builtin.name);
    for (const std::string key : {"\nfile = \"", "\ngeometry = \"", "\ntable = \""}) {
      EXPECT_EQ(text.find(key), text.find(key + "builtin:")) << builtin.name;
    }
  }
  EXPECT_THAT(refusal("", {"material.table=builtin:none.csv"}), HasSubstr("no built-in file"));
}

TEST(BuiltinCases, UnpackTheirFilesOnlyWhileTheyAreRead) {
  const auto file = std::ranges::find(embedded_files(), false, &EmbeddedFile::is_case);
  if (file == embedded_files().end()) GTEST_SKIP() << "no built-in case has a file";
  Value value{.content = "builtin:" + std::string(file->name)};
  std::filesystem::path path;
  {
    InputFiles files("");
    path = files.locate(Entry(value, "mesh.geometry"));
    EXPECT_EQ(file_text(path), builtin_case_text(std::string(file->name)));
  }
  EXPECT_FALSE(std::filesystem::exists(path));
  EXPECT_THAT(inline_toml(value), StartsWith("\"builtin:"));
}

}  // namespace
}  // namespace cleave
