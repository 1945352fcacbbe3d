#include <gtest/gtest.h>

#include "kernels/math/divisor.hpp"
#include "kernels/math/near_zero.hpp"
#include "tests/support/draws.hpp"

namespace cleave {
namespace {

TEST(Divisor, RoundsAsADivisionDoes) {
  Draws draws(1);
  for (int k = 0; k < 200'000; ++k) {
    // A divisor just under a power of two has the least exact inverse.
    const double divisor = k % 2 == 0 ? draws.between(1e-3, 10) : 1 - (1 + k % 64) * 0x1p-53;
    const double dividend = draws.between(-1e9, 1e9);
    ASSERT_EQ(dividend / Divisor(divisor), dividend / divisor) << dividend << " / " << divisor;
  }
}

TEST(NearZero, TheSeriesKeepEveryDigitOnBothSidesOfTheirLimits) {
  constexpr double kTwoLastPlaces = 0x1p-51;
  for (int k = 0; k < 4000; ++k) {
    const double x = (k % 2 == 0 ? 0.3 : -0.3) * std::pow(0.995, k);
    EXPECT_NEAR(log1p_near_zero({0, 0, x}).z, std::log1p(x), kTwoLastPlaces * std::abs(x)) << x;
    EXPECT_NEAR(expm1_near_zero({x, 0}).x, std::expm1(x), kTwoLastPlaces * std::abs(x)) << x;
  }
}

}  // namespace
}  // namespace cleave
