#include <numbers>

#include "kernels/heat/fields.hpp"
#include "tests/solvers/heat/support.hpp"

namespace cleave {
namespace {

using std::numbers::pi;

/// Between the nodes too, since at them a scheme can be better than its order.
template <class Exact>
double root_mean_square_error(SolvedHeat& heated, const Exact& exact) {
  heated.problem.source.formula = [&](const heat::Point& at) { return at.temperature - exact(at.position); };
  double sum = 0;
  double count = 0;
  for (const heat::Cells& cells : heated.problem.cells) {
    for (const double error : heat::sample_field(heated.problem, cells, heat::kSource, {0, heated.last(), {}})) {
      sum += error * error;
      ++count;
    }
  }
  return std::sqrt(sum / count);
}

TEST(Conduction, EveryKindOfBoundaryGivesALinearFieldToRoundOff) {
  for (const auto kind : UnitBody::kKinds) {
    const UnitBody body(kind, 2);
    const std::string field = body.is_solid() ? "1 + 2*x + 3*y - z" : "1 + 2*x + 3*y";
    const Model model =
        body.model(fmt::format(R"toml(
      heat.tolerance = 1e-13
      probe.at = {1}
      [[boundary]]
      where = "nx < -0.5"
      temperature = "{0}"
      [[boundary]]
      where = "nx > 0.5"
      film = {{ coefficient = 4, ambient = "{0} + 0.5" }}
      [[boundary]]
      where = "abs(nx) < 0.5"
      flux = "3 * ny{2}")toml",
                               field, body.vector("0.31, 0.62", "0.2"), body.is_solid() ? " - nz" : ""));
    const SolvedHeat heated(model);
    EXPECT_LT(heated.error_against([](Vec3 p) { return 1 + 2 * p.x + 3 * p.y - p.z; }), 1e-11) << kind;
    EXPECT_NEAR(heated.probe(), body.is_solid() ? 3.28 : 3.48, 1e-11) << kind;
    EXPECT_THAT(heated.inflows.back(), testing::Pointwise(testing::DoubleNear(1e-10), {-2.0, 2.0, 0.0})) << kind;
  }
}

TEST(Conduction, TheErrorOfAManufacturedPoissonProblemFallsAtTheElementsOrder) {
  for (const auto kind : {UnitBody::kT3, UnitBody::kT6, UnitBody::kTetrahedra, UnitBody::kPrisms}) {
    std::vector<double> errors;
    for (const int side : {6, 12}) {
      const UnitBody body(kind, side);
      const double across = body.is_solid() ? 3 : 2;
      SolvedHeat heated(body.model(fmt::format(R"toml(
        heat.source = "{0} * pi^2 * sin(pi*x) * sin(pi*y) * cos(pi*z)"
        boundary.temperature = "sin(pi*x) * sin(pi*y) * cos(pi*z)")toml",
                                               across)));
      errors.push_back(root_mean_square_error(
          heated, [](Vec3 p) { return std::sin(pi * p.x) * std::sin(pi * p.y) * std::cos(pi * p.z); }));
    }
    EXPECT_NEAR(std::log2(errors[0] / errors[1]), kind == UnitBody::kT6 ? 3 : 2, 0.15) << kind;
  }
}

TEST(Conduction, AHalfSpaceCooledThroughAFilmFollowsTheErfcSolution) {
  const double film = 5e4, conductivity = 31, reach = std::sqrt(conductivity / (3980 * 880.0) * 0.05);
  for (const int order : {1, 2}) {
    const SolvedHeat heated(parse_model(R"toml(
      mesh = { generate = "rectangle", size = [5e-3, 1e-4], cells = [50, 1] }
      material = { conductivity = 31, heat_capacity = 880, density = 3980 }
      heat = { initial = 1, end = 0.05, step = 2.5e-4 }
      boundary = { on = "left", film = { coefficient = 5e4, ambient = 0 } })toml",
                                        "slab.toml", {fmt::format("mesh.order={}", order)}));
    for (std::size_t site = 0; site < heated.last().size(); ++site) {
      const double depth = heated.problem.points[site].x / (2 * reach);
      const double biot = film * reach / conductivity;
      const double exact = std::erf(depth) + std::exp(biot * (2 * depth + biot)) * std::erfc(depth + biot);
      ASSERT_NEAR(heated.last()[site] / exact, 1, 0.01) << order;
    }
    EXPECT_THAT(heated.report.warnings, testing::IsEmpty());
  }
}

TEST(Conduction, LayersInSeriesAddTheirResistances) {
  const SolvedHeat heated(parse_model(R"toml(
    mesh = { generate = "rectangle", size = [2, 1], cells = [4, 2] }
    model.thickness = 0.1
    material = [{ conductivity = 1 }, { where = "x > 1", conductivity = 4 }]
    boundary = [{ on = "left", temperature = 100 }, { on = "right", temperature = 0 }]
    probe.at = [1, 0.3]
    [heat])toml",
                                      "wall.toml"));
  EXPECT_NEAR(heated.probe(), 20, 1e-7);
  EXPECT_NEAR(heated.inflows.back()[0], 0.1 * 100 / (1 + 0.25), 1e-7);
}

TEST(Conduction, AFilmThatDwarfsTheRestOfTheLoadStillLeavesTheInsideSolved) {
  const SolvedHeat heated(UnitBody(UnitBody::kT3, 6).model(R"toml(
    heat.solver = "cg"
    boundary = [{ on = "left", film = { coefficient = 1e14, ambient = 1 } }, { on = "right", temperature = 0 }])toml"));
  EXPECT_LT(heated.error_against([](Vec3 p) { return 1 - p.x; }), 1e-6);
}

TEST(Conduction, AFilmLostInRoundOffEndsWithAnErrorAndNoField) {
  for (const std::string solver : {"auto", "cg", "bicgstab", "cholesky", "gauss"}) {
    const Model model =
        UnitBody(UnitBody::kT3, 3)
            .model("heat.source = 1\nboundary.film = { coefficient = 1e-30, ambient = 0 }", {"heat.solver=" + solver});
    EXPECT_THAT(message_of<RunError>([&] { SolvedHeat{model}; }), testing::ContainsRegex("singular|did not converge"))
        << solver;
  }
}

TEST(Conduction, HeatCrossesANotchWhoseFacesCanBeCooled) {
  const std::string slab = R"toml(
    mesh = { generate = "rectangle", size = [2, 1], cells = [4, 2] }
    material.conductivity = 1
    notch = { name = "slot", from = [1, 0], to = [1, 1] }
    probe.at = [2, 0.5]
    [heat]
    [[boundary]]
    on = "left"
    temperature = 9
  )toml";
  const Model model = parse_model(slab, "slab.toml");
  EXPECT_THAT(model.advice.notes, testing::Contains(testing::HasSubstr("heat crosses a notch")));
  EXPECT_NEAR(SolvedHeat(model).probe(), 9, 1e-7);
  const std::string cooled = "[[boundary]]\non = 'slot'\nfilm = { coefficient = 1, ambient = 0 }";
  EXPECT_NEAR(SolvedHeat(parse_model(slab + cooled, "slab.toml")).probe(), 9.0 / (1 + 2), 1e-7);  // two faces
}

TEST(TransientHeat, StoresWhatSourceAndFluxPutInWhileTheyAct) {
  for (const auto kind : UnitBody::kKinds) {
    const UnitBody body(kind, 2);
    // The source gives 3 and the flux 2; a last long wait then evens the body out.
    const SolvedHeat heated(body.model(R"toml(
      heat = { initial = 10, source = "t < 30.5 ? 0.1 : 0", end = 60, step = 1 }
      boundary = { where = "nx > 0.5", flux = 0.1, amplitude = 2, during = [5, 15] })toml",
                                       {"material.density=2", "material.heat_capacity=0.25"}));
    EXPECT_LT(heated.error_against([](Vec3) { return 10 + (3 + 2) / 0.5; }), 1e-6) << kind;
    EXPECT_EQ(heated.inflows[5][0], 0);
    EXPECT_NEAR(heated.inflows[6][0], 0.2, 1e-12);
    EXPECT_EQ(heated.inflows[16][0], 0);
  }
}

TEST(TransientHeat, FollowsARampedTemperatureAndLetsGoAfterIt) {
  // T = t + x^2 / 2 is within reach of both T6 and implicit Euler.
  const SolvedHeat heated(UnitBody(UnitBody::kT6, 2).model(R"toml(
    heat = { initial = "x^2 / 2", end = 2, step = 0.25 }
    boundary = [{ on = "left", temperature = 1, amplitude = "t", during = [0, 1] }, { on = "right", flux = 1 }])toml"));
  EXPECT_LT(heated.error_against([](Vec3 p) { return 2 + p.x * p.x / 2; }), 1e-7);
}

TEST(TransientHeat, AFilmThatStopsLeavesTheBodyAtItsTemperature) {
  const SolvedHeat heated(UnitBody(UnitBody::kT3, 2)
                              .model(R"toml(
    heat = { end = 20, step = 1 }
    boundary = { on = "left", film = { coefficient = 1, ambient = 4 }, amplitude = [[0, 0], [2, 2]], during = [0, 2] })toml",
                                     {"material.conductivity=1e5"}));
  // Each step halves the gap to the ambient temperature, which is 4 and then 8.
  EXPECT_LT(heated.error_against([](Vec3) { return 5.0; }), 1e-3);
}

TEST(TransientHeat, StepsFarSmallerThanTheTemperatureStillAddUp) {
  for (const std::string conductivity : {"1", "1 + T / 1e3"}) {
    const SolvedHeat heated(
        UnitBody(UnitBody::kT6, 2)
            .model("heat = { initial = 300, source = 1e-3, end = 1, step = 0.02, solver = 'cg', tolerance = 1e-5 }",
                   {"material.conductivity=" + conductivity}));
    EXPECT_LT(heated.error_against([](Vec3) { return 300.001; }), 1e-7);
  }
}

TEST(TransientHeat, CoolsAllTheWayToZero) {
  const SolvedHeat heated(
      UnitBody(UnitBody::kT3, 3)
          .model("heat = { initial = 1, end = 2000, step = 10, solver = 'cg' }\nboundary.temperature = 0"));
  EXPECT_THAT(heated.last(), testing::Each(0.0));
}

TEST(TransientHeat, WarnsWhenAStepIsTooShortForQuadraticElements) {
  const std::string shock = "heat = { initial = 1, end = 1e-5, step = 1e-5 }\nboundary.temperature = 0";
  EXPECT_THAT(SolvedHeat(UnitBody(UnitBody::kT6, 4).model(shock)).report.warnings,
              testing::ElementsAre(testing::HasSubstr("overshoots")));
  EXPECT_LT(std::ranges::max(SolvedHeat(UnitBody(UnitBody::kT3, 4).model(shock)).last()), 1.001);
}

TEST(Picard, AConductivityThatRisesWithTemperatureGivesKirchhoffsProfile) {
  const SolvedHeat heated(UnitBody(UnitBody::kT6, 8)
                              .model(R"toml(
    heat = {}
    boundary = [{ on = "left", temperature = 0 }, { on = "right", temperature = 1 }])toml",
                                     {"material.conductivity='1 + T'"}));
  EXPECT_LT(heated.error_against([](Vec3 p) { return std::sqrt(1 + 3 * p.x) - 1; }), 2e-4);
  EXPECT_NEAR(heated.inflows.back()[1], 1.5, 1e-5);
  EXPECT_GT(heated.report.picard_iterations, 2);
}

TEST(Picard, ACapacityLinearInTemperatureStoresTheExactHeatInLongSteps) {
  const SolvedHeat heated(UnitBody(UnitBody::kPrisms, 1)
                              .model("heat = { source = 2, end = 2, step = 1 }", {"material.heat_capacity='1 + T'"}));
  EXPECT_LT(heated.error_against([](Vec3) { return 2.0; }), 1e-6);  // T + T^2 / 2 = 4
}

TEST(Picard, WarnsOfAPeakOfCapacityThatAStepJumpsOver) {
  const auto warnings_with = [](const std::string& capacity) {
    return SolvedHeat(UnitBody(UnitBody::kT3, 1)
                          .model("heat = { source = 8, end = 1, step = 1 }", {"material.heat_capacity=" + capacity}))
        .report.warnings;
  };
  EXPECT_THAT(warnings_with("1 < T and T < 2 ? 20 : 1"), testing::ElementsAre(testing::HasSubstr("varies sharply")));
  EXPECT_THAT(warnings_with("1 + T"), testing::IsEmpty());
}

TEST(Picard, RadiationAsAFilmSettlesThoughPlainIterationSwings) {
  const SolvedHeat heated(UnitBody(UnitBody::kT3, 2).model(R"toml(
    heat = {}
    boundary = [{ on = "left", flux = 81 }, { on = "right", film = { coefficient = "T^3", ambient = 0 } }])toml"));
  EXPECT_LT(heated.error_against([](Vec3 p) { return 3 + 81 * (1 - p.x); }), 1e-4);
}

TEST(Picard, StepsBackFromAnIterateBeyondAFormulasRange) {
  // The first iterate reaches 12, where the conductivity is not defined. T + T^2 / 2 = 12 x.
  const SolvedHeat heated(UnitBody(UnitBody::kT6, 8)
                              .model(R"toml(
    heat = {}
    boundary = [{ on = "left", temperature = 0 }, { on = "right", flux = 12 }]
    probe.at = [1, 0.5])toml",
                                     {"material.conductivity=T < 5 ? 1 + T : -1"}));
  EXPECT_NEAR(heated.probe(), 4, 1e-3);
  EXPECT_THAT(
      message_of<algebra::NotConverged>([] {
        SolvedHeat{UnitBody(UnitBody::kT3, 2)
                       .model("heat.source = 99\nboundary.temperature = 0", {"material.conductivity=T < 5 ? 1 : -1"})};
      }),
      testing::HasSubstr("material.conductivity"));
}

TEST(Picard, ARunawayEndsWithAnErrorAndNoField) {
  const Model model = UnitBody(UnitBody::kT3, 3).model("heat.source = '100 * (1 + T)'\nboundary.temperature = 0");
  EXPECT_THAT(message_of<algebra::NotConverged>([&] { SolvedHeat{model}; }),
              testing::HasSubstr("There may be no steady state"));
}

TEST(Convection, SupgGivesTheProfileAtAPecletNumberOf50WherePlainGalerkinOscillates) {
  const std::string channel = R"toml(
    mesh = { generate = "rectangle", size = [1, 0.2], cells = [20, 4], order = 1 }
    material = { conductivity = 5e-4, heat_capacity = 1, density = 1 }
    heat = { velocity = [1, 0], solver = "bicgstab" }
    boundary = [{ on = "left", temperature = 1 }, { on = "right", temperature = 0 }])toml";
  const auto exact = [](Vec3 p) { return 1 - std::exp((p.x - 1) / 5e-4); };
  const SolvedHeat upwind(parse_model(channel, "channel.toml"));
  EXPECT_LT(std::ranges::max(upwind.last()), 1.1);
  for (std::size_t site = 0; site < upwind.last().size(); ++site) {
    const Vec3 point = upwind.problem.points[site];
    if (point.x > 0.96) continue;  // the layer is far thinner than the last cell
    ASSERT_NEAR(upwind.last()[site], exact(point), point.x < 0.86 ? 0.01 : 0.1) << point.x;
  }
  const SolvedHeat plain(parse_model(channel, "channel.toml", {"heat.supg=false", "heat.solver=auto"}));
  EXPECT_GT(plain.error_against(exact), 0.5);
  EXPECT_THAT(plain.report.warnings, testing::ElementsAre(testing::HasSubstr("overshoots")));
}

TEST(Convection, SupgLeavesExactWhatTheElementsCanHold) {
  for (const auto kind : UnitBody::kKinds) {
    const UnitBody body(kind, 3);
    // T = t + x + 2 y + c x^2, carried by (50 y, 30, 7).
    const int c = kind == UnitBody::kT6 ? 1 : 0;
    const SolvedHeat heated(body.model(fmt::format(R"toml(
      heat = {{ initial = "x + 2*y + {0}*x^2", velocity = {1}, source = "61 + 50*y*(1 + 2*{0}*x) - 2*{0}", end = 1, step = 0.5 }}
      [[boundary]]
      where = "nx < -0.5 or ny < -0.5"
      film = {{ coefficient = 1e3, ambient = 1 }}
      amplitude = "t"
      [[boundary]]
      where = "nx < -0.5 or ny < -0.5"
      flux = "1e3 * (x + 2*y + {0}*x^2)"
      [[boundary]]
      flux = "nx * (1 + 2*{0}*x) + 2*ny")toml",
                                                   c, body.vector("'50 * y', 30", "7"))));
    EXPECT_LT(heated.error_against([&](Vec3 p) { return 1 + p.x + 2 * p.y + c * p.x * p.x; }), 1e-7) << kind;
  }
}

}  // namespace
}  // namespace cleave
