#include "src/run/checkpoint.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/solid_meshes.hpp"

// Random solids that crack, with every feature in turn.

namespace cleave::solids {
namespace {

Keys drawn_features(std::uint32_t seed) {
  Draws draws(seed);
  const auto pick = [&](const char* key, std::initializer_list<const char*> values) {
    return fmt::format("{}={}", key, draws.one_of(values));
  };
  const bool is_quadratic = seed % 2 == 1, is_finite = seed % 4 >= 2;
  Keys keys =
      of_order(is_quadratic ? 2 : 1) +
      Keys{is_finite ? "model.kinematics=finite" : "model.kinematics=small",
           "time.end=0.4",
           "output.history=8",
           "cohesive=[{ strength = 0.3, fracture_energy = 2e-3, scatter = 0.4 }]",
           pick("cohesive.law", {"linear", "linear", "ppr", "bilinear", "exponential"}),
           pick("cohesive.friction", {"0", "0.5"}),
           pick("cohesive.shear_strength", {"0.3", "0.6"}),
           pick("time.check_every", {"1", "1", "3"}),
           pick("model.damping", {"0", "0.5"}),
           pick("model.gravity", {"[0, 0, 0]", "[0, 0, -0.1]"}),
           pick("model.local_damping", {"0", "0", "0.3"}),
           pick("initial.velocity",
                {"['0.2 * x', '0.15 * y', '0.1 * z - 0.05']", "['0.2 * y * z', '0.3 * y - 0.1 * x', -0.06]"}),
           pick("obstacle",
                {"[]", "[{ shape = 'wall', point = [0, 0, 0], normal = [0, 0, 1], friction = 0.3 }]",
                 "[{ shape = 'sphere', center = [0.5, 0.5, -3], radius = 3, mass = 9, velocity = [0, 0, 0.03] }]"}),
           pick("boundary", {"[]",
                             "[{ where = 'x < 1e-9', displacement_x = 0 }, { where = 'y > 0.999', pressure = 0.1, "
                             "amplitude = 't / 0.4' }]",
                             "[{ where = 'x < 1e-9', absorbing = true }, { where = 'z > 0.999', velocity_y = 0.1, "
                             "traction = [0.05, 0, 0], during = [0.1, 0.3] }]"}),
           pick("notch", {"[]", "[{ where = 'abs(y - 0.5) < 1e-9 and x < 0.5' }]"}),
           "probe=[{ name = 'p', at = [2.6, 0.6, 0.4] }]"};
  const std::array<Keys, 6> materials{
      Keys{},
      Keys{"material.young=100 + 30 * x"},
      Keys{"model.bulk_viscosity=[0.06, 1.5]", "initial.stress=[0.1, -0.05, 0, 0.02, 0, 0]"},
      Keys{"material.young=", "material.poisson=",
           "material.orthotropic={ young = [100, 70, 50], poisson = [0.2, 0.2, 0.2], shear = [30, 25, 20] }",
           "material.angle=[20, 50, 10]"},
      Keys{"heat={ end = 1, step = 0.1, solver = 'cg', source = '20 * x' }", "material.conductivity=0.1",
           "material.heat_capacity=1", "material.expansion=1e-4"},
      is_quadratic ? Keys{"material.law=von_mises", "material.johnson_cook={ a = 0.2, b = 3, n = 0.5 }"}
      : is_finite  ? Keys{"material.law=neo_hookean"}
                   : Keys{}};
  return keys + materials.at(seed / 4 % materials.size());
}

Model drawn_solid(std::uint32_t seed) {
  // The hubs have each size of team, and then more than a GPU's shared memory holds.
  constexpr std::array kAround{4, 12, 20, 5, 7, 40, 6, 90};
  const int around = kAround.at(seed % 2 == 1 ? seed / 2 % 3 * 3 : seed / 2 % kAround.size());
  return solid_on(holed_box_and_spindle(2, 0.1 * (seed % 3), around, seed), drawn_features(seed));
}

/// Through the bytes of a checkpoint, on another target.
void expect_same_after_resuming(const Model& model, const RunResult& reference, const Target& first,
                                const Target& second) {
  Simulation before(model, first);
  before.advance(model.steps / 2);
  std::string bytes;
  encode_checkpoint(model, {{}, before.save().get()}, [&](std::string_view piece) { bytes += piece; });
  Simulation after(model, decode_checkpoint(bytes, model, "checkpoint").simulation, second);
  after.advance(model.steps);
  EXPECT_EQ(after.finish().get().state_hash, reference.summary.state_hash);
  EXPECT_EQ(exact_text(after.history().back()), exact_text(reference.history.back()));
}

void expect_same_bits_for_drawn_solids(const std::function<std::vector<Target>(std::uint32_t)>& targets_of) {
  for (std::uint32_t seed = 0; seed < 24 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, drawn_features(seed)));
    const Model model = drawn_solid(seed);
    const RunResult reference = run_solid(model, reference_target());
    EXPECT_GT(reference.summary.energy.fracture, 0);
    const std::vector<Target> targets = targets_of(seed);
    expect_same_bits_on(targets, model, reference);
    expect_same_after_resuming(model, reference, targets.front(), targets.back());
  }
}

TEST(SolidParity, HoldsOnEveryHostTargetAndAcrossAResume) {
  expect_same_bits_for_drawn_solids([](std::uint32_t seed) {
    return std::vector{checking_target(seed % 3 == 0 ? Schedule::kColored : Schedule::kTiled, seed),
                       cpu_target(Schedule::kTiled, 3)};
  });
}

TEST(CudaSolids, GiveTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_same_bits_for_drawn_solids([](std::uint32_t /*seed*/) { return cuda_targets(); });
}

TEST(CudaSolids, ShatterALargeCubeAsTheCpuDoes) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (const int order : {1, 2}) {
    const Model model = load_model("expanding_cube", of_order(order) + Keys{"mesh.cells=[22, 22, 22]", "time.step=auto",
                                                                            "time.end=1.5e-7", "output.history=3"});
    expect_same_bits_on(cuda_targets(), model,
                        run_model(model, {.target = resolve_target({.device = Target::Device::kCpu})}));
  }
}

}  // namespace

}  // namespace cleave::solids
