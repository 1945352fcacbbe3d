#include "src/results/crack_tally.hpp"

#include <gtest/gtest.h>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/results/fragments.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/targets.hpp"

namespace cleave {
namespace {

void expect_census_of(const CrackCensus& census, const Problem& problem, const dynamics::State& state) {
  std::int64_t broken = 0;
  double length = 0;
  std::optional<std::array<double, 4>> extent;
  for (const dynamics::CohesiveElement& element : state.cohesive) {
    if (element.status.broken_at > state.step) continue;
    const Facet& facet = problem.facets.list[element.facet];
    ++broken;
    length += norm(facet_vector(problem.mesh, facet));
    const auto [x, y] = facet_middle(problem.mesh, facet);
    const auto [left, right, bottom, top] = extent.value_or(std::array{x, x, y, y});
    extent = {std::min(left, x), std::max(right, x), std::min(bottom, y), std::max(top, y)};
  }
  ASSERT_EQ(census.fragments, label_fragments(problem, state).count);
  ASSERT_EQ(census.inserted, std::ssize(state.cohesive));
  ASSERT_EQ(census.broken, broken);
  ASSERT_EQ(census.extent, extent);
  ASSERT_NEAR(census.length, length, 1e-12 * length);  // a few thousand terms, summed in another order
}

class TallyOfARun : public testing::TestWithParam<const char*> {};

TEST_P(TallyOfARun, AgreesWithEveryFrame) {
  const Model model = scenario_model(scenario_named(GetParam()));
  const auto engine = dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), cpu_target());
  CrackTally tally(model.problem);
  while (engine->step() < 2 * model.steps) {
    const dynamics::State frame = engine->advance_observed().get().state;
    engine->advance(3);  // as in a run, the report is ahead of the row
    tally.add(engine->take_events());
    ASSERT_NO_FATAL_FAILURE(expect_census_of(tally.at(frame.step), model.problem, frame)) << "step " << frame.step;
  }
  EXPECT_GT(tally.at(engine->step()).fragments, model.advice.pieces);
}

INSTANTIATE_TEST_SUITE_P(Fragmenting, TallyOfARun,
                         testing::Values("T6Small", "T3Finite", "EveryLoad", "HolesAndPinchPoints", "HighValences"),
                         [](const auto& scenario) { return std::string(scenario.param); });

TEST(CrackTally, CountsFragmentsWhateverTheOrderOfBreakingAmongHolesNotchesAndPieces) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    Problem problem{.mesh = random_mesh(seed)};
    problem.facets = find_facets(problem.mesh);
    problem.facet_to_law.assign(problem.facets.count(), kUnbreakable);
    dynamics::Events report;
    for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
      if (!problem.facets.list[facet].interior()) continue;
      problem.facet_to_law[facet] = random() % 8 == 0 ? kNotch : std::int16_t{0};
      if (problem.facet_to_law[facet] == 0) report.broken.push_back({1 + static_cast<Step>(random() % 30), facet});
    }
    std::ranges::stable_sort(report.broken, {}, &dynamics::CrackEvent::step);
    CrackTally tally(problem);
    tally.add(report);
    std::vector<bool> is_open = notched_facets(problem);
    for (Step step = 0; step <= 30; ++step) {
      for (const dynamics::CrackEvent& event : report.broken) is_open[event.facet] = event.step <= step;
      ASSERT_EQ(tally.at(step).fragments, label_pieces(problem.facets, is_open).count) << "seed " << seed;
    }
    EXPECT_EQ(tally.at(30).fragments, problem.mesh.element_count());
  }
}

}  // namespace
}  // namespace cleave
