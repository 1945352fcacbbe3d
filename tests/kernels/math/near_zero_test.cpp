#include "kernels/math/near_zero.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace cleave {
namespace {

constexpr double kTwoLastPlaces = 0x1p-51;

TEST(NearZero, TheSeriesKeepEveryDigitOnBothSidesOfTheirLimits) {
  for (int k = 0; k < 4000; ++k) {
    const double x = (k % 2 == 0 ? 0.3 : -0.3) * std::pow(0.995, k);
    EXPECT_NEAR(log1p_near_zero({0, 0, x}).z, std::log1p(x), kTwoLastPlaces * std::abs(x)) << x;
    EXPECT_NEAR(log1p_near_zero(x), std::log1p(x), kTwoLastPlaces * std::abs(x)) << x;
    EXPECT_NEAR(expm1_near_zero({x, 0}).x, std::expm1(x), kTwoLastPlaces * std::abs(x)) << x;
  }
}

}  // namespace
}  // namespace cleave
