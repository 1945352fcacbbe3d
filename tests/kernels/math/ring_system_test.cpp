#include "kernels/math/ring_system.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "tests/support/draws.hpp"

namespace cleave {
namespace {

TEST(RingSystem, SolvesRingsAndChains) {
  for (int seed = 0; seed < 200; ++seed) {
    Draws draws(seed);
    const int count = 2 + seed % 11;
    const auto block = [&] { return draws.one_of({0.0, 1.0, 1.0}) * Mat2{draws.vector(0.2), draws.vector(0.2)}; };
    std::vector<RingRow<double>> given(count);
    for (RingRow<double>& row : given) row = {block(), block(), draws.vector(1)};
    std::vector<RingRow<double>> solved = given;
    solve_ring([&](int k) -> RingRow<double>& { return solved[k]; }, count);
    const auto x = [&](int k) { return solved[(k + count) % count].value; };
    for (int k = 0; k < count; ++k) {
      ASSERT_LT(norm(given[k].before * x(k - 1) + given[k].after * x(k + 1) + given[k].value - x(k)), 1e-13)
          << "seed " << seed << ", row " << k;
    }
  }
}

}  // namespace
}  // namespace cleave
