#pragma once

#include <bit>

#include "kernels/math/pack_lanes.hpp"

// The words of lanes.hpp for eight floats in a CPU vector. Each lane rounds exactly as a lone float would.
namespace cleave {

struct Mask8 {
  using Lanes = std::int32_t __attribute__((vector_size(32)));
  Lanes lanes;  // all ones, or all zeros

  Mask8() = default;
  Mask8(const Lanes& values) : lanes(values) {}        // NOLINT(google-explicit-constructor)
  Mask8(bool all) : lanes(Lanes{} - (all ? 1 : 0)) {}  // NOLINT(google-explicit-constructor)

  friend Mask8 operator&(const Mask8& a, const Mask8& b) { return a.lanes & b.lanes; }
  friend Mask8 operator|(const Mask8& a, const Mask8& b) { return a.lanes | b.lanes; }
  friend Mask8 operator!(const Mask8& a) { return ~a.lanes; }

  /// One for each lane.
  [[nodiscard]] unsigned bits() const {
#ifdef __FMA__
    return _mm256_movemask_ps(std::bit_cast<__m256>(lanes));
#else
    unsigned all = 0;
    for (int lane = 0; lane < 8; ++lane) all |= lanes[lane] & 1U << lane;
    return all;
#endif
  }
};

struct Flags8 {
  Mask8::Lanes lanes;
};

struct alignas(32) RoughPack {
  using Lanes = float __attribute__((vector_size(32)));
  Lanes lanes;

  RoughPack() = default;
  RoughPack(const Lanes& values) : lanes(values) {}   // NOLINT(google-explicit-constructor)
  RoughPack(float value) : lanes(value - Lanes{}) {}  // NOLINT(google-explicit-constructor)

  friend RoughPack operator+(const RoughPack& a, const RoughPack& b) { return a.lanes + b.lanes; }
  friend RoughPack operator-(const RoughPack& a, const RoughPack& b) { return a.lanes - b.lanes; }
  friend RoughPack operator*(const RoughPack& a, const RoughPack& b) { return a.lanes * b.lanes; }
  friend RoughPack operator/(const RoughPack& a, const RoughPack& b) { return a.lanes / b.lanes; }
  friend RoughPack operator-(const RoughPack& a) { return -a.lanes; }
  friend Mask8 operator<(const RoughPack& a, const RoughPack& b) { return a.lanes < b.lanes; }
  friend Mask8 operator>(const RoughPack& a, const RoughPack& b) { return a.lanes > b.lanes; }
  friend Mask8 operator<=(const RoughPack& a, const RoughPack& b) { return a.lanes <= b.lanes; }

  friend RoughPack larger(const RoughPack& a, const RoughPack& b) { return a.lanes > b.lanes ? a.lanes : b.lanes; }
  friend RoughPack smaller(const RoughPack& a, const RoughPack& b) { return a.lanes < b.lanes ? a.lanes : b.lanes; }
  friend RoughPack magnitude(const RoughPack& a) {
    return std::bit_cast<Lanes>(std::bit_cast<Mask8::Lanes>(a.lanes) & INT32_MAX);
  }

#ifdef __FMA__
  friend RoughPack mul_add(const RoughPack& a, const RoughPack& b, const RoughPack& c) {
    return _mm256_fmadd_ps(a.lanes, b.lanes, c.lanes);
  }
  friend RoughPack square_root(const RoughPack& a) { return _mm256_sqrt_ps(a.lanes); }
#else
  friend RoughPack mul_add(const RoughPack& a, const RoughPack& b, RoughPack c) {
    for (int lane = 0; lane < 8; ++lane) c.lanes[lane] = std::fma(a.lanes[lane], b.lanes[lane], c.lanes[lane]);
    return c;
  }
  friend RoughPack square_root(RoughPack a) {
    for (int lane = 0; lane < 8; ++lane) a.lanes[lane] = std::sqrt(a.lanes[lane]);
    return a;
  }
#endif
};

template <>
struct LaneTraits<RoughPack> {
  static constexpr int kCount = 8;
  using Mask = Mask8;
  using Flags = Flags8;

  template <class At>
  static auto from_lanes(const At& at) {
    using Values [[gnu::vector_size(32)]] = decltype(at(0));
    const Values values{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
    return std::bit_cast<std::conditional_t<std::is_same_v<decltype(at(0)), float>, RoughPack, Flags8>>(values);
  }

  template <class Records, class At>
  static Records from_records(const At& at) {
    Records records;
    CLEAVE_UNROLL
    for (std::size_t first = 0; first < sizeof(at(0)); first += sizeof(Half)) {
      const auto half = [&](int lane) {
        const auto& record = at(lane);
        Half words;
        std::memcpy(&words, reinterpret_cast<const char*>(&record) + first, sizeof words);
        return words;
      };
      const auto row = [&](int k) { return __builtin_shufflevector(half(k), half(k + 4), 0, 1, 2, 3, 4, 5, 6, 7); };
      const Square columns = transposed({row(0), row(1), row(2), row(3)});
      CLEAVE_UNROLL
      for (int k = 0; k < 4; ++k)
        std::memcpy(reinterpret_cast<char*>(&records) + kCount * first + k * sizeof(Lanes), &columns[k], sizeof(Lanes));
    }
    return records;
  }

  template <class Records, class At>
  static void to_records(const Records& records, const At& at) {
    CLEAVE_UNROLL
    for (std::size_t first = 0; first < sizeof(at(0)); first += sizeof(Half)) {
      const auto column = [&](int k) {
        Lanes words;
        std::memcpy(&words, reinterpret_cast<const char*>(&records) + kCount * first + k * sizeof words, sizeof words);
        return words;
      };
      const Square rows = transposed({column(0), column(1), column(2), column(3)});
      CLEAVE_UNROLL
      for (int k = 0; k < 4; ++k) {
        const Half low = __builtin_shufflevector(rows[k], rows[k], 0, 1, 2, 3);
        const Half high = __builtin_shufflevector(rows[k], rows[k], 4, 5, 6, 7);
        std::memcpy(reinterpret_cast<char*>(&at(k)) + first, &low, sizeof low);
        std::memcpy(reinterpret_cast<char*>(&at(k + 4)) + first, &high, sizeof high);
      }
    }
  }

 private:
  using Lanes = RoughPack::Lanes;
  using Half = float __attribute__((vector_size(16)));
  using Square = std::array<Lanes, 4>;

  /// Each half by itself.
  static Square transposed(const Square& rows) {
    const auto low = [&](int k) { return __builtin_shufflevector(rows[k], rows[k + 1], 0, 8, 1, 9, 4, 12, 5, 13); };
    const auto high = [&](int k) { return __builtin_shufflevector(rows[k], rows[k + 1], 2, 10, 3, 11, 6, 14, 7, 15); };
    const auto even = [](Lanes a, Lanes b) { return __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13); };
    const auto odd = [](Lanes a, Lanes b) { return __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15); };
    return {even(low(0), low(2)), odd(low(0), low(2)), even(high(0), high(2)), odd(high(0), high(2))};
  }
};

template <class Test>
Mask8 lanes_where(const Mask8& mask, const Test& test) {
  std::int32_t bits = 0;
  for_each_lane(mask, [&](int lane) { bits |= (test(lane) ? 1 : 0) << lane; });
  return (Mask8::Lanes{1, 2, 4, 8, 16, 32, 64, 128} & bits) != 0;
}

inline Mask8 has_flag(const Flags8& flags, std::uint32_t flag) {
  return (flags.lanes & static_cast<std::int32_t>(flag)) != 0;
}
inline RoughPack choose(const Mask8& mask, const RoughPack& yes, const RoughPack& no) {
  return mask.lanes < 0 ? yes.lanes : no.lanes;
}
inline float in_lane(const RoughPack& value, int lane) { return value.lanes[lane]; }
inline RoughPack positive_part(const RoughPack& a) { return larger(a, 0.0F); }

}  // namespace cleave
