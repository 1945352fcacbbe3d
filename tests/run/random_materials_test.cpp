#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "src/run/checkpoint.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/support/draws.hpp"
#include "tests/support/same_bits.hpp"

// Random mixtures of the bulk laws, the loads of sites and the tools of slow tests. Waves run at about 1.
namespace cleave {
namespace {

std::string random_material(Draws& draws, bool is_finite, bool may_flow) {
  const std::string isotropic =
      draws.one_of({"young = 1, poisson = 0.3, ", "young = '1 + 0.3 * x', poisson = '0.1 + 0.3 * y', "});
  const std::string density = draws.one_of({"density = 1", "density = '1 + y'"});
  const int law = draws.one_of({0, 1, 2, 3, 4, 5, 6});
  if (law == 1) {
    return fmt::format(
        "orthotropic = {{ young = [1.5, 0.5, 1], poisson = [0.3, 0.2, 0.2], shear = [0.3, 0.3, 0.3] }}, angle = {}, {}",
        draws.one_of({"25", "'90 * x'"}), density);
  }
  if (law == 2 && is_finite) return isotropic + "law = 'neo_hookean', " + density;
  if (law < 3 || !may_flow) return isotropic + density;
  const std::array plastic{"'von_mises', yield_stress = 0.008, hardening = 0.05",
                           "'von_mises', hardening = [[0, 0.006], [0.02, 0.012]]",
                           "'von_mises', heat_capacity = 1e-5, johnson_cook = { a = 0.005, b = 0.02, n = 0.4, c = "
                           "0.02, m = 1, reference_rate = 1e-4, room = 0, melting = 900 }",
                           "'drucker_prager', cohesion = 0.006, friction_angle = 25, dilation_angle = 15"};
  return fmt::format("{}law = {}, {}", isotropic, plastic[law - 3], density);
}

std::string random_material_case(std::uint64_t seed) {
  Draws draws(seed);
  const auto maybe = [&](const char* text) { return draws.one_of({text, "", ""}); };
  const bool is_finite = draws.one_of({true, false}), is_sheet = draws.one_of({true, false});
  const int order = draws.one_of({1, 2, 2});
  std::string text = fmt::format(
      "[mesh]\ngenerate = 'rectangle'\nsize = [2, 1]\ncells = [6, 3]\njitter = 0.2\norder = {}\n"
      "[model]\nkinematics = '{}'\nplane = '{}'\n",
      order, is_finite ? "finite" : "small", is_sheet ? "stress" : "strain");
  for (const char* key :
       {"local_damping = 0.6\n", "bulk_viscosity = [0.06, 1.5]\n", "damping = 0.1\n", "gravity = [0, -1e-3]\n"})
    text += maybe(key);
  text += "[time]\nend = 5\n";
  text += maybe("least_step = 0.05\n");
  text += "[output]\nframes = 0\nhistory = 20\n[[probe]]\nat = [0.7, 0.3]\n";
  text += "[[notch]]\nfrom = [0, 0.3333333333]\nto = [0.3333333333, 0.3333333333]\nname = 'slit'\n";
  text += fmt::format("[[boundary]]\non = 'slit'\npressure = 0.01\namplitude = [[0, 0], [1, 1]]\n{}",
                      draws.one_of({"enters_cracks = true\n", ""}));
  text += maybe("[[boundary]]\non = 'right'\nabsorbing = true\n");
  text += maybe("[[boundary]]\non = 'top'\nvelocity_y = 0.01\n");
  text += draws.one_of({"[[boundary]]\non = 'bottom'\nabsorbing = true\n",
                        "[[obstacle]]\nshape = 'wall'\npoint = [0, 0]\nnormal = [0, 1]\nfriction = 0.3\n"});
  text += "[initial]\nvelocity = ['0.01 * (x - 1)', '0.01 * (y - 1)']\n";
  text += maybe("stress = [-0.002, '-0.001 * y', 0.001]\n");
  text += "[[cohesive]]\nstrength = 0.007\nfracture_energy = 1e-5\nscatter = 0.2\n";
  const bool may_flow = order == 2 || is_sheet;
  const std::string first = random_material(draws, is_finite, may_flow);
  const std::string second = random_material(draws, is_finite, may_flow);
  if (seed % 4 == 3) text.insert(text.find("kinematics"), "cohesive_step = 'conserving'\n");
  return fmt::format("material = [{{ {} }}, {{ where = 'x > 1.2', {} }}]\n{}", first, second, text);
}

/// A slug that flattens against a wall, and so must cut its step several times.
constexpr const char* kFlattenedSlug = R"(
mesh = { generate = "rectangle", size = [1, 2], cells = [2, 4], jitter = 0.2 }
material = [{ young = 1, poisson = 0.3, density = 1, law = "von_mises", yield_stress = 0.005, hardening = 0.02 }]
cohesive = [{ strength = 0.02, shear_strength = 0.1, fracture_energy = 2e-3 }]
obstacle = [{ shape = "wall", point = [0, 0], normal = [0, 1] }]
initial = [{ velocity = [0, -0.2] }]
time = { end = 12 }
output = { frames = 0, history = 40 }
)";

/// Stops after `steps`, and goes on through the bytes of a checkpoint, on the other schedule.
void expect_same_after_a_checkpoint(const Model& model, const RunResult& whole, Step steps) {
  Simulation first(model, cpu_target());
  first.advance(steps);
  std::string bytes;
  encode_checkpoint(model, {{}, first.save().get()}, [&](std::string_view piece) { bytes += piece; });
  Simulation second(model, decode_checkpoint(bytes, model, "checkpoint").simulation, reference_target());
  second.advance(model.steps);
  EXPECT_EQ(second.finish().get().state_hash, whole.summary.state_hash) << "after " << steps;
  EXPECT_EQ(exact_text(second.history().back()), exact_text(whole.history.back())) << "after " << steps;
}

TEST(RandomMaterials, KeepTheLedgerAndTheirBitsOnEveryScheduleAndThroughACheckpoint) {
  const char* const wish = std::getenv("CLEAVE_RANDOM_CASES");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  const int count = wish == nullptr ? 60 : std::stoi(wish);
  int broken = 0, yielded = 0;
  for (int seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random_material_case(seed)));
    const Model model = parse_model(random_material_case(seed), "random");
    const RunResult run = run_model(model, {.target = cpu_target()});
    expect_balanced(run.history, model.problem.kinematics == Kinematics::kFinite ? 2e-3 : 1e-6);
    const Energy& energy = run.summary.energy;
    EXPECT_THAT((std::array{energy.plastic, energy.viscous, energy.absorbed, energy.local_damping}),
                testing::Each(testing::Ge(0)));
    broken += run.summary.cracks.broken > 0 ? 1 : 0;
    yielded += energy.plastic > 0 ? 1 : 0;
    expect_same_bits_on({other_host_targets(seed)[seed % 5]}, model, run);
    expect_same_after_a_checkpoint(model, run, model.steps / 2);
  }
  EXPECT_GT(broken, count / 2);
  EXPECT_GT(yielded, count / 3);
}

TEST(Substeps, KeepAFlatteningSlugStableWithOneHashWhereverItIsResumed) {
  const Model model = parse_model(kFlattenedSlug, "slug");
  const RunResult run = run_model(model, {.target = cpu_target()});
  EXPECT_GE(run.summary.substeps, 3);
  EXPECT_GT(run.summary.cracks.inserted, 0);
  EXPECT_GT(run.summary.energy.plastic, 0.5 * run.summary.energy.initial);
  expect_balanced(run.history, 2e-3);
  expect_same_bits_on({checking_target(Schedule::kTiled, 1), reference_target()}, model, run);
  for (const Step steps : {0, 5, 8, 16, 24, 43}) expect_same_after_a_checkpoint(model, run, steps);
}

TEST(Substeps, CarryTheConservingStepsMemoryOver) {
  const Model model = parse_model(kFlattenedSlug, "slug", {"model.cohesive_step=conserving"});
  const RunResult run = run_model(model, {.target = cpu_target()});
  EXPECT_GE(run.summary.substeps, 3);
  EXPECT_GT(run.summary.cracks.inserted, 0);
  expect_balanced(run.history, 2e-3);
  expect_same_after_a_checkpoint(model, run, 24);
}

TEST(Substeps, AnElementThatIsPressedFlatEndsTheRunWithItsPlace) {
  const Model model = parse_model(kFlattenedSlug, "slug",
                                  {"cohesive=", "material.hardening=0", "time.end=300",
                                   "boundary=[{ on = 'top', velocity_y = -0.01 }]", "initial="});
  Simulation simulation(model, cpu_target());
  simulation.advance(model.steps);
  EXPECT_THAT(simulation.instability().value_or(""), testing::HasSubstr("has been pressed flat or turned inside out"));
  EXPECT_LT(simulation.time(), 200);
}

TEST(CudaMaterials, GiveTheBitsOfTheCpu) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  for (int seed = -1; seed < 60; ++seed) {
    const Model model = parse_model(seed < 0 ? kFlattenedSlug : random_material_case(seed), "random");
    SCOPED_TRACE(seed);
    expect_same_bits_on(cuda_targets(), model, run_model(model, {.target = cpu_target()}));
  }
}

}  // namespace
}  // namespace cleave
