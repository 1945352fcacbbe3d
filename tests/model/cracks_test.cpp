#include <algorithm>

#include "tests/model/support.hpp"

namespace cleave {
namespace {

const std::string kCohesive = kLaw;
constexpr const char* kHalfNotch = "[[notch]]\nfrom = [0, 1]\nto = [2, 1]\n";

std::vector<double> strengths_of(const Model& model) {
  std::vector<double> strengths;
  for (FacetId facet = 0; facet < model.problem.facets.count(); ++facet) {
    if (model.problem.facet_to_law[facet] >= 0) strengths.push_back(model.problem.facet_strength[facet].normal);
  }
  return strengths;
}

TEST(Notch, CutsTheFacetsOnItsLineAndOverrulesLaws) {
  const Model model = plate(kCohesive + kHalfNotch + kHalfNotch);
  EXPECT_THAT(middles_with_law(model.problem, kNotch), ElementsAre(std::pair(0.5, 1.0), std::pair(1.5, 1.0)));
  EXPECT_EQ(model.advice.crackable_facets, (3 * 32 - 12) / 2 - 2);
  EXPECT_EQ(model.advice.nodes, plate().advice.nodes + 4);
  EXPECT_EQ(middles_with_law(plate("[[notch]]\nfrom = [1.0001, 1]\nto = [0, 0]").problem, kNotch).size(), 2);
}

TEST(Notch, MustBeCoveredByFacets) {
  EXPECT_THAT(refusal("[[notch]]\nfrom = [0, 1]\nto = [2.4, 1]"), HasSubstr("there is a gap after (2, 1)"));
  EXPECT_THAT(refusal("[[notch]]\nfrom = [0, 0.7]\nto = [2, 0.7]"), HasSubstr("there is a gap after (0, 0.7)"));
  EXPECT_THAT(refusal("[[notch]]\nfrom = [0, 0]\nto = [2, 0]"), HasSubstr("nothing to cut"));
  EXPECT_THAT(refusal("[[notch]]\nfrom = [0, 1]\nto = [0, 1]"), HasSubstr("no length"));
  EXPECT_THAT(refusal(kHalfNotch, {"notch.where=x>1"}), HasSubstr("no effect"));
}

TEST(Cohesive, ALawTakesItsOwnKeysOnly) {
  const CohesiveLaw law = plate(kCohesive + "law = 'ppr'\nbeta = 3\nfriction = 0.2").problem.laws[0];
  EXPECT_EQ(law_catalog()[law.kind].name, "ppr");
  EXPECT_THAT(law.parameters, ElementsAre(0, 2, 3, 0));
  EXPECT_EQ(law.friction, 0.2);
  EXPECT_THAT(refusal(kCohesive + "beta = 3"), HasSubstr("set law = \"ppr\""));
  EXPECT_THAT(refusal(kCohesive + "law = 'ppr'\nalpha = 0.5"), HasSubstr("cohesive.alpha: 0.5 is out of range"));
  EXPECT_THAT(refusal(kCohesive, {"cohesive.strength=1e6*(x-2)"}), HasSubstr("out of range"));
  EXPECT_THAT(refusal(kCohesive + "weibull_modulus = 5"), HasSubstr("weibull_length: this key is missing"));
  EXPECT_THAT(refusal(kCohesive + "weibull_modulus = 5\nscatter = 0.1"), HasSubstr("cannot be given with scatter"));
}

TEST(Cohesive, ScatterFillsItsBandAndScalesBothStrengthsAlike) {
  const std::string law = kCohesive + "scatter = 0.1\nshear_strength = 4e6";
  const Model model = plate(law, {"mesh.refine=3"});
  const auto [low, high] = std::ranges::minmax(strengths_of(model));
  EXPECT_NEAR(low, 0.9005e6, 0.0005e6);  // 3,000 draws come this close to each end
  EXPECT_NEAR(high, 1.0995e6, 0.0005e6);
  for (const FacetStrength& facet : model.problem.facet_strength) EXPECT_EQ(facet.shear, 4 * facet.normal);
  EXPECT_NE(strengths_of(plate(law, {"seed=2"})), strengths_of(plate(law)));
  // A facet's draw does not depend on which others are selected.
  EXPECT_THAT(strengths_of(plate(law + "\nwhere = 'x > 3'")), ::testing::IsSubsetOf(strengths_of(plate(law))));
}

TEST(Cohesive, WeibullStrengthsFollowTheWeakestLinkOnAnyMesh) {
  for (const int cells : {40, 80}) {
    const auto strengths =
        strengths_of(plate(kCohesive + "where = 'abs(nx) == 1'\nweibull_modulus = 5\nweibull_length = 0.05",
                           {"mesh.cells=[100," + std::to_string(cells) + "]"}));
    const auto weaker = std::ranges::count_if(strengths, [](double strength) { return strength < 0.9e6; });
    const double expected = 1 - std::exp(-(2.0 / cells) / 0.05 * std::pow(0.9, 5));
    // Three standard deviations of 4,000 draws.
    EXPECT_NEAR(static_cast<double>(weaker) / static_cast<double>(strengths.size()), expected, 0.024);
  }
}

TEST(Jitter, LeavesNotchesAndInterfacesWhereTheyWereDrawn) {
  const std::string more = kCohesive + kCohesive + "where = 'x == 3'\n" + kHalfNotch +
                           "[[material]]\nwhere = 'y > 1.5'\nyoung = 2e9\npoisson = 0\ndensity = 900";
  const auto straight = plate(more, {"mesh.refine=1"}).problem.mesh.points;
  const auto shaken = plate(more, {"mesh.refine=1", "mesh.jitter=0.2"}).problem.mesh.points;
  for (std::size_t k = 0; k < straight.size(); ++k) {
    const auto [x, y] = straight[k];
    const bool is_pinned = x == 0 || x == 4 || y == 0 || y == 2 || x == 3 || (y == 1 && x <= 2) || y == 1.5;
    if (!is_pinned && y > 1) continue;  // the materials' border zigzags there
    EXPECT_EQ(shaken[k] == straight[k], is_pinned) << x << ", " << y;
  }
  EXPECT_FALSE(shaken == plate(more, {"mesh.refine=1", "mesh.jitter=0.2", "mesh.seed=2"}).problem.mesh.points);
}

TEST(Advice, IsSilentOnASoundCase) {
  EXPECT_THAT(plate(kCohesive, {"model.gravity=[0,-10]"}).advice.warnings, IsEmpty());
}

TEST(Advice, WaveSpeedsAreThoseOfAPoissonSolid) {
  const auto speeds = plate().advice.wave_speeds[0];
  EXPECT_NEAR(speeds.shear, std::sqrt(4e5), 1e-9);
  EXPECT_NEAR(speeds.pressure, std::sqrt(3) * speeds.shear, 1e-9);
  EXPECT_NEAR(speeds.rayleigh, std::sqrt(2 - 2 / std::sqrt(3)) * speeds.shear, 1e-9);
  EXPECT_NEAR(plate("", {"model.plane=stress"}).advice.wave_speeds[0].pressure, std::sqrt(1e6 / 0.9375), 1e-9);
}

TEST(Advice, WarnsOfEachDoubt) {
  const std::vector<std::pair<std::string, std::string>> samples{
      {"cohesive=", "nothing may crack"},
      {"cohesive.fracture_energy=1e3", "spans only 0.42 elements"},
      {"cohesive.strength=100", "mixed units"},
      {"material.young=2.1e5", "mixed units"},
      {"material.density=7.8", "mixed units"},
      {"mesh={generate='rectangle', size=[4000, 20], cells=[200, 1]}", "mesh.scale"}};
  for (const auto& [change, warning] : samples) {
    EXPECT_THAT(plate(kCohesive, {change}).advice.warnings, Contains(HasSubstr(warning))) << change;
  }
}

TEST(Advice, SaysWhetherSeparatePiecesTouch) {
  EXPECT_THAT(plate(kCohesive, {"notch.where=y==1", "model.contact=crack_faces"}).advice.warnings,
              Contains(HasSubstr("2 pieces, which pass through each other")));
  EXPECT_THAT(plate(kCohesive, {"notch.where=y==1", "model.contact=all"}).advice.notes,
              Contains(HasSubstr("2 pieces, which can collide but are not joined")));
}

TEST(Advice, WarnsJustWhenTheInitialStressPassesTheStrength) {
  const auto warnings = [](const std::string& displacement, const char* kinematics, const char* order) {
    return plate(kCohesive + "[initial]\ndisplacement = " + displacement, {kinematics, order}).advice.warnings;
  };
  const char* small = "model.kinematics=small";
  // lambda + 2 mu = 1.2e9, so the strength is reached at a strain of 8.33e-4.
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    EXPECT_THAT(warnings("[0, '8.3e-4 * y']", small, order), IsEmpty());
    EXPECT_THAT(warnings("[0, '8.4e-4 * y']", small, order),
                ElementsAre(HasSubstr("strength of 4 facets, 1.01 times")));
    EXPECT_THAT(warnings("['-y - x', 'x - y']", "model.kinematics=finite", order), IsEmpty());  // a quarter turn
  }
  EXPECT_THAT(warnings("['1e-3 * x^2', 0]", small, "mesh.order=2"), ElementsAre(HasSubstr("7.2 times at (3, ")));
}

}  // namespace
}  // namespace cleave
