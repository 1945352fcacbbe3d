#include "kernels/math/ring_system.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "tests/support/draws.hpp"

namespace cleave {
namespace {

/// Rings and chains of up to six rows, which are shuffled, and joined by either end.
std::vector<RingRow> random_rings(Draws& draws, int count) {
  std::vector<RingRow> rows(count);
  std::vector<std::int32_t> entries(count);
  for (int k = 0; k < count; ++k) {
    const auto block = [&] { return Mat2{draws.vector(0.15), draws.vector(0.15)}; };
    rows[k] = {plus_identity(block()), draws.vector(1), {block(), block()}, {kNone, kNone}};
    entries[k] = 2 * k + draws.one_of({0, 1});
    std::swap(entries[k], entries[static_cast<int>(draws.between(0, k + 1))]);
  }
  const auto join = [&](int from, int to) {
    const std::int32_t exit = entries[from] ^ 1, entry = entries[to];
    rows[exit / 2].link[exit % 2] = entry;
    rows[entry / 2].link[entry % 2] = exit;
  };
  for (int first = 0; first < count;) {
    const int last = std::min(count - 1, first + draws.one_of({0, 1, 2, 5}));
    for (int k = first; k < last; ++k) join(k, k + 1);
    if (last > first && draws.one_of({true, false})) join(last, first);
    first = last + 1;
  }
  return rows;
}

TEST(RingSystem, SolvesRingsAndChainsInAnyOrder) {
  for (int seed = 0; seed < 200; ++seed) {
    Draws draws(seed);
    const int count = 1 + seed % 12;
    const std::vector<RingRow> given = random_rings(draws, count);
    std::vector<RingRow> solved = given;
    solve_rings([&](int k) -> RingRow& { return solved[k]; }, count);
    for (int k = 0; k < count; ++k) {
      Vec2 product = given[k].diagonal * solved[k].value;
      for (int end = 0; end < 2; ++end) {
        if (given[k].link[end] != kNone) product += given[k].coupling[end] * solved[given[k].link[end] / 2].value;
      }
      ASSERT_LT(norm(product - given[k].value), 1e-13) << "seed " << seed << ", row " << k;
    }
  }
}

}  // namespace
}  // namespace cleave
