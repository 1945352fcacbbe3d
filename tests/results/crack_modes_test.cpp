#include <gtest/gtest.h>

#include "outputs/csv.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"

namespace cleave {
namespace {

/// Scenarios of the kernels, with the laws that have a longer history.
Model with_softening(int variant) {
  const std::array<std::pair<const char*, std::vector<std::string>>, 4> variants{{
      {"T6Finite", {"cohesive.0.law=bilinear", "cohesive.0.opening_rate=100"}},
      {"T3Small", {"cohesive.0.law=exponential", "cohesive.0.fracture_energy=4"}},
      {"CrushedWithFriction", {"cohesive.0.shear_fracture_energy=30"}},
      {"Ppr", {}},
  }};
  Scenario scenario = scenario_named(variants.at(variant).first);
  std::ranges::copy(variants.at(variant).second, std::back_inserter(scenario.overrides));
  scenario.steps *= 2;
  return scenario_model(scenario);
}

class SofteningRun : public testing::TestWithParam<int> {};

TEST_P(SofteningRun, HasTheSameBitsAndModesOnEveryTarget) {
  const Model model = with_softening(GetParam());
  const RunResult reference = run_model(model, {.target = reference_target()});
  ASSERT_GT(reference.summary.cracks.broken, 0);
  std::vector<Target> targets = other_host_targets();
  if (has_gpu()) std::ranges::copy(cuda_targets(), std::back_inserter(targets));
  for (const Target& target : targets) {
    SCOPED_TRACE(label(target));
    const RunResult run = run_model(model, {.target = target});
    expect_same_bits(run, reference);
    EXPECT_TRUE(cracks_csv(run.last_frame) == cracks_csv(reference.last_frame));
  }
}

TEST_P(SofteningRun, ItsCracksHoldTheFractureEnergyOfTheLedger) {
  const RunResult run = run_model(with_softening(GetParam()), {.target = cpu_target()});
  double energy = 0;
  double by_slip = 0;
  for (const Crack& crack : run.last_frame.cracks) {
    energy += crack.energy;
    by_slip += crack.mode * crack.energy;
  }
  const Energy& ledger = run.summary.energy;
  EXPECT_NEAR(energy, ledger.fracture, 1e-9 * energy);
  EXPECT_GT(by_slip, 0.01 * energy);  // a jittered mesh has facets at every angle
  EXPECT_LT(by_slip, energy);
  EXPECT_GT(ledger.numerical + ledger.contact + ledger.friction, -1e-3 * (ledger.initial + ledger.external));
}

TEST_P(SofteningRun, WritesTheSameCatalogAfterAResume) {
  const ScratchFolder folder;
  Model model = with_softening(GetParam());
  model.output.frame_interval = 0.4 * model.steps * model.problem.time_step;
  run_model(model, {.output = folder / "unbroken", .target = cpu_target()});
  std::atomic<bool> stop = false;
  const auto stop_once_cracked = [&](const Progress& progress) { stop = progress.step > model.steps / 3; };
  const RunResult first = run_model(
      model, {.output = folder / "resumed", .target = cpu_target(), .on_progress = stop_once_cracked, .stop = &stop});
  ASSERT_EQ(first.summary.status, "interrupted");
  ASSERT_GT(first.summary.energy.fracture, 0);
  run_model(model, {.output = folder / "resumed", .target = cpu_target(), .resume = true});
  EXPECT_TRUE(file_text(folder / "resumed/cracks.csv") == file_text(folder / "unbroken/cracks.csv"));
}

INSTANTIATE_TEST_SUITE_P(Laws, SofteningRun, testing::Range(0, 4));

}  // namespace
}  // namespace cleave
