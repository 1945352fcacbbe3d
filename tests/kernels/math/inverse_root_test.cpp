#include "kernels/math/inverse_root.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace cleave {
namespace {

TEST(InverseRoot, IsWithinTwoUnitsInTheLastPlaceAtAnySize) {
  for (int k = -60'000; k <= 60'000; ++k) {
    const double x = std::pow(1.0117, k);
    const long double exact = 1 / std::sqrt(static_cast<long double>(x));
    ASSERT_LT(std::abs(inverse_root(x) / exact - 1), 0x1p-52) << x;
    ASSERT_LT(std::abs(inverse_root<1>(x) / exact - 1), 1e-5) << x;
  }
}

TEST(InverseRoot, IsFiniteAtZeroSoThatAProductWithItIsZero) {
  EXPECT_TRUE(std::isfinite(inverse_root(0)));
  EXPECT_LT(0x1p-1074 * inverse_root(0x1p-1074), 1e-160);
}

}  // namespace
}  // namespace cleave
