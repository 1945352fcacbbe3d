#pragma once

#include <cstring>
#include <limits>

#include "topology/core/elementary.hpp"
#include "topology/exec/atomics.hpp"

namespace cleave {

/// A sum of doubles that does not depend on their order or grouping. Each term is cut into 32-bit digits at fixed
/// binary places, and digits of one place add as integers, with no carry. Only the three places from the highest
/// that any term reached are kept: the largest term is exact, and each other one is cut off below its last bit.
/// It holds 2^31 terms.
struct PartialSum {
  /// The place that infinities and NaNs take, above every finite one.
  static constexpr std::int32_t kNotFinite = 66;

  std::int64_t digit[3];  // at places top, top - 1 and top - 2
  std::int32_t top;       // 0 if every term was zero

  static CLEAVE_HD PartialSum of(double term) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &term, sizeof bits);
    const auto exponent = static_cast<std::int32_t>(bits >> 52 & 0x7ff);
    if (exponent == 0) return {};  // denormals count as zero
    if (exponent == 0x7ff) return {{}, kNotFinite};
    const std::uint64_t mantissa = (bits & 0xfffffffffffffULL) | 1ULL << 52;
    const int shift = exponent % 32;
    const std::int64_t sign = term < 0 ? -1 : 1;
    const std::uint64_t upper = mantissa >> (32 - shift);
    return {{sign * static_cast<std::int64_t>(upper >> 32), sign * static_cast<std::int64_t>(upper & 0xffffffffU),
             sign * static_cast<std::int64_t>(mantissa << shift & 0xffffffffU)},
            exponent / 32 + 2};
  }

  friend CLEAVE_HD PartialSum operator+(const PartialSum& a, const PartialSum& b) {
    PartialSum high = a.top < b.top ? b : a;
    const PartialSum low = a.top < b.top ? a : b;
    const int gap = high.top - low.top;
    if (gap == 0) {
      high.digit[0] += low.digit[0];
      high.digit[1] += low.digit[1];
      high.digit[2] += low.digit[2];
    } else if (gap == 1) {
      high.digit[1] += low.digit[0];
      high.digit[2] += low.digit[1];
    } else if (gap == 2) {
      high.digit[2] += low.digit[0];
    }
    return high;
  }

  CLEAVE_HD void add(double term) {
    if (term != 0) *this = *this + of(term);
  }
};

/// The same sum in memory that many threads add to at once. All bits zero is the empty sum.
struct SharedSum {
  std::int64_t place[PartialSum::kNotFinite + 1];
  std::int32_t top;

  CLEAVE_HD void add(const PartialSum& part) {
    if (part.top == 0) return;
    atomic_raise(top, part.top);
    CLEAVE_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (part.digit[k] != 0) atomic_add(place[part.top - k], part.digit[k]);
    }
  }

  CLEAVE_HD void add(double term) { add(PartialSum::of(term)); }

  /// All of it that can count, even in a larger sum.
  [[nodiscard]] PartialSum part() const {
    return top == 0 ? PartialSum{} : PartialSum{{place[top], place[top - 1], place[top - 2]}, top};
  }

  /// Returns the sum and empties it. No thread may be adding.
  CLEAVE_HD double take() {
    double total = 0;
    if (top == PartialSum::kNotFinite) {
      total = std::numeric_limits<double>::quiet_NaN();
    } else if (top > 0) {
      for (int k = 0; k < 3; ++k) total = total * 0x1p32 + static_cast<double>(place[top - k]);
      // The lowest place is worth 2^(32 (top - 2) - 1075); two factors keep each a normal number.
      using portable::detail::power_of_two;
      total = total * power_of_two(16 * (top - 2) - 537) * power_of_two(16 * (top - 2) - 538);
    }
    for (int k = 0; k <= top; ++k) place[k] = 0;
    top = 0;
    return total;
  }
};

inline double total_of(const PartialSum& part) {
  SharedSum sum{};
  sum.add(part);
  return sum.take();
}

}  // namespace cleave
