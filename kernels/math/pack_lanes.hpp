#pragma once

#include <bit>

#include "kernels/math/lanes.hpp"
#include "kernels/math/simd_pack.hpp"

// The words of lanes.hpp for the four lanes of a CPU vector.
namespace cleave {

using Pack4 = Pack<4>;
using Floats4 = float __attribute__((vector_size(16)));

struct Mask4 {
  using Lanes = std::int64_t __attribute__((vector_size(32)));
  Lanes lanes;  // all ones, or all zeros

  Mask4() = default;
  Mask4(const Lanes& values) : lanes(values) {}          // NOLINT(google-explicit-constructor)
  Mask4(bool all) : lanes(Lanes{} - (all ? 1L : 0L)) {}  // NOLINT(google-explicit-constructor)

  friend Mask4 operator&&(const Mask4& a, const Mask4& b) { return a.lanes & b.lanes; }
  friend Mask4 operator||(const Mask4& a, const Mask4& b) { return a.lanes | b.lanes; }
  friend Mask4 operator&(const Mask4& a, const Mask4& b) { return a && b; }
  friend Mask4 operator|(const Mask4& a, const Mask4& b) { return a || b; }
  friend Mask4 operator!(const Mask4& a) { return ~a.lanes; }

  /// One for each lane.
  [[nodiscard]] unsigned bits() const {
#ifdef __FMA__
    return _mm256_movemask_pd(std::bit_cast<simd::Lanes4>(lanes));
#else
    return (lanes[0] & 1) | (lanes[1] & 2) | (lanes[2] & 4) | (lanes[3] & 8);
#endif
  }
};

struct Flags4 {
  Mask4::Lanes lanes;
};

/// Four values of 32 bits, as doubles or as flags. Left to itself, g++ would convert them by halves.
template <class Number, class Narrow>
auto in_wide_lanes(const Narrow& narrow) {
#ifdef __AVX2__
  if constexpr (std::is_same_v<Number, float>) return Pack4(_mm256_cvtps_pd(narrow));
  if constexpr (std::is_same_v<Number, std::int32_t>) return Pack4(_mm256_cvtepi32_pd(std::bit_cast<__m128i>(narrow)));
  if constexpr (std::is_same_v<Number, std::uint32_t>)
    return Flags4{std::bit_cast<Mask4::Lanes>(_mm256_cvtepu32_epi64(std::bit_cast<__m128i>(narrow)))};
#else
  if constexpr (std::is_same_v<Number, std::uint32_t>) {
    return Flags4{__builtin_convertvector(narrow, Mask4::Lanes)};
  } else {
    return Pack4(__builtin_convertvector(narrow, simd::Lanes4));
  }
#endif
}

template <>
struct LaneTraits<Pack4> {
  static constexpr int kCount = 4;
  using Mask = Mask4;
  using Flags = Flags4;

  template <class At>
  static auto from_lanes(const At& at) {
    using Number = std::remove_cvref_t<decltype(at(0))>;
    if constexpr (std::is_same_v<Number, Vec2>) {
      return Pack4::gather(at);
    } else if constexpr (std::is_same_v<Number, double>) {
      return Pack4(simd::Lanes4{at(0), at(1), at(2), at(3)});
    } else {
      using Narrow [[gnu::vector_size(16)]] = Number;
      return in_wide_lanes<Number>(Narrow{at(0), at(1), at(2), at(3)});
    }
  }
};

/// A mask of any width.
template <class Mask>
concept VectorMask = requires(const Mask& mask) {
  mask.bits();
};

template <class Visit>
void for_each_lane(const VectorMask auto& mask, const Visit& visit) {
  for (unsigned left = mask.bits(); left != 0; left &= left - 1) visit(std::countr_zero(left));
}

bool any_lane(const VectorMask auto& mask) { return mask.bits() != 0; }
inline Mask4 has_flag(const Flags4& flags, std::uint32_t flag) { return (flags.lanes & flag) != 0; }
inline Pack4 choose(const Mask4& mask, const Pack4& yes, const Pack4& no) {
  return mask.lanes < 0 ? yes.lanes : no.lanes;
}
inline bool in_lane(const Mask4& mask, int lane) { return (mask.bits() >> lane & 1U) != 0; }
inline double in_lane(const Pack4& value, int lane) { return value.lanes[lane]; }
inline void set_lane(Pack4& target, int lane, double value) {
  target = choose(Mask4::Lanes{0, 1, 2, 3} == lane, value, target);
}

template <class At>
void to_lanes(const Mask4& mask, const Vector2<Pack4>& value, const At& at) {
  if (!any_lane(!mask)) return Pack4::scatter(value, at);
  Vec2 unwanted;  // to take them lane by lane, g++ would keep even a full vector in pieces
  Pack4::scatter(value, [&](int lane) -> Vec2& { return (mask.bits() >> lane & 1U) != 0 ? at(lane) : unwanted; });
}

inline Vector2<Pack4> rounded(const Vector2<Pack4>& value) {
#ifdef __AVX2__
  const auto round = [](const Pack4& part) { return _mm256_cvtps_pd(_mm256_cvtpd_ps(part.lanes)); };
  return {round(value.x), round(value.y)};
#else
  return from_lanes<Pack4>([&](int lane) { return rounded(in_lane(value, lane)); });
#endif
}

template <class At>
void to_rough_lanes(const Vector2<Pack4>& value, const At& at) {
  const Floats4 x = __builtin_convertvector(value.x.lanes, Floats4),
                y = __builtin_convertvector(value.y.lanes, Floats4);
  const std::array halves{std::bit_cast<simd::Lanes2>(__builtin_shufflevector(x, y, 0, 4, 1, 5)),
                          std::bit_cast<simd::Lanes2>(__builtin_shufflevector(x, y, 2, 6, 3, 7))};
  for_all_lanes<Pack4>([&](int lane) {
    const double both = halves[lane / 2][lane % 2];
    std::memcpy(&at(lane), &both, sizeof both);
  });
}

inline Mask4 operator<(const Pack4& a, const Pack4& b) { return a.lanes < b.lanes; }
inline Mask4 operator>(const Pack4& a, const Pack4& b) { return a.lanes > b.lanes; }
inline Mask4 operator<=(const Pack4& a, const Pack4& b) { return a.lanes <= b.lanes; }
inline Mask4 operator==(const Pack4& a, const Pack4& b) { return a.lanes == b.lanes; }

inline Pack4 smaller(const Pack4& a, const Pack4& b) { return a.lanes < b.lanes ? a.lanes : b.lanes; }
inline Pack4 positive_part(const Pack4& a) { return larger(a, 0.0); }
inline Pack4 clamped(const Pack4& value, const Pack4& low, const Pack4& high) {
  return larger(low, smaller(high, value));
}

inline Pack4 magnitude(const Pack4& a) {
  return std::bit_cast<simd::Lanes4>(std::bit_cast<Mask4::Lanes>(a.lanes) & INT64_MAX);
}

/// For lanes whose low 32 bits hold an unsigned integer. It is made the mantissa of a power of two, which is taken
/// away.
inline Pack4 from_low_halves(const Pack4& bits) {
  const auto low = std::bit_cast<Mask4::Lanes>(bits.lanes) & UINT32_MAX;
  return std::bit_cast<simd::Lanes4>(low | std::bit_cast<std::int64_t>(0x1p52)) - 0x1p52;
}

/// For lanes that hold the bits of 64-bit integers. It rounds as a cast does, for which AVX2 has no instruction: each
/// half is made the mantissa of a large power of two, and those are taken away.
inline Pack4 from_integers(const Pack4& bits) {
  using Words = std::uint64_t __attribute__((vector_size(32)));
  const auto words = std::bit_cast<Words>(bits.lanes);
  const auto high = std::bit_cast<simd::Lanes4>(words >> 32 ^ std::bit_cast<std::uint64_t>(0x1p84 + 0x1p63));
  return Pack4(high - (0x1p84 + 0x1p63)) + from_low_halves(bits);
}

inline Pack4 square_root(const Pack4& a) {
#ifdef __FMA__
  return _mm256_sqrt_pd(a.lanes);
#else
  return from_lanes<Pack4>([&](int lane) { return std::sqrt(a.lanes[lane]); });
#endif
}

}  // namespace cleave
