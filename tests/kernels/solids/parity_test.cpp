#include "src/run/checkpoint.hpp"
#include "tests/support/drawn_solids.hpp"
#include "tests/support/same_bits.hpp"

namespace cleave::solids {
namespace {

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
