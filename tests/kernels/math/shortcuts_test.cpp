#include <gtest/gtest.h>

#include "kernels/math/inverses.hpp"
#include "kernels/math/near_zero.hpp"
#include "tests/support/draws.hpp"

namespace cleave {
namespace {

constexpr double kTwoLastPlaces = 0x1p-51;

TEST(Inverses, AreWithinTwoLastPlacesAtAnySize) {
  Draws draws(1);
  for (int k = 0; k < 200'000; ++k) {
    const double x = std::pow(10, k % 2 == 0 ? draws.between(-300, 300) : draws.between(0, 1));
    ASSERT_NEAR(inverse_of(x), 1 / x, kTwoLastPlaces / x) << x;
    ASSERT_EQ(inverse_of(-x), -inverse_of(x)) << x;
    const auto root = static_cast<double>(1 / std::sqrt(static_cast<long double>(x)));
    ASSERT_NEAR(inverse_root(x), root, kTwoLastPlaces * root) << x;
  }
}

TEST(Inverses, KeepOneAndTheRootOfZeroExactAndPassOnWhatIsNotANumber) {
  EXPECT_EQ(inverse_of(1), 1);
  EXPECT_EQ(inverse_root(1), 1);
  EXPECT_EQ(0 * inverse_root(0), 0);
  for (const double x : {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
    EXPECT_FALSE(std::isfinite(x * inverse_of(x)));
    EXPECT_FALSE(std::isfinite(x * inverse_root(x)));
  }
}

TEST(NearZero, TheSeriesKeepEveryDigitOnBothSidesOfTheirLimits) {
  for (int k = 0; k < 4000; ++k) {
    const double x = (k % 2 == 0 ? 0.3 : -0.3) * std::pow(0.995, k);
    EXPECT_NEAR(log1p_near_zero({0, 0, x}).z, std::log1p(x), kTwoLastPlaces * std::abs(x)) << x;
    EXPECT_NEAR(expm1_near_zero({x, 0}).x, std::expm1(x), kTwoLastPlaces * std::abs(x)) << x;
  }
}

}  // namespace
}  // namespace cleave
