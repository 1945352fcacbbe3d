#include <fmt/format.h>

#include "meshes/given_mesh.hpp"
#include "src/input/remarks.hpp"
#include "tests/model/support.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

using ::testing::Not;

/// Of the plate with a law that its mesh resolves.
std::vector<std::string> warnings_with(const std::string& more, const Overrides& overrides = {}) {
  return plate(kLaw + more, overrides).advice.warnings;
}

constexpr const char* kPulledPlate = R"(
[[boundary]]
on = "left"
displacement_x = 0
[[boundary]]
on = "right"
traction = [1e5, 0]
)";

TEST(Warnings, AnOrdinaryCaseHasNone) { EXPECT_THAT(warnings_with(kPulledPlate), IsEmpty()); }

TEST(Warnings, ACaseMaySayThatNothingIsMeantToCrack) {
  EXPECT_THAT(plate(kPulledPlate).advice.warnings, ElementsAre(HasSubstr("write cohesive = []")));
  const Model elastic = plate(kPulledPlate, {"cohesive=[]"});
  EXPECT_THAT(elastic.advice.warnings, IsEmpty());
  EXPECT_THAT(parse_model(elastic.resolved_case, "again").advice.warnings, IsEmpty());
  EXPECT_EQ(elastic.settings, plate(kPulledPlate).settings);
  EXPECT_EQ(plate("", {"cohesive=[]", "cohesive.strength=1e6", "cohesive.fracture_energy=1"}).problem.laws.size(), 1);
}

TEST(Warnings, ABodyThatNothingLoadsIsToldFromOneThatAnythingDoes) {
  for (const char* idle :
       {"", "[[boundary]]\nfixed = true\n", "[initial]\nvelocity = [0, '0 * x']\n", "[[boundary]]\npressure = 0\n",
        "[[obstacle]]\nshape = 'wall'\npoint = [0, 0]\nnormal = [0, 1]\n"})
    EXPECT_THAT(warnings_with(idle), ElementsAre(HasSubstr("nothing loads the body"))) << idle;
  for (const char* driven : {"[model]\ngravity = [0, -10]\n", "[initial]\nvelocity = [0, 'x > 3']\n",
                             "[initial]\ndisplacement = ['1e-9 * x', 0]\n",
                             "[[boundary]]\non = 'top'\nvelocity_y = 1\n", "[[boundary]]\npressure = 1\n",
                             "[[obstacle]]\nshape = 'wall'\npoint = [0, 0]\nnormal = [0, 1]\nvelocity = [0, 1]\n"})
    EXPECT_THAT(warnings_with(driven), IsEmpty()) << driven;
}

TEST(Warnings, ALoadOnASupportIsNamedUnlessAComponentOrAMomentIsFree) {
  const auto is_wasted = [](const char* outcome) {
    return ElementsAre(AllOf(HasSubstr("boundary.1: its load acts only where supports hold the body, as at (0, "),
                             HasSubstr(outcome)));
  };
  const char* const moved = "boundary.1.on=left";
  EXPECT_THAT(warnings_with(kPulledPlate, {moved}), is_wasted("nothing loads the body"));
  EXPECT_THAT(warnings_with(kPulledPlate, {moved, "time=", "static={}"}), is_wasted("nothing loads the body"));
  EXPECT_THAT(
      warnings_with(kPulledPlate, {moved, "boundary.1.traction=", "boundary.1.pressure=1", "model.gravity=[1,0]"}),
      is_wasted("it moves nothing"));
  EXPECT_THAT(warnings_with(kPulledPlate, {moved, "boundary.1.traction=[1,1]"}), IsEmpty());
  EXPECT_THAT(warnings_with(kPulledPlate, {moved, "boundary.0.during=[0,0.005]"}), IsEmpty());
}

TEST(Warnings, ACoarseMeshIsPlacedAndSaidToToughenTheBody) {
  // The zone is 0.42 long on the right, where the longest facets are 1, and 100 times that on the left.
  const auto with_energy = [](const std::string& energy) {
    return warnings_with(kPulledPlate,
                         {"cohesive.fracture_energy=abs(x - 3) + abs(y - 0.5) < 0.1 ? " + energy + " : 1e5"});
  };
  EXPECT_THAT(with_energy("1e3"), ElementsAre(AllOf(HasSubstr("several times too tough"),
                                                    HasSubstr("2.38% of the facets"),  // 1 of 42
                                                    HasSubstr("the worst at (3, 0.5)"))));
  EXPECT_THAT(with_energy("5e3"), ElementsAre(AllOf(HasSubstr("spans only 2.1"), Not(HasSubstr("tough")))));
  // The plate's 32 triangles, with cells that are 2 and 718 times as fine.
  EXPECT_THAT(with_energy("5e3"), ElementsAre(HasSubstr("(about 130 triangles)")));
  EXPECT_THAT(with_energy("10"), ElementsAre(HasSubstr("(about 16 million triangles)")));
}

/// The plate, with one of its cells' centers moved to `height` over that cell's base.
std::vector<std::string> warnings_with_a_flat_element(double height, const Overrides& overrides = {"time.end=10"}) {
  Mesh mesh = plate().problem.mesh;
  std::ranges::replace(mesh.points, Vec2{2.5, 0.5}, Vec2{2.5, height});
  CaseSource source = parse_case_source(std::string(kPlate) + kLaw + kPulledPlate, "plate.toml", overrides);
  apply_override(source.root, "mesh=");
  source.mesh = list_given_mesh(mesh);
  return build_model(std::move(source)).advice.warnings;
}

TEST(Warnings, ASliverThatSlowsALongRunIsPlaced) {
  // Its neighbors are the next thinnest, at 0.448.
  EXPECT_THAT(warnings_with_a_flat_element(0.003),
              ElementsAre(AllOf(HasSubstr("about 149 times"), HasSubstr("at (2.5, 0.001)"), HasSubstr("0.003 thin"))));
  EXPECT_THAT(warnings_with_a_flat_element(0.1), IsEmpty());
  EXPECT_THAT(warnings_with_a_flat_element(0.003, {"time.end=1e-3"}), IsEmpty());  // it is over in a moment anyway
}

TEST(Warnings, HeatSaysWhereItsZeroLiesAndWhenItsStepsAreNeedless) {
  const auto heated = [](Overrides overrides) {
    overrides.insert(overrides.begin(), {"time=", "static={}", "heat={}", "material.conductivity=50",
                                         "material.heat_capacity=460", "material.expansion=1e-5"});
    return warnings_with("[[boundary]]\non = 'left'\nfixed = true\ntemperature = 20\n", overrides);
  };
  EXPECT_THAT(heated({}), ElementsAre(HasSubstr("free of stress at a temperature of 0, and its boundaries at 20")));
  EXPECT_THAT(heated({"heat.initial=0"}), IsEmpty());
  EXPECT_THAT(
      heated({"heat.end=1", "heat.step=0.1", "boundary.1.on=right", "boundary.1.flux=5", "boundary.1.amplitude=t"}),
      Contains(HasSubstr("free of stress at a temperature of 0")));
  EXPECT_THAT(heated({"heat.end=1", "heat.step=0.1", "boundary.0.amplitude=t"}),
              testing::Not(Contains(HasSubstr("free of stress"))));
  for (const Overrides& warm : std::vector<Overrides>{
           {"boundary.1.on=right", "boundary.1.temperature=0"},
           {"boundary.1.on=right", "boundary.1.film={coefficient=80, ambient=-5}"},
           {"boundary.0.amplitude=1"},
           {"heat.end=1", "boundary.0.amplitude=1+t"},
           {"heat.end=1", "boundary.0.during=[0.5,1]"},
           {"heat.end=1", "boundary.1.on=right", "boundary.1.temperature=5", "boundary.1.amplitude=t"}})
    EXPECT_THAT(heated(warm), Contains(HasSubstr("free of stress at a temperature of 0"))) << warm.back();
  EXPECT_THAT(heated({"boundary.0.temperature=20*sin(pi)"}), Not(Contains(HasSubstr("free of stress"))));
  EXPECT_THAT(heated({"heat.initial=0", "heat.end=300", "heat.step=1e-6"}),
              ElementsAre(AllOf(HasSubstr("heat.step: the heat takes 300000000 steps"), HasSubstr("try 0.3"))));
  EXPECT_THAT(heated({"heat.initial=0", "heat.end=300", "heat.step=1e-2"}), IsEmpty());
}

TEST(Warnings, LikeOnesAreFoldedFromThreeOn) {
  std::vector<std::string> remarks{"a:1: \"x\" at -1e-05.", "b at 1.", "a:22: \"y z\" at 3.5.", "b at 2.",
                                   "a:3: \"\" at 0."};
  fold_alike(remarks);
  EXPECT_THAT(remarks, ElementsAre("a:1: \"x\" at -1e-05. There are 2 more like this.", "b at 1.", "b at 2."));

  std::string late;
  for (int k = 1; k <= 200; ++k) late += fmt::format("[[boundary]]\nvelocity_x = {0}\nduring = [{0}, {0}.5]\n", k);
  EXPECT_THAT(warnings_with(late), ElementsAre(HasSubstr("begins to act. There are 199 more like this.")));
}

TEST(Supports, InManyWindowsConflictExactlyWhenTwoThatOverlapDiffer) {
  int refused = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<std::array<int, 3>> supports;  // begin, end, velocity
    std::string text;
    bool conflict = false;
    for (int k = 0; k < 5; ++k) {
      const auto draw = [&](int part, int count) {
        return static_cast<int>(count * uniform_draw(trial, 3 * k + part));
      };
      const int begin = draw(0, 16), end = begin + 1 + draw(1, 5), velocity = draw(2, 2);
      for (const auto& other : supports) conflict |= begin < other[1] && other[0] < end && velocity != other[2];
      supports.push_back({begin, end, velocity});
      text += fmt::format("[[boundary]]\nat = [1, 1]\nvelocity_x = {}\nduring = [{}, {}]\n", velocity, begin, end);
    }
    EXPECT_THAT(refusal(text), HasSubstr(conflict ? "conflicting supports" : "accepted")) << text;
    refused += conflict ? 1 : 0;
  }
  EXPECT_GT(refused, 10);
  EXPECT_LT(refused, 90);
}

TEST(ManySelections, FindWhatEachWouldAlone) {
  std::string all;
  std::vector<FacetId> notched;
  std::vector<ElementId> held;
  const Overrides fine{"mesh.cells=[16,8]"};
  for (int k = 0; k < 40; ++k) {
    const Vec2 from{0.25 * (1 + k % 14), 0.5 * (1 + std::floor(k / 14.0))};
    const std::string one = fmt::format(
        "[[notch]]\nfrom = [{}, {}]\nto = [{}, {}]\n[[boundary]]\nfixed = true\nat = [{}, {}]\n", from.x, from.y + 1e-3,
        from.x + 0.25 * (k % 2), from.y + 0.25, 6 * uniform_draw(1, k) - 1, 4 * uniform_draw(2, k) - 1);
    const Problem alone = plate(one, fine).problem;
    for (FacetId facet = 0; facet < alone.facets.count(); ++facet) {
      if (alone.facet_to_law[facet] == kNotch) notched.push_back(facet);
    }
    for (const Support& support : alone.supports) held.push_back(support.at.element);
    all += one;
  }
  const Problem together = plate(all, fine).problem;
  EXPECT_EQ(std::ranges::count(together.facet_to_law, kNotch), 60);
  for (const FacetId facet : notched) EXPECT_EQ(together.facet_to_law[facet], kNotch);
  EXPECT_TRUE(std::ranges::equal(together.supports, held, {}, [](const Support& one) { return one.at.element; }));
}

TEST(Limits, AreExceededByANumberThatShowsIt) {
  EXPECT_THAT(refusal("", {"mesh.cells=[7906,7906]"}), HasSubstr("250019344 triangles, over the limit of 250000000"));
}

}  // namespace
}  // namespace cleave
