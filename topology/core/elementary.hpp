#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "topology/core/vec2.hpp"

/// Elementary functions made only of operations that IEEE 754 rounds one way. Unlike those of the math libraries,
/// they give the same bits on every machine and on the GPU. Each is within two units in the last place.
namespace cleave::portable {
namespace detail {

CLEAVE_HD std::uint64_t to_bits(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

CLEAVE_HD double from_bits(std::uint64_t bits) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

CLEAVE_HD double infinity() { return from_bits(0x7ff0000000000000ULL); }
/// One fixed pattern: the NaN that arithmetic makes differs between devices.
CLEAVE_HD double not_a_number() { return from_bits(0x7ff8000000000000ULL); }
CLEAVE_HD double magnitude(double x) { return from_bits(to_bits(x) & 0x7fffffffffffffffULL); }
CLEAVE_HD bool is_nan(double x) { return to_bits(magnitude(x)) > to_bits(infinity()); }
/// For exponents from -1022 to 1023.
CLEAVE_HD double power_of_two(int exponent) { return from_bits(static_cast<std::uint64_t>(exponent + 1023) << 52); }
/// For |x| below 2^51: the sum has no bits left for a fraction.
CLEAVE_HD double nearest_whole(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

CLEAVE_HD bool is_whole(double x) {
  const double size = magnitude(x);
  return size >= 0x1p52 || (size + 0x1p52) - 0x1p52 == size;
}

/// The unrounded sum of two doubles, `low` the far smaller: about 106 bits.
struct Wide {
  double high, low;
};

CLEAVE_HD Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

CLEAVE_HD Wide add(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

CLEAVE_HD Wide multiply(Wide a, Wide b) {
  const double product = a.high * b.high;
  return exact_sum(product, mul_add(a.high, b.high, -product) + mul_add(a.high, b.low, a.low * b.high));
}

CLEAVE_HD Wide divide(double a, Wide b) {
  const double quotient = a / b.high;
  return exact_sum(quotient, mul_add(-quotient, b.low, mul_add(-quotient, b.high, a)) / b.high);
}

/// c0 + c1 x + c2 x^2 + ..., by Horner's rule.
CLEAVE_HD double polynomial(double /*x*/, double c0) { return c0; }
template <class... Higher>
CLEAVE_HD double polynomial(double x, double c0, double c1, Higher... higher) {
  return mul_add(polynomial(x, c1, higher...), x, c0);
}

CLEAVE_HD Wide log_of_two() { return {std::numbers::ln2, 0x1.abc9e3b39803fp-56}; }

/// e^r - 1 for |r| <= log(2) / 2, where Taylor's series is done after 14 terms.
CLEAVE_HD double exp_series(double r) {
  const double tail = polynomial(r, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320,
                                 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800);
  return mul_add(r * r, tail, r);
}

/// e^x = 2^k e^r, with r in that range.
CLEAVE_HD double exp_of_wide(Wide x) {
  if (x.high > 710) return infinity();
  if (x.high < -746) return 0;
  const double k = nearest_whole(x.high * std::numbers::log2e);
  const double r = mul_add(-k, log_of_two().high, x.high) + mul_add(-k, log_of_two().low, x.low);
  const int exponent = static_cast<int>(k);
  // In two factors, since 2^k itself may overflow or be subnormal where the result is not.
  return (1 + exp_series(r)) * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

/// For a positive, finite x = 2^k m: k log 2 + 2 atanh(s), s = (m - 1) / (m + 1). Good to about 64 bits, since
/// pow magnifies its error up to 745 times.
CLEAVE_HD Wide wide_log(double x) {
  const bool subnormal = x < 0x1p-1022;
  const std::uint64_t bits = to_bits(subnormal ? x * 0x1p54 : x);
  int k = static_cast<int>(bits >> 52) - (subnormal ? 1023 + 54 : 1023);
  double m = from_bits((bits & 0x000fffffffffffffULL) | 0x3ff0000000000000ULL);
  if (m > std::numbers::sqrt2) {
    m *= 0.5;
    ++k;
  }
  const Wide s = divide(m - 1, exact_sum(m, 1));
  const Wide square = multiply(s, s);
  const double tail = polynomial(square.high, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17,
                                 2.0 / 19, 2.0 / 21, 2.0 / 23, 2.0 / 25);
  const Wide two_thirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};
  const Wide higher_terms = multiply(multiply(s, square), add(two_thirds, {square.high * tail, 0}));
  return add(multiply({static_cast<double>(k), 0}, log_of_two()), add({2 * s.high, 2 * s.low}, higher_terms));
}

/// By squaring, so that x^2 is x x and 10^-6 is 1e-6 to the bit.
CLEAVE_HD double whole_power(double x, int exponent) {
  Wide result{1, 0};
  Wide factor{x, 0};
  for (int left = exponent < 0 ? -exponent : exponent; left > 0; left /= 2) {
    if (left % 2 == 1) result = multiply(result, factor);
    if (left > 1) factor = multiply(factor, factor);
  }
  return exponent < 0 ? divide(1, result).high : result.high;
}

/// For x >= 0 and y != 0, neither a NaN.
CLEAVE_HD double power_of_magnitude(double x, double y) {
  if (x == 1) return 1;
  if (x == 0 || x == infinity() || magnitude(y) > 0x1p70) return (x > 1) == (y > 0) ? infinity() : 0;
  if (y == 1) return x;
  if (y == 2) return x * x;
  if (y == 0.5) return std::sqrt(x);
  const double binades = magnitude(static_cast<double>(to_bits(x) >> 52) - 1023) + 1;
  if (is_whole(y) && binades * magnitude(y) < 900) return whole_power(x, static_cast<int>(y));
  return exp_of_wide(multiply({y, 0}, wide_log(x)));
}

/// sin(x + quarter_turns pi / 2).
CLEAVE_HD double turned_sine(double x, int quarter_turns) {
  if (!(magnitude(x) <= 0x1p45)) return not_a_number();
  // Pi / 2 in three parts. The first difference is exact.
  const double k = nearest_whole(x * 0x1.45f306dc9c883p-1);
  const Wide r = add({mul_add(-k, 0x1.921fb54442d18p0, x), 0},
                     multiply({-k, 0}, {0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110}));
  const double square = r.high * r.high;
  const auto quadrant = static_cast<std::uint64_t>(static_cast<std::int64_t>(k) + quarter_turns) % 4;
  double value = 0;
  if (quadrant % 2 == 0) {
    const double tail = polynomial(square, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
                                   1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000);
    value = r.high + mul_add(r.high * square, tail, r.low);
  } else {
    const double tail = polynomial(square, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600,
                                   -1.0 / 87178291200, 1.0 / 20922789888000);
    value = 1 + mul_add(square, tail, -r.high * r.low);
  }
  return quadrant < 2 ? value : -value;
}

}  // namespace detail

CLEAVE_HD double exp(double x) { return detail::is_nan(x) ? detail::not_a_number() : detail::exp_of_wide({x, 0}); }

/// The natural logarithm: minus infinity at 0, NaN below.
CLEAVE_HD double log(double x) {
  if (!(x >= 0)) return detail::not_a_number();
  if (x == 0) return -detail::infinity();
  return x == detail::infinity() ? x : detail::wide_log(x).high;
}

/// log(1 + x), which keeps the digits of a small x. It is several times quicker than `log`, which serves `pow`.
CLEAVE_HD double log1p(double x) {
  double doublings = 0;
  if (!(x > -0.29 && x < 0.41)) {
    const double whole = 1 + x;
    if (!(whole > 0)) return whole == 0 ? -detail::infinity() : detail::not_a_number();
    if (whole > 0x1p1000) return log(whole);
    const int exponent = static_cast<int>(detail::to_bits(std::numbers::sqrt2 * whole) >> 52) - 1023;
    const double scale = detail::power_of_two(-exponent);
    x = mul_add(scale, x, scale - 1);
    doublings = exponent;
  }
  const double s = x / (2 + x);
  const double tail = detail::polynomial(s * s, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15,
                                         2.0 / 17, 2.0 / 19, 2.0 / 21);
  return mul_add(doublings, std::numbers::ln2, mul_add(s, mul_add(s * s, tail, -x), x));
}

/// e^x - 1, likewise.
CLEAVE_HD double expm1(double x) { return detail::magnitude(x) < 0.35 ? detail::exp_series(x) : exp(x) - 1; }

/// x^y, with the special values of C's pow: a negative x needs a whole y.
CLEAVE_HD double pow(double x, double y) {
  if (y == 0 || x == 1) return 1;
  if (detail::is_nan(x) || detail::is_nan(y)) return detail::not_a_number();
  const bool whole = detail::is_whole(y);
  if (x < 0 && x > -detail::infinity() && !whole) return detail::not_a_number();
  const double size = detail::power_of_magnitude(detail::magnitude(x), y);
  const bool has_minus_sign = (detail::to_bits(x) >> 63) != 0;
  return has_minus_sign && whole && !detail::is_whole(0.5 * y) ? -size : size;
}

/// Both are NaN beyond |x| = 2^45 (3.5e13), where neighboring doubles lie half a degree apart.
CLEAVE_HD double sin(double x) { return x == 0 ? x : detail::turned_sine(x, 0); }
CLEAVE_HD double cos(double x) { return detail::turned_sine(x, 1); }

}  // namespace cleave::portable
