#include <gtest/gtest.h>

#include "outputs/csv.hpp"
#include "outputs/pictures.hpp"
#include "outputs/preview.hpp"
#include "src/results/fragments.hpp"
#include "src/results/spare_frame.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"

namespace cleave {
namespace {

TEST(SpareFrame, GivesTheClosingTablesAndPicturesOfTheWholeFrame) {
  Scenario scenario = scenario_named("T6Finite");
  scenario.steps *= 2;
  const Model model = scenario_model(scenario);
  const RunResult run = run_model(model, {.target = cpu_target()});
  ASSERT_GT(run.summary.cracks.broken, 0);
  const Frame& whole = run.last_frame;
  const Frame restored = SpareFrame(whole).restore(model.problem.mesh);
  EXPECT_TRUE(fracture_tables(restored, measure_fragments(model.problem, restored)) ==
              fracture_tables(whole, run.fragments));
  EXPECT_TRUE(draw_cracks(restored).image.bytes == draw_cracks(whole).image.bytes);
  EXPECT_TRUE(draw_deformed(restored).image.bytes == draw_deformed(whole).image.bytes);
  EXPECT_TRUE(draw_preview(restored).json == draw_preview(whole).json);
}

TEST(LastFrame, OfAMeshLargeEnoughToShareIsTheSameOnAnyThreads) {
  const Model model =
      load_model("expanding_plate", {"mesh.cells=[130,130]", "mesh.size=[10e-3,10e-3]", "time.end=2.4e-8"});
  const auto results = [&](int threads) {
    const RunResult run = run_model(model, {.target = {.device = Target::Device::kCpu, .threads = threads}});
    EXPECT_GT(run.summary.cracks.inserted, 50'000);
    const Frame& last = run.last_frame;
    return std::tuple(run.summary.state_hash, run.summary.overlap.area, run.summary.overlap.depth, last.points,
                      last.principal_stress, fragments_csv(run.fragments));
  };
  EXPECT_TRUE(results(1) == results(3));
}

}  // namespace
}  // namespace cleave
