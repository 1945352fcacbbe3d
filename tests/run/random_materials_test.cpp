#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "src/run/checkpoint.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/support/random_materials.hpp"
#include "tests/support/same_bits.hpp"

namespace cleave {
namespace {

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
