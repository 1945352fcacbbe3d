#include "tests/solvers/heat/support.hpp"

namespace cleave {
namespace {

/// Every kind of boundary and of coefficient. One without flow is linear, so its later steps assemble only the load.
Model busy_model(const UnitBody& body, bool flows, const std::string& solver) {
  Overrides overrides{"heat.solver=" + solver};
  if (flows) {
    overrides.push_back("heat.velocity=" + body.vector("'9 * y', 3", "'x'"));
    overrides.emplace_back("material.conductivity=1 + T / 9 + x");
  }
  return body.model(R"toml(
    heat = { initial = "x * y", source = "sin(x + t)", end = 0.04, step = 0.01 }
    [[boundary]]
    where = "nx < -0.5"
    temperature = 2
    during = [0, 0.02]
    [[boundary]]
    where = "nx > -0.5"
    flux = "x"
    film = { coefficient = "1 + y", ambient = 3 }
    amplitude = "1 + t")toml",
                    overrides);
}

void expect_same_heat(const std::vector<Target>& targets, int side) {
  for (const auto kind : {UnitBody::kT3, UnitBody::kT6, UnitBody::kMixed}) {
    const UnitBody body(kind, kind == UnitBody::kMixed ? side : 2 * side);
    for (const bool flows : {false, true}) {
      const Model model = busy_model(body, flows, flows ? "bicgstab" : "cg");
      const SolvedHeat reference(model);
      for (const Target& target : targets) {
        const SolvedHeat other(model, target);
        EXPECT_TRUE(other.temperatures == reference.temperatures) << kind << ' ' << flows << ' ' << label(target);
        EXPECT_TRUE(other.inflows == reference.inflows);
        EXPECT_EQ(other.report.iterations, reference.report.iterations);
      }
    }
  }
}

void expect_direct_solvers_agree(const Target& target) {
  const UnitBody body(UnitBody::kMixed, 4);
  for (const bool flows : {false, true}) {
    const SolvedHeat direct(busy_model(body, flows, flows ? "gauss" : "cholesky"), target);
    EXPECT_FALSE(algebra::is_iterative(direct.report.solver));
    EXPECT_THAT(direct.last(),
                testing::Pointwise(testing::DoubleNear(1e-7), SolvedHeat(busy_model(body, flows, "bicgstab")).last()));
  }
}

TEST(HeatParity, ThreadsAndShuffledLaunchesGiveTheSameBits) {
  expect_same_heat({cpu_target(Schedule::kTiled, 2), checking_target(Schedule::kTiled, 7)}, 4);
}

TEST(HeatParity, DirectSolversAgreeWithIterativeOnes) { expect_direct_solvers_agree(cpu_target()); }

TEST(CudaHeat, GivesTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_same_heat({cuda_target(Schedule::kTiled)}, 8);
  for (const bool convective : {false, true}) {
    EXPECT_EQ(bench::benchmark_assembly(cuda_target(Schedule::kTiled), 20, convective).hash,
              bench::benchmark_assembly(cpu_target(), 20, convective).hash);
  }
}

TEST(CudaHeat, DirectSolversAgreeWithIterativeOnes) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_direct_solvers_agree(cuda_target(Schedule::kTiled));
}

}  // namespace
}  // namespace cleave
