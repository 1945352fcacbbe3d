#include "topology/core/shared_sets.hpp"

#include <gtest/gtest.h>

#include "topology/core/disjoint_sets.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

TEST(SharedSets, JoinedByManyThreadsAreNumberedByTheirLowestMembers) {
  constexpr std::int32_t kMembers = 100'000, kJoins = 70'000;
  const auto member = [](int seed, int join) { return static_cast<std::int32_t>(kMembers * uniform_draw(seed, join)); };
  DisjointSets reference(kMembers);
  for (int join = 0; join < kJoins; ++join) reference.join(member(1, join), member(2, join));
  std::vector<std::int32_t> expected(kMembers);
  std::int32_t count = 0;
  for (std::int32_t k = 0; k < kMembers; ++k)
    expected[k] = reference.root(k) == k ? count++ : expected[reference.root(k)];

  const ThreadLimit threads(4);
  SharedSets sets(kMembers);
  parallel_for(kJoins, 100, [&](int join) { sets.join(member(1, join), member(2, join)); });
  EXPECT_TRUE(std::move(sets).number() == std::pair(expected, count));
}

}  // namespace
}  // namespace cleave
