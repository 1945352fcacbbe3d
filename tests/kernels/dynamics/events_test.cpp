#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "kernels/dynamics/engine/renumbering.hpp"

namespace cleave {
namespace {

TEST(CrackEvents, ComeByStepWithTheInputsFacets) {
  std::mt19937 random(1);
  std::vector<FacetId> to_input(10'000), facets(to_input.size());
  std::iota(to_input.begin(), to_input.end(), 0);
  std::iota(facets.begin(), facets.end(), 0);
  std::ranges::shuffle(to_input, random);
  std::ranges::shuffle(facets, random);
  for (const int count : {0, 1, 100, 5'000}) {
    for (const Step steps : {1, 7, 100'000}) {
      std::vector<dynamics::CrackEvent> events;
      std::vector<std::pair<Step, FacetId>> expected, found;
      for (int k = 0; k < count; ++k) {
        events.push_back({40 + static_cast<Step>(random() % steps), facets[k]});
        expected.emplace_back(events.back().step, to_input[facets[k]]);
      }
      std::ranges::sort(expected);
      for (const auto [step, facet] : dynamics::canonical_events(to_input, events)) found.emplace_back(step, facet);
      EXPECT_TRUE(std::ranges::is_sorted(found, {}, &std::pair<Step, FacetId>::first));
      std::ranges::sort(found);
      EXPECT_EQ(found, expected) << count << " events in " << steps << " steps";
    }
  }
}

}  // namespace
}  // namespace cleave
