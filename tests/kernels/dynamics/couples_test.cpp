#include "tests/kernels/contact/support.hpp"

namespace cleave {
namespace {

/// A block that spins fast enough to crack, and whose cracks hold for several turns.
constexpr const char* kSpinningAndCracking = R"toml(
mesh = { generate = "rectangle", size = [20, 10], cells = [4, 4] }
material = [{ young = 30000, poisson = 0.3, density = 2.5e-9 }]
cohesive = [{ strength = 300, shear_strength = 1200, fracture_energy = 400 }]
initial = { velocity = ["-1.04e5 * (y - 5)", "1.04e5 * (x - 10)"] }
time = { end = 1e-4 }
)toml";

class SpinningAndCracking : public testing::TestWithParam<std::vector<std::string>> {};

TEST_P(SpinningAndCracking, CreatesNoEnergyAndKeepsItsMomenta) {
  const WatchedRun run(parse_model(kSpinningAndCracking, "spin", GetParam()));
  EXPECT_GT(run.energy().fracture, 0.01 * run.energy().initial);
  expect_balanced(run.history, 2e-3);
  run.expect_momenta_kept();
}

INSTANTIATE_TEST_SUITE_P(Laws, SpinningAndCracking,
                         testing::ValuesIn(std::vector<std::vector<std::string>>{
                             {},
                             {"model.contact=crack_faces"},
                             {"cohesive.0.shear_strength=150"},
                             {"cohesive.0.law=ppr", "cohesive.0.shear_strength=300"},
                             {"mesh.order=1", "cohesive.0.law=ppr", "cohesive.0.friction=0.8", "cohesive.0.alpha=1",
                              "cohesive.0.beta=5"}}));

// Its kinetic energy in step 0 is negative, and as large as the preload's strain energy.
TEST(DriveThatStartsFromRest, IsNotTakenForAnInstability) {
  const RunResult run = run_on_cpu(parse_model(std::string(kUnitMaterial) + R"toml(
    mesh = { generate = "rectangle", size = [4, 4], cells = [4, 4] }
    model = { gravity = [0, -1e-6] }
    boundary = [{ on = "bottom", fixed = true }, { on = "top", velocity_y = 4e-4, amplitude = [[0, 0], [4, 1]] }]
    static = {}
    time = { end = 10 })toml",
                                               "start"));
  EXPECT_LT(run.history.front().energy.kinetic, -run.history.front().energy.strain);
  EXPECT_EQ(run.summary.status, "finished");
}

}  // namespace
}  // namespace cleave
