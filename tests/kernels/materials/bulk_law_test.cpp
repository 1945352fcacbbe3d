#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "kernels/dynamics/bulk.hpp"
#include "src/model/model.hpp"
#include "tests/support/draws.hpp"

// One element under each bulk law, against closed forms. All have E = 1000 and nu = 0.25, so lambda = mu = 400.
namespace cleave {
namespace {

constexpr double kShearModulus = 400, kBulkModulus = 2000.0 / 3;
constexpr const char* kIsotropic = "young = 1000, poisson = 0.25, ";
constexpr const char* kMises = "law = 'von_mises', yield_stress = 2, hardening = 30";
constexpr const char* kRock = "law = 'drucker_prager', cohesion = 1, friction_angle = 30, dilation_angle = ";

Mat2 stretched(double x, double y) { return {{x, 0}, {0, y}}; }
Mat2 turned(double angle) { return {{std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}}; }

double mises_stress(const CauchyStress& s) {
  const Vec3 differences{s.xx - s.yy, s.yy - s.zz, s.zz - s.xx};
  return std::sqrt(0.5 * dot(differences, differences) + 3 * s.xy * s.xy);
}

class OneElement {
 public:
  static constexpr double kStep = 1e-3;

  explicit OneElement(const std::string& material, const std::string& model = "")
      : model_(parse_model(fmt::format("mesh = {{ generate = 'rectangle', size = [1, 1], cells = [1, 1] }}\n"
                                       "material = [{{ density = 2, {} }}]\nmodel = {{ {} }}\n"
                                       "time = {{ end = 1, step = {} }}",
                                       material, model, kStep),
                           "element")),
        bulk_(model_.problem) {}

  /// One step to these nodal displacements.
  const ElementStress& move_to(const NodalVectors<2>& u) {
    const Problem& problem = model_.problem;
    NodalVectors<2> velocity;
    for (int k = 0; k < 6; ++k) velocity[k] = 1 / kStep * (u[k] - u_[k]);
    ElementSetting setting{bulk_.setting_of(0), shape(), 1, thermal_strain};
    if (sums_flow_across) setting.point.across_from_volume = false;
    last_ = problem.kinematics == Kinematics::kFinite
                ? update_element<Formulation<2, true>>(setting, u, velocity, state)
                : update_element<Formulation<2, false>>(setting, u, velocity, state);
    const NodalVectors<2> now = stress_forces<2>(shape(), 1.0, [&](int side) { return last_.nominal[side]; }).force;
    for (int k = 0; k < 6; ++k) work -= 0.5 * dot(force_[k] + now[k], u[k] - u_[k]);
    force_ = now;
    u_ = u;
    return last_;
  }

  /// Through the uniform deformation gradients `path(share)`, for shares up to 1.
  template <class Path>
  CauchyStress follow(const Path& path, int steps = 400) {
    for (int step = 1; step <= steps; ++step) {
      const Mat2 f = path(static_cast<double>(step) / steps);
      NodalVectors<2> u;
      for (int k = 0; k < 6; ++k)
        u[k] = f * model_.problem.mesh.node_position(0, k) - model_.problem.mesh.node_position(0, k);
      move_to(u);
    }
    return last_.cauchy[0];
  }

  [[nodiscard]] Shape<double> shape() const { return shape_of(model_.problem.mesh, 0); }
  [[nodiscard]] Vec2 side() const { return model_.problem.mesh.corner(0, 1) - model_.problem.mesh.corner(0, 0); }
  [[nodiscard]] double plastic_strain() const { return state.points[0].hardening.plastic_strain; }
  [[nodiscard]] double energy() const { return last_.energy; }

  ElementState state{};
  double work = 0;  // of the nodal forces
  bool sums_flow_across = false;
  std::array<double, 3> thermal_strain{};

 private:
  Model model_;
  Bulk bulk_;
  NodalVectors<2> u_{}, force_{};
  ElementStress last_{};
};

std::string isotropic_with(const std::string& law) { return kIsotropic + law; }

TEST(VonMises, InUniaxialStrainYieldsHardensAndUnloadsElastically) {
  OneElement element(isotropic_with(kMises), "kinematics = 'small'");
  const double plastic = (2 * kShearModulus * 0.05 - 2) / (3 * kShearModulus + 30);
  const double peak = kBulkModulus * 0.05 + 2.0 / 3 * (2 + 30 * plastic);
  EXPECT_NEAR(element.follow([](double s) { return stretched(1 + 0.05 * s, 1); }).xx, peak, 1e-10);
  EXPECT_NEAR(element.plastic_strain(), plastic, 1e-12);
  EXPECT_NEAR(element.follow([](double s) { return stretched(1.05 - 0.002 * s, 1); }).xx, peak - 1200 * 0.002, 1e-10);
  EXPECT_NEAR(element.plastic_strain(), plastic, 1e-12);
}

TEST(VonMises, InSimpleShearFollowsItsHardening) {
  OneElement element(isotropic_with(kMises), "kinematics = 'small'");
  const double plastic = (std::numbers::sqrt3 * kShearModulus * 0.1 - 2) / (3 * kShearModulus + 30);
  EXPECT_NEAR(element.follow([](double s) {
                       return Mat2{{1, 0}, {0.1 * s, 1}};
                     })
                  .xy,
              (2 + 30 * plastic) / std::numbers::sqrt3, 1e-10);
}

TEST(VonMises, HoldsAtAFivefoldStretch) {
  OneElement element(isotropic_with(kMises));
  const CauchyStress stress = element.follow([](double s) { return stretched(std::pow(5, s), std::pow(5, -s)); });
  const double plastic = (3 * kShearModulus * 2 / std::numbers::sqrt3 * std::log(5) - 2) / (3 * kShearModulus + 30);
  EXPECT_NEAR(element.plastic_strain(), plastic, 1e-10);
  EXPECT_NEAR(stress.xx, (2 + 30 * plastic) / std::numbers::sqrt3, 1e-8);
  EXPECT_NEAR(stress.zz, 0, 1e-8);
}

TEST(VonMises, FollowsATableAndIsLevelBeyondIt) {
  OneElement element(isotropic_with("law = 'von_mises', yield_stress = 2, hardening = [[0.1, 4], [0.3, 5]]"));
  for (const double strain : {0.05, 0.2, 0.5}) {
    const CauchyStress stress =
        element.follow([&](double /*share*/) { return stretched(std::exp(strain), std::exp(-strain)); }, 1);
    const double plastic = element.plastic_strain();
    EXPECT_NEAR(mises_stress(stress), std::min({2 + 20 * plastic, 3.5 + 5 * plastic, 5.0}), 1e-9) << strain;
    EXPECT_NEAR(plastic + mises_stress(stress) / (3 * kShearModulus), 2 / std::numbers::sqrt3 * strain, 1e-12);
  }
}

TEST(VonMises, ThinsASheetThatIsStretchedBothWays) {
  OneElement element(isotropic_with(kMises), "plane = 'stress'");
  const CauchyStress stress = element.follow([](double s) { return stretched(std::exp(0.4 * s), std::exp(0.4 * s)); });
  // The strain is the elastic (1 - nu) stress / E, and half the plastic strain.
  const double kirchhoff = (0.4 + 0.5 * 2 / 30) / (0.75e-3 + 0.5 / 30);
  EXPECT_NEAR(stress.xx, kirchhoff / std::exp(2 * kirchhoff / (3 * kBulkModulus)), 1e-8);
  EXPECT_NEAR(stress.zz, 0, 1e-9);
}

TEST(VonMises, FindsFromItsVolumeTheStrainThatItsFlowAcrossThePlaneAddsUpTo) {
  for (const char* model : {"kinematics = 'finite'", "kinematics = 'small'"}) {
    SCOPED_TRACE(model);
    Draws draws(7);
    OneElement derived(isotropic_with(kMises), model), summed(isotropic_with(kMises), model);
    summed.sums_flow_across = true;
    NodalVectors<2> u{}, rate;
    for (int step = 0; step < 1500; ++step) {
      for (int k = 0; k < 6; ++k) {
        if (step % 300 == 0) rate[k] = draws.vector(5e-5);
        u[k] += rate[k];
      }
      derived.thermal_strain = summed.thermal_strain = {1e-5 * step, -4e-6 * step, 2e-6 * step};
      // As when it is not stored.
      for (PointState& point : derived.state.points) point.offset.zz = 0;
      const auto found = derived.move_to(u).cauchy, expected = summed.move_to(u).cauchy;
      for (int k = 0; k < 3; ++k) {
        ASSERT_NEAR(found[k].zz, expected[k].zz, 1e-9);
        ASSERT_NEAR(found[k].xx, expected[k].xx, 1e-9);
      }
    }
    EXPECT_GT(std::abs(summed.state.points[0].offset.zz), 1e-3);
  }
}

TEST(JohnsonCook, HardensWithStrainAndRateAndSoftensWithItsOwnHeat) {
  OneElement element(isotropic_with(
      "law = 'von_mises', heat_capacity = 0.01, johnson_cook = { a = 1, b = 2, n = 0.3, c = 0.05, m = 1.1, "
      "reference_rate = 1e-3, room = 300, melting = 700 }"));
  constexpr int kSteps = 2000;
  const CauchyStress stress = element.follow([](double s) { return stretched(std::exp(s), std::exp(-s)); }, kSteps);
  const double rate = 2 / std::numbers::sqrt3 / (kSteps * OneElement::kStep);
  double rise = 0, expected = 0;
  for (int k = 0; k < 10'000; ++k) {
    const double plastic = (k + 0.5) * 1e-4 * element.plastic_strain();
    expected = (1 + 2 * std::pow(plastic, 0.3)) * (1 + 0.05 * std::log(rate / 1e-3)) * (1 - std::pow(rise / 400, 1.1));
    rise += expected * 1e-4 * element.plastic_strain() / (2 * 0.01);
  }
  EXPECT_GT(rise, 100);
  EXPECT_NEAR(mises_stress(stress), expected, 0.002 * expected);
  EXPECT_NEAR(element.state.points[0].hardening.temperature_rise, rise, 0.002 * rise);
}

TEST(NeoHookean, HasItsClosedFormsAndStiffensWithoutBoundInCompression) {
  OneElement element(isotropic_with("law = 'neo_hookean'"));
  for (const double x : {3.0, 0.5, 0.05, 1.0}) {
    const CauchyStress stress = element.follow([&](double /*share*/) { return stretched(x, 1); }, 1);
    EXPECT_NEAR(stress.xx, 400 * (x * x - 1 + std::log(x)) / x, 1e-7) << x;
    EXPECT_NEAR(stress.yy, 400 * std::log(x) / x, 1e-7) << x;
  }
  const CauchyStress sheared = element.follow([](double s) { return Mat2{{1, 0}, {2 * s, 1}}; }, 1);
  EXPECT_NEAR(sheared.xy, 400 * 2, 1e-9);
  EXPECT_NEAR(sheared.xx, 400 * 4, 1e-9);
}

TEST(DruckerPrager, FlowsAtMohrCoulombsStrengthInPlaneStrain) {
  for (const char* dilation : {"0", "10", "30"}) {
    OneElement element(isotropic_with(std::string(kRock) + dilation), "kinematics = 'small'");
    element.follow([](double s) { return stretched(1 - 0.01 * s, 1 - 0.01 * s); });
    // It swells as its dilation asks, so that the stress comes to rest.
    const double swell = std::sin(std::stod(dilation) * std::numbers::pi / 180);
    const CauchyStress stress =
        element.follow([&](double s) { return stretched(0.99 + (swell + 1) * s, 0.99 + (swell - 1) * s); });
    const double pressure = -0.5 * (stress.xx + stress.yy);
    EXPECT_GT(pressure, 5);
    EXPECT_NEAR(0.5 * (stress.xx - stress.yy), std::numbers::sqrt3 / 2 + 0.5 * pressure, 1e-6) << dilation;
  }
}

TEST(DruckerPrager, BearsNoMoreTensionThanItsApex) {
  OneElement element(isotropic_with(std::string(kRock) + "0"), "kinematics = 'small'");
  const CauchyStress stress = element.follow([](double s) { return stretched(1 + 0.1 * s, 1 + 0.1 * s); });
  EXPECT_THAT((std::array{stress.xx, stress.yy, stress.zz}),
              testing::Each(testing::DoubleNear(std::numbers::sqrt3, 1e-10)));
}

constexpr const char* kLayered =
    "orthotropic = { young = [1000, 300, 700], poisson = [0.3, 0.2, 0.1], shear = [150, 200, 100] }, angle = ";

TEST(Orthotropy, HasTheCompliancesOfItsAxesAtAnyAngle) {
  for (const int degrees : {0, 30, 90, 125}) {
    for (const bool is_sheet : {false, true}) {
      OneElement element(fmt::format("{}{}", kLayered, degrees),
                         fmt::format("kinematics = 'small', plane = '{}'", is_sheet ? "stress" : "strain"));
      // The strain of a unit stress along axis 2. In plane strain, axis 3 bears nu23 E3 / E2 of it.
      const double across = is_sheet ? 0 : 0.1 * 700 / 300;
      const Mat2 axes = turned(degrees * std::numbers::pi / 180);
      const Mat2 strain = axes * stretched(-(0.3 + 0.2 * across) / 1000, (1 - 0.1 * across) / 300) * transposed(axes);
      const CauchyStress stress = element.follow([&](double /*share*/) { return plus_identity(strain); }, 1);
      const Mat2 expected = outer(axes.y, axes.y);
      EXPECT_LT(squared_norm(in_plane(stress) + -1.0 * expected), 1e-20) << degrees;
      EXPECT_NEAR(stress.zz, across, 1e-12);
    }
  }
}

std::vector<std::string> every_bulk_law() {
  return {isotropic_with(kMises), isotropic_with("law = 'neo_hookean'"), isotropic_with(std::string(kRock) + "15"),
          isotropic_with("law = 'von_mises', johnson_cook = { a = 1, b = 2, n = 0.3 }"), std::string(kLayered) + "20"};
}

TEST(BulkLaws, AFullTurnChangesNothing) {
  for (const std::string& law : every_bulk_law()) {
    for (const char* model : {"plane = 'strain'", "plane = 'stress'"}) {
      SCOPED_TRACE(law + model);
      OneElement element(law, model);
      const Mat2 bent{{0.9, 0.05}, {0.2, 1.05}};
      const CauchyStress before = element.follow([&](double s) { return (1 - s) * stretched(1, 1) + s * bent; });
      const double plastic = element.plastic_strain(), energy = element.energy();
      const CauchyStress quarter = element.follow([&](double s) { return turned(0.5 * std::numbers::pi * s) * bent; });
      EXPECT_NEAR(quarter.yy, before.xx, 1e-6);
      EXPECT_NEAR(quarter.xy, -before.xy, 1e-6);
      const CauchyStress after =
          element.follow([&](double s) { return turned((0.5 + 1.5 * s) * std::numbers::pi) * bent; });
      EXPECT_NEAR(after.xx, before.xx, 1e-6);
      EXPECT_NEAR(element.plastic_strain(), plastic, 1e-9);
      EXPECT_NEAR(element.energy(), energy, 1e-8);
    }
  }
}

TEST(BulkLaws, ACornerThatIsAboutToFoldResistsFarAboveTheYieldStress) {
  OneElement element(isotropic_with("law = 'von_mises', yield_stress = 0.01"), "plane = 'stress'");
  // A mid-side node a quarter of the way along its side turns the corner inside out. It goes on to a tenth.
  NodalVectors<2> u{};
  for (int step = 1; step <= 2000; ++step) {
    u[3] = -0.4 * step / 2000 * element.side();
    element.move_to(u);
  }
  EXPECT_GT(element.energy(), 100 * element.state.plastic_work);
  EXPECT_NEAR(element.energy() + element.state.plastic_work, element.work, 1e-4 * element.work);
}

TEST(BulkLaws, OnAnyPathTheWorkIsStoredOrSpentAndNoneComesBack) {
  std::uint64_t seed = 0;
  for (const std::string& law : every_bulk_law()) {
    for (const char* model :
         {"plane = 'strain'", "plane = 'stress'", "kinematics = 'small'", "kinematics = 'small', plane = 'stress'"}) {
      const bool is_small = model[0] == 'k';
      if (is_small && law.find("neo") != std::string::npos) continue;
      SCOPED_TRACE(law + model);
      Draws draws(++seed);
      OneElement element(law, model);
      NodalVectors<2> u{}, rate;
      for (int step = 0; step < 1500; ++step) {
        for (int k = 0; k < 6; ++k) {
          if (step % 300 == 0) rate[k] = draws.vector(2e-5);
          u[k] += rate[k];
        }
        const double spent = element.state.plastic_work;
        element.move_to(u);
        ASSERT_GE(element.state.plastic_work, spent - 1e-12);
      }
      // In finite kinematics the trapezoidal rule is good to the square of a step's strain.
      EXPECT_NEAR(element.energy() + element.state.plastic_work, element.work,
                  (is_small ? 1e-10 : 1e-4) * element.work);
    }
  }
}

}  // namespace
}  // namespace cleave
