#include <gtest/gtest.h>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/dynamics/schedules/tile_work.hpp"
#include "src/results/named_columns.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/targets.hpp"
#include "topology/exec/checking.hpp"
#include "topology/exec/cpu.hpp"

// What the small scenarios never reach: rings that wrap around, and lists that are long enough to be sorted.
namespace cleave {
namespace {

constexpr const char* kShaken = R"toml(
[[boundary]]
on = "top"
displacement_y = 2e-7
amplitude = "sin(t / 2e-7) * t / 1e-6"
[[boundary]]
on = "bottom"
fixed = true
[[obstacle]]
shape = "wall"
point = [0, 0]
normal = [1, 0]
velocity = [1, 0]
amplitude = "cos(t / 3e-7)"
[[probe]]
at = [0.25e-3, 0.75e-3]
)toml";

/// Measures every third step, and collects the measurements after every `steps_per_report`.
std::vector<dynamics::Measurement> measure_long_run(const Model& model, const Target& target, Step steps_per_report) {
  const auto engine = dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), target);
  std::vector<dynamics::Measurement> all;
  while (engine->step() < model.steps) {
    engine->advance_measured();
    engine->advance(2);
    if (engine->step() % steps_per_report != 0) continue;
    const dynamics::Events events = engine->take_events();
    all.insert(all.end(), events.measurements.begin(), events.measurements.end());
  }
  return all;
}

std::string measurement_text(const Model& model, const dynamics::Measurement& row) {
  return fmt::format("step {} sums {} named {}", row.step, row.sums, column_values(model, row, {}));
}

void expect_rows_and_amplitudes_to_outlast_their_rings(const std::vector<Target>& targets) {
  const Model model = scenario_model({"shaken", kShaken, 2100, {"mesh.cells=[2,2]", "mesh.order=1"}});
  const auto reference = measure_long_run(model, reference_target(), 3);
  ASSERT_EQ(reference.size(), 700U);
  for (const dynamics::Measurement& row : reference) {
    const double time = row.step * model.problem.time_step;
    // Round-off in a displacement of microns. The amplitude of another step would be off by about 1e-8.
    ASSERT_NEAR(row.probes[0].displacement.y, 2e-7 * std::sin(time / 2e-7) * time / 1e-6, 1e-16) << row.step;
  }
  for (const Target& target : targets) {
    const auto rows = measure_long_run(model, target, 1050);
    ASSERT_EQ(rows.size(), reference.size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      ASSERT_EQ(measurement_text(model, rows[k]), measurement_text(model, reference[k])) << label(target);
    }
  }
}

void expect_same_bits_with_many_split_sites(const std::vector<Target>& targets) {
  const Model model = scenario_model({"shattered",
                                      "[initial]\nvelocity = ['1e6 * x', '1e6 * y']",
                                      70,
                                      {"mesh.cells=[48,36]", "model.kinematics=small"}});
  const RunResult reference = run_model(model, {.target = reference_target()});
  // The first report comes after 32 steps, and each cohesive element has split at least its mid-side site by then.
  ASSERT_GT(reference.history[4].cracks.inserted, 9000);
  expect_same_bits_on(targets, model, reference);
}

TEST(LongRun, KeepsItsRowsAndAmplitudesApart) {
  expect_rows_and_amplitudes_to_outlast_their_rings({cpu_target(), checking_target(Schedule::kTiled, 1)});
}

TEST(LargeRun, HasTheSameBitsOnceItsSplitSitesAreSorted) {
  expect_same_bits_with_many_split_sites({cpu_target(Schedule::kTiled, 3), checking_target(Schedule::kTiled, 1)});
}

TEST(LargeRun, HasTheSameBitsInLargeTiles) {
  const Model model =
      scenario_model({"shattered", "[initial]\nvelocity = ['1e6 * x', '1e6 * y']", 24, {"mesh.cells=[72,57]"}});
  const ElementId elements = model.problem.mesh.element_count();
  ASSERT_EQ(dynamics::tile_size_for<CpuExec>({.threads = 2}, elements, false).elements, kLargeTile.elements);
  ASSERT_EQ(dynamics::tile_size_for<CpuExec>({.threads = 3}, elements, false).elements, kBlockTile.elements);
  ASSERT_EQ(dynamics::tile_size_for<CheckingExec>({.shuffle_seed = 2}, elements, false).elements, kLargeTile.elements);
  const RunResult reference = run_model(model, {.target = reference_target()});
  ASSERT_GT(reference.history.back().cracks.inserted, 1000);
  expect_same_bits_on({cpu_target(Schedule::kTiled, 2), checking_target(Schedule::kTiled, 2)}, model, reference);
}

// A CPU takes contact's items in blocks and vectors, and these are many blocks. The checking back end takes them
// singly.
TEST(LargeRun, HasTheSameBitsWhileItIsCrushed) {
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    const Model model = scenario_model({"crushed",
                                        "friction = 0.3\n[initial]\nvelocity = ['5e6 * x', '-5e6 * y']",
                                        28,
                                        {"mesh.cells=[27,21]", "cohesive.0.fracture_energy=0.1", order}});
    const RunResult reference = run_model(model, {.target = checking_target(Schedule::kTiled, 1)});
    ASSERT_GT(reference.history[3].cracks.broken, 2000);
    ASSERT_GT(reference.history.back().energy.friction, 0);
    expect_same_bits_on({cpu_target(Schedule::kTiled, 1), cpu_target(Schedule::kTiled, 3)}, model, reference);
  }
}

TEST(CudaLongRun, KeepsItsRowsAndAmplitudesApart) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  expect_rows_and_amplitudes_to_outlast_their_rings({cuda_target(Schedule::kTiled)});
}

TEST(CudaLargeRun, HasTheSameBitsOnceItsSplitSitesAreSorted) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  Target profiled = cuda_target(Schedule::kTiled);
  profiled.profile = true;  // which launches its kernels one by one, and not from a graph
  expect_same_bits_with_many_split_sites({cuda_target(Schedule::kColored), cuda_target(Schedule::kTiled), profiled});
}

// Lists several times as long as a GPU has threads, and tiles with no plain site left.
TEST(CudaLargeRun, HasTheSameBitsOnceWarpsDrawTicketsForTheirSites) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const Model model = load_model(
      "expanding_plate", {"mesh.cells=[256,256]", "mesh.size=[20e-3,20e-3]", "time.end=1.5e-7", "output.history=3"});
  const RunResult reference = run_model(model, {.target = cuda_target(Schedule::kColored)});
  ASSERT_GT(reference.history[2].cracks.inserted, 300'000);
  expect_same_bits(run_model(model, {.target = cuda_target(Schedule::kTiled)}), reference);
}

// Enough elements for the check to have a launch of its own, and enough pairs for contact's to come in waves.
TEST(CudaLargeRun, HasTheSameBitsAsACpuWhileItIsCrushed) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const Model model = scenario_model({"crushed",
                                      "friction = 0.3\n[initial]\nvelocity = ['5e6 * x', '-5e6 * y']",
                                      28,
                                      {"mesh.cells=[260,195]", "cohesive.0.fracture_energy=0.1"}});
  const RunResult reference = run_model(model, {.target = cpu_target(Schedule::kTiled, 8)});
  ASSERT_GT(reference.history[3].cracks.broken, 200'000);
  ASSERT_GT(reference.history.back().energy.friction, 0);
  expect_same_bits_on({cuda_target(Schedule::kTiled), cuda_target(Schedule::kColored)}, model, reference);
}

}  // namespace
}  // namespace cleave
