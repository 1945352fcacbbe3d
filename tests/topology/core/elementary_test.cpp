#include "topology/core/elementary.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <limits>
#include <numbers>

#include "topology/core/random.hpp"

namespace cleave {
namespace {

double ulps_from(long double exact, double value) {
  const double rounded = std::abs(static_cast<double>(exact));
  return static_cast<double>(std::abs(value - exact) / (std::nextafter(rounded, INFINITY) - rounded));
}

TEST(Elementary, StaysWithinTwoUlpsOfExtendedPrecision) {
  for (int k = 0; k < 20'000; ++k) {
    const double u = uniform_draw(1, k);
    const double v = uniform_draw(2, k);
    const double exponent = 1450 * u - 745;
    ASSERT_LE(ulps_from(expl(exponent), portable::exp(exponent)), 2) << exponent;
    const double base = k % 2 == 0 ? std::exp(exponent + 1) : 0.5 + 1.5 * u;
    ASSERT_LE(ulps_from(logl(base), portable::log(base)), 2) << base;
    const double power = (1400 * v - 700) / std::log(base);
    ASSERT_LE(ulps_from(powl(base, power), portable::pow(base, power)), 2) << base << " " << power;
    const double angle = k % 2 == 0 ? k * std::numbers::pi / 4 : (u - 0.5) * std::exp(31 * v);
    ASSERT_LE(ulps_from(sinl(angle), portable::sin(angle)), 2) << angle;
    ASSERT_LE(ulps_from(cosl(angle), portable::cos(angle)), 2) << angle;
  }
}

TEST(Elementary, KeepsTheDigitsOfSmallArgumentsNearOne) {
  for (int k = 0; k < 20'000; ++k) {
    const double u = uniform_draw(3, k);
    const double small = (k % 2 == 0 ? 1 : -1) * std::exp(-40 * u), large = std::expm1(30 * u - 15);
    for (const double x : {small, large}) ASSERT_LE(ulps_from(log1pl(x), portable::log1p(x)), 2) << x;
    for (const double x : {small, 30 * u - 15}) ASSERT_LE(ulps_from(expm1l(x), portable::expm1(x)), 4) << x;
  }
  EXPECT_EQ(portable::log1p(-1), -INFINITY);
  EXPECT_TRUE(std::isnan(portable::log1p(-2)));
}

TEST(Elementary, HasTheSpecialValuesOfTheStandardLibrary) {
  const auto same = [](double a, double b) {
    return std::isnan(b) ? std::isnan(a) : std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
  };
  const double inf = std::numeric_limits<double>::infinity();
  const double nan = std::numeric_limits<double>::quiet_NaN();
  for (const double x : {0.0, -0.0, 1.0, -1.0, 4.0, -4.0, 0.25, -0.25, inf, -inf, nan}) {
    for (const double y : {0.0, 1.0, -1.0, 2.0, 3.0, -3.0, 0.5, 1e300, -1e300, inf, -inf, nan}) {
      EXPECT_TRUE(same(portable::pow(x, y), std::pow(x, y))) << x << " ^ " << y;
    }
  }
  for (const double x : {0.0, -0.0, inf, -inf, nan}) {
    EXPECT_TRUE(same(portable::exp(x), std::exp(x)) && same(portable::log(x), std::log(x))) << x;
    EXPECT_TRUE(same(portable::sin(x), std::sin(x)) && same(portable::cos(x), std::cos(x))) << x;
  }
  EXPECT_EQ(portable::pow(10, -6), 1e-6);
}

}  // namespace
}  // namespace cleave
